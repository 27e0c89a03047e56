"""Train the default story network with Keras on JAX: the recipe of `inkwright train`, on a GPU.

    python scripts/train_stories_on_a_gpu.py prepare job genres.zip train.zip
    python scripts/train_stories_on_a_gpu.py train job --minutes 9     # Where JAX has a GPU.
    python scripts/train_stories_on_a_gpu.py finish job model

The middle step needs only job/passages.xz, and no TensorFlow. A job's files are pickles, so use
only those that you made.
"""

import lzma
import multiprocessing
import os
import pickle
from functools import cache
from pathlib import Path

import click
import numpy as np
from safetensors.numpy import load_file, save_file

from inkwright.models.fitting import Progress, Run
from inkwright.models.prose.recipes import PRESETS

PRESET = PRESETS["default"]
PATH = click.Path(path_type=Path)


@click.group(help=__doc__)
def main():
    pass


@main.command()
@click.argument("job", type=PATH)
@click.argument("files", type=PATH, nargs=-1, required=True)
def prepare(job, files):
    from inkwright.engines.corpus.files import read_sources
    from inkwright.engines.prose.engine import ContinueEngine
    from inkwright.engines.prose.training_plan import plan_training
    from inkwright.engines.protocol import Lesson

    corpus = ContinueEngine().read(read_sources(files, 1 << 30), None)
    lesson = Lesson(corpus, *corpus.split(), None, "default", Run(0))
    plan = plan_training(lesson)
    travelling = (
        plan.architecture,
        plan.passages,
        plan.passages.tokenizer.encode_all(lesson.held_out),
    )
    job.mkdir(parents=True)
    (job / "plan.pickle").write_bytes(pickle.dumps((lesson, plan)))
    (job / "passages.xz").write_bytes(lzma.compress(pickle.dumps(travelling), preset=1))


@main.command()
@click.argument("job", type=PATH)
@click.option("--minutes", type=float, required=True)
def train(job, minutes):
    architecture, passages, held_out = prepared(job)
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
        architecture, size, {}, passes, held_out, PRESET.recipe, run, JaxBackend
    )
    save_file({name: w.astype(np.float16) for name, w in weights.items()}, job / "weights")
    (job / "progress.json").write_text(progress.model_dump_json())
    pool.terminate()


@main.command()
@click.argument("job", type=PATH)
@click.argument("output", type=PATH)
@click.option("--version", default="continue-gpu")
def finish(job, output, version):
    from inkwright.engines.prose.engine import ContinueEngine
    from inkwright.engines.prose.learning import write_model
    from inkwright.models.folder import Manifest

    lesson, plan = pickle.loads((job / "plan.pickle").read_bytes())
    weights = {name: w.astype(np.float32) for name, w in load_file(job / "weights").items()}
    progress = Progress.model_validate_json((job / "progress.json").read_text())
    output.mkdir()
    account, engine = write_model(output, lesson, plan, weights, progress), ContinueEngine()
    Manifest(
        engine=engine.name,
        version=version,
        corpus_sha256=lesson.corpus.digest(),
        documents=len(lesson.corpus.documents),
        scores={engine.measure: engine.score(engine.load(output), lesson.held_out)},
        training=account,
    ).seal(output)


@cache
def prepared(job):
    return pickle.loads(lzma.decompress((job / "passages.xz").read_bytes()))


def cut(order):
    job, number, book = order
    return prepared(job)[1].of_book(number, book)


if __name__ == "__main__":
    main()
