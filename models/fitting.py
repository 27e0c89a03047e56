"""The training loop of both networks: a budget, early stopping and resumable checkpoints."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
from pydantic import BaseModel
from safetensors.numpy import load_file, save

from inkwright.models.arrays import Tensors, prefixed, under
from inkwright.models.errors import InkwrightError

_CHECKS = 12  # Held-out scores in a whole run.
_CHECKING_SHARE = 0.15  # Of the time; past it, a check is skipped.
_PATIENCE = 3  # Checks in a row without a new best, before stopping early.
_SECONDS_BETWEEN_CHECKPOINTS = 60
_WARM_UP_STEPS = 20


class Schedule(BaseModel, frozen=True, extra="forbid"):
    learning_rate: float
    passes: float  # The most times that the corpus is read.
    decay: float = 0.7  # The closing share of the run, in which the rate falls to zero.
    report_every: int = 5  # Steps.

    def rate(self, step: int, fraction: float) -> float:
        if not self.decay:
            return self.learning_rate
        warmth = min(1, (step + 1) / _WARM_UP_STEPS)
        return self.learning_rate * warmth * min(1, (1 - fraction) / self.decay)


class Progress(BaseModel):
    steps: int = 0
    tokens: int = 0
    seconds: float = 0
    fraction: float = 0  # Of the budget or of the passes, whichever will run out first.
    loss: float = 0  # Nats a token, since the previous report.
    held_out: list[float] = []  # Nats a token, at each check so far.


class Trainer(Protocol):
    steps_per_pass: int

    def step(self, index: int, learning_rate: float) -> tuple[float, int]:
        """Learn from batch `index`, and return its summed loss and its number of tokens."""

    def held_out_loss(self) -> float: ...

    def weights(self) -> Tensors: ...

    def state(self) -> Tensors:
        """Everything that `restore` needs in order to go on as if never stopped."""

    def restore(self, state: Tensors) -> None: ...


def _ignore(progress: Progress) -> None:
    pass


@dataclass(frozen=True)
class Run:
    """The circumstances of one training run."""

    seconds: float
    seed: int = 0
    checkpoint: Path | None = None  # Written as the run goes.
    report: Callable[[Progress], None] = _ignore
    resume: bool = False
    # A budget in place of `seconds`. The clock then decides nothing, so the same seed and steps
    # give the same weights.
    steps: int | None = None

    def spent(self, progress: Progress) -> float:
        return progress.steps / self.steps if self.steps else progress.seconds / self.seconds


def fit(trainer: Trainer, schedule: Schedule, run: Run) -> tuple[Tensors, Progress]:
    """Train, and return the weights that did best on the held-out part."""
    progress, best = _resume(trainer, run.checkpoint if run.resume else None)
    started, saved_at, checking = math.nan, progress.seconds, 0.0
    loss_sum, token_sum = 0.0, 0
    while progress.fraction < 1 and not _has_stalled(progress.held_out):
        rate = schedule.rate(progress.steps, progress.fraction)
        loss, tokens = trainer.step(progress.steps, rate)
        _require_finite(loss)
        loss_sum, token_sum = loss_sum + loss, token_sum + tokens
        progress.steps += 1
        progress.tokens += tokens
        if math.isnan(started):  # Only now, since a first step may be mostly compilation.
            started = time.perf_counter() - progress.seconds
        progress.seconds = time.perf_counter() - started
        passes = progress.steps / trainer.steps_per_pass
        before = progress.fraction
        progress.fraction = min(1, max(run.spent(progress), passes / schedule.passes))

        is_due = int(progress.fraction * _CHECKS) > int(before * _CHECKS)
        is_affordable = bool(run.steps) or checking < _CHECKING_SHARE * progress.seconds
        if progress.fraction == 1 or (is_due and is_affordable):
            _require_finite(held_out := trainer.held_out_loss())
            checking += time.perf_counter() - started - progress.seconds
            if held_out < min(progress.held_out, default=math.inf):
                best = {name: tensor.copy() for name, tensor in trainer.weights().items()}
            progress.held_out.append(held_out)
        if progress.steps % schedule.report_every == 0 or progress.fraction == 1:
            progress.loss, loss_sum, token_sum = loss_sum / token_sum, 0.0, 0
            run.report(progress.model_copy(deep=True))
        wait = min(_SECONDS_BETWEEN_CHECKPOINTS, run.seconds / _CHECKS)
        if run.checkpoint and progress.seconds - saved_at >= wait:
            _save(run.checkpoint, trainer, progress, best)
            saved_at = progress.seconds
    return best, progress


def _require_finite(loss: float) -> None:
    if not math.isfinite(loss):
        raise InkwrightError(
            "Training diverged: the loss stopped being a number, so nothing changed."
        )


def _has_stalled(held_out: list[float]) -> bool:
    return bool(held_out) and len(held_out) - 1 - held_out.index(min(held_out)) >= _PATIENCE


def _save(path: Path, trainer: Trainer, progress: Progress, best: Tensors) -> None:
    tensors = prefixed("state", trainer.state()) | prefixed("best", best)
    tensors["progress"] = np.frombuffer(progress.model_dump_json().encode(), np.uint8)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".draft")
    try:
        draft.write_bytes(save({name: np.asarray(t, order="C") for name, t in tensors.items()}))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _resume(trainer: Trainer, path: Path | None) -> tuple[Progress, Tensors]:
    if path is None:
        return Progress(), {}
    tensors = load_file(path)
    trainer.restore(under("state", tensors))
    return Progress.model_validate_json(tensors["progress"].tobytes()), under("best", tensors)
