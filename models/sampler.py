"""The one sampling loop, for poems and prose alike."""

import time
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from inkwright.models.arrays import Floats, Ids, Mask
from inkwright.models.errors import InkwrightError


class OutOfTime(InkwrightError):
    def __init__(self) -> None:
        super().__init__("That took too long: ask for less, or try again in a moment.")


@dataclass(frozen=True)
class Sampling:
    temperature: float = 1.0  # Zero is greedy.
    top_k: int | None = None
    top_p: float = 1.0


class Draft(Protocol):
    """A batch of texts being written."""

    def options(self) -> tuple[Floats, Mask]:
        """Logits (batch, choices) for the next token, and a mask of the choices allowed."""

    def advance(self, choices: Ids) -> bool:
        """Take one choice for each text, and say whether all are finished."""


def sample(
    draft: Draft, sampling: Sampling, rng: np.random.Generator, max_steps: int, deadline: float
) -> None:
    """Write until the draft is finished or `max_steps` are taken."""
    for _ in range(max_steps):
        check_deadline(deadline)
        if draft.advance(choose(*draft.options(), sampling, rng)):
            return


def check_deadline(deadline: float) -> None:
    """A thread cannot be killed, so long work has to look at `time.perf_counter` itself."""
    if time.perf_counter() > deadline:
        raise OutOfTime


def choose(logits: Floats, allowed: Mask, sampling: Sampling, rng: np.random.Generator) -> Ids:
    logits = np.where(allowed, logits, -np.inf)
    best = logits.max(axis=1, keepdims=True)
    if not np.isfinite(best).all():
        raise InkwrightError("The model has nothing that it may write here: try another prompt.")
    if sampling.temperature < 1e-3:
        return np.asarray(logits.argmax(axis=1))
    order, logits = _ranked(logits - best, sampling.top_k)
    cumulative = np.exp(logits / sampling.temperature).cumsum(axis=1)
    rows = np.arange(len(logits))
    last_kept = (cumulative >= sampling.top_p * cumulative[:, -1:]).argmax(axis=1)
    points = rng.random(len(logits)) * cumulative[rows, last_kept]
    chosen: Ids = order[rows, (cumulative > points[:, None]).argmax(axis=1)]
    return chosen


def _ranked(logits: Floats, top_k: int | None) -> tuple[Ids, Floats]:
    """The best `top_k` choices of each row and their logits, best first."""
    rows, count = np.arange(len(logits))[:, None], min(top_k or logits.shape[1], logits.shape[1])
    top = np.argpartition(-logits, count - 1, axis=1)[:, :count]
    order = top[rows, np.argsort(-logits[rows, top], axis=1, kind="stable")]
    return order, logits[rows, order]
