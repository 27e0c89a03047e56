"""Train the default story network with Keras on JAX: the recipe of `inkwright train`, on a GPU.

    python scripts/train_stories_on_a_gpu.py prepare job genres.zip train.zip
    python scripts/train_stories_on_a_gpu.py train job --minutes 9     # Where JAX has a GPU.
    python scripts/train_stories_on_a_gpu.py finish job model

The middle step needs only NumPy, Keras, JAX, pydantic, safetensors and sentencepiece.
"""

import lzma
import multiprocessing
import os
import pickle
from functools import cache
from pathlib import Path

import click
import numpy as np
from safetensors.numpy import save_file

from inkwright.models.fitting import Run
from inkwright.models.prose.recipes import PRESETS

PRESET = PRESETS["default"]
FOLDER = click.Path(path_type=Path)


@click.group(help=__doc__)
def main():
    pass


@main.command()
@click.argument("job", type=FOLDER)
@click.option("--minutes", type=float, required=True)
def train(job, minutes):
    passages, held_out = prepared(job)
    # Forked before JAX starts its threads. Each pass is cut while the one before it is read.
    pool = multiprocessing.get_context("fork").Pool(max(1, os.cpu_count() - 2))

    @cache
    def cutting(number):
        return pool.map_async(cut, [(job, number, book) for book in range(len(passages.books))], 1)

    def passes(number):
        books = cutting(number).get()
        cutting(number + 1)
        return passages.shuffled(number, [passage for book in books for passage in book])

    cutting(0)
    os.environ["KERAS_BACKEND"] = "jax"
    from jax_backend import JaxBackend

    from inkwright.models.prose import trainer

    def report(progress):
        if progress.steps % 250 == 0 or progress.fraction == 1:
            print(progress.model_dump_json(), flush=True)

    size, run = len(passages.tokenizer.pieces), Run(60 * minutes, report=report)
    weights, progress = trainer.train(
        PRESET.architecture, size, {}, passes, held_out, PRESET.recipe, run, JaxBackend
    )
    save_file({name: w.astype(np.float16) for name, w in weights.items()}, job / "weights")
    (job / "progress.json").write_text(progress.model_dump_json())
    pool.terminate()


@cache
def prepared(job):
    return pickle.loads(lzma.decompress((job / "passages.xz").read_bytes()))


def cut(order):
    job, number, book = order
    return prepared(job)[0].of_book(number, book)


if __name__ == "__main__":
    main()
