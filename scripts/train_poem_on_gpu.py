"""Train the default poem network on an NVIDIA GPU, with CuPy standing in for NumPy.

The network, its gradients and its optimizer are the ones that `inkwright train` runs. A step's
poems are one batch and not many shards, and are scored against the whole vocabulary.

    python scripts/package_poem_model.py lesson lesson.json tang.txt.gz song.txt.gz ...
    CUPY_TF32=1 python scripts/train_poem_on_gpu.py lesson.json network --minutes 8
    python scripts/package_poem_model.py model network tang.txt.gz song.txt.gz ...

The middle step needs only cupy, numpy, pydantic, safetensors and threadpoolctl.
"""

import argparse
import json
import multiprocessing
import os
import pickle
import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.pool import AsyncResult
from pathlib import Path
from typing import Any

import cupy

from inkwright.models.fitting import Progress, Run, fit
from inkwright.models.verse import cells, losses, network, optimizers, recurrence, residual
from inkwright.models.verse.batches import Batch, grouped
from inkwright.models.verse.cues import Cues
from inkwright.models.verse.model import VerseModel
from inkwright.models.verse.recipes import PRESETS
from inkwright.models.verse.trainer import Shard, VerseTrainer, untrained

_STEPS_AHEAD = 28

_FORWARD = cupy.ElementwiseKernel(
    "raw T x, raw T r, T previous, int32 width",
    "T h, T c, T write, T keep, T fresh, T show, T squashed",
    """
    long long at = i / width * 4 * width + i % width;
    write = 1 / (1 + exp(-x[at] - r[at]));
    keep = 1 / (1 + exp(-x[at + width] - r[at + width]));
    fresh = tanh(x[at + 2 * width] + r[at + 2 * width]);
    show = 1 / (1 + exp(-x[at + 3 * width] - r[at + 3 * width]));
    c = keep * previous + write * fresh;
    squashed = tanh(c);
    h = show * squashed;
    """,
    "lstm_forward",
)
_BACKWARD = cupy.ElementwiseKernel(
    "T previous, T write, T keep, T fresh, T show, T squashed, T dh, T dc, int32 width",
    "raw T dx, T zero, T d_previous",
    """
    long long at = i / width * 4 * width + i % width;
    T total = dc + dh * show * (1 - squashed * squashed);
    dx[at] = total * write * fresh * (1 - write);
    dx[at + width] = total * keep * previous * (1 - keep);
    dx[at + 2 * width] = total * write * (1 - fresh * fresh);
    dx[at + 3 * width] = dh * show * squashed * (1 - show);
    zero = 0;
    d_previous = total * keep;
    """,
    "lstm_backward",
)


class FusedLstm(cells.Lstm):
    """The same arithmetic in one kernel a step, since launching twenty is slow."""

    def forward(self, x: Any, r: Any, state: cells.State) -> tuple[cells.State, cells.Memo]:
        h, c, *gates = _FORWARD(x, r, state[1], state[1].shape[1])
        return (h, c), (state[1], *gates)

    def backward(self, memo: cells.Memo, d_state: cells.State) -> tuple[Any, Any, cells.State]:
        batch, width = memo[0].shape
        dx = cupy.empty((batch, 4 * width), memo[0].dtype)
        d_previous = cupy.empty_like(memo[0]), cupy.empty_like(memo[0])
        _BACKWARD(*memo, *d_state, width, dx, *d_previous)
        return dx, dx, d_previous


def on_gpu(batch: Batch) -> Batch:
    return Batch(Cues(*map(cupy.asarray, batch.cues)), *map(cupy.asarray, batch[1:]))


class GpuTrainer(VerseTrainer):
    def move_to_gpu(self, scratch: Path) -> None:
        global _trainer
        _trainer, self._scratch = self, scratch
        # Forked before CUDA starts, and after the corpus is read, so that they share it.
        self._workers = multiprocessing.get_context("fork").Pool((os.cpu_count() or 3) - 2)
        self._coming: dict[int, AsyncResult[Path]] = {}
        model, poems = self._model, self._held_out
        batches = [model.scoring_batch(poems, members) for members in grouped(poems, 30_000)]
        _, expected = model.network.gradients(*batches[-1])

        for module in (cells, losses, network, optimizers, recurrence, residual):
            vars(module)["np"] = cupy
        cells.CELLS["lstm"] = FusedLstm()
        self.restore({name: cupy.asarray(tensor) for name, tensor in self.state().items()})
        self._scoring, self._rng = list(map(on_gpu, batches)), cupy.random.default_rng(self._seed)
        for name, gradient in model.network.gradients(*self._scoring[-1])[1].items():
            if abs(gradient.get() - expected[name]).max() > 0.02 * abs(expected[name]).max():
                raise SystemExit(f"The GPU's gradient for {name} is not NumPy's.")

    def prepare(self, index: int) -> Path:
        """In a worker. A file is quicker than a pipe, which would hold up training."""
        path = self._scratch / str(index)
        path.write_bytes(pickle.dumps(list(map(self._exercises.batch, *self._drawn(index)))))
        return path

    def _shards(self, index: int) -> Iterable[Shard]:
        for later in range(index, index + _STEPS_AHEAD):
            if later not in self._coming:
                self._coming[later] = self._workers.apply_async(_prepare, [later])
        path = self._coming.pop(index).get()
        dropout = network.Dropout(self._recipe.dropout, self._rng)
        for batch in pickle.loads(path.read_bytes()):
            loss, gradients = self._model.network.gradients(*on_gpu(batch), None, dropout)
            yield loss, int(batch.scored.sum()), gradients
        path.unlink()

    def held_out_loss(self) -> float:
        tokens = sum(len(poem) + 1 for poem in self._held_out)
        return sum(map(self._model.loss, self._scoring)) / tokens

    def close(self) -> None:
        self._workers.terminate()


_trainer: GpuTrainer


def _prepare(index: int) -> Path:
    return _trainer.prepare(index)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lesson", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--minutes", type=float, required=True)
    arguments = parser.parse_args()
    lesson, preset = json.loads(arguments.lesson.read_bytes()), PRESETS["default"]
    whole = {"shards": 1, "shard_tokens": preset.recipe.shards * preset.recipe.shard_tokens}
    recipe = preset.recipe.model_copy(update=whole | {"shortlist": 0})
    poems, held_out = lesson["training"], lesson["held_out"]
    titles = dict(zip(poems, lesson["titles"], strict=True))
    model = untrained(poems, preset, seed=0).having_read(poems)
    arguments.output.mkdir(exist_ok=True)
    checks = 0

    def save(model: VerseModel, progress: Progress) -> None:
        weights = {name: tensor.get() for name, tensor in model.network.weights.items()}
        model.with_weights(weights).save(arguments.output)
        account = {
            "architecture": preset.architecture.model_dump(),
            "recipe": recipe.model_dump(),
            "progress": progress.model_dump(),
        }
        (arguments.output / "account.json").write_text(json.dumps(account))

    def report(progress: Progress) -> None:
        nonlocal checks
        if len(progress.held_out) > checks:
            checks = len(progress.held_out)
            print(progress.model_dump(exclude={"held_out"}), progress.held_out[-1], flush=True)
            save(model, progress)

    with ThreadPoolExecutor(1) as pool, tempfile.TemporaryDirectory() as scratch:
        trainer = GpuTrainer(model, poems, titles, held_out, recipe, 0, pool)
        trainer.move_to_gpu(Path(scratch))
        best, progress = fit(trainer, recipe.schedule, Run(60 * arguments.minutes, report=report))
        save(model.with_weights(best), progress)
        trainer.close()


if __name__ == "__main__":
    main()
