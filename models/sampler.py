"""The one sampling loop, for poems and prose alike."""

import math
import time
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from inkwright.models.arrays import Floats, Ids
from inkwright.models.errors import InkwrightError


def out_of_time() -> InkwrightError:
    return InkwrightError("That took too long: ask for less, or try again in a moment.")


@dataclass(frozen=True)
class Sampling:
    temperature: float = 1.0  # Zero is greedy.
    floor: float = (
        0  # A choice with less than this share of the likeliest one's chance is left out.
    )


class Draft(Protocol):
    """A batch of texts being written."""

    def options(self) -> Floats:
        """Logits (batch, choices) for the next token: minus infinity where it is not allowed."""

    def advance(self, choices: Ids) -> bool:
        """Take one choice for each text, and say whether all are finished."""


def sample(
    draft: Draft, sampling: Sampling, rng: np.random.Generator, max_steps: int, deadline: float
) -> None:
    """Write until the draft is finished or `max_steps` are taken."""
    for _ in range(max_steps):
        check_deadline(deadline)
        if draft.advance(choose(draft.options(), sampling, rng)):
            return


def check_deadline(deadline: float) -> None:
    """A thread cannot be killed, so long work has to look at `time.perf_counter` itself."""
    if time.perf_counter() > deadline:
        raise out_of_time()


def choose(logits: Floats, sampling: Sampling, rng: np.random.Generator) -> Ids:
    best = logits.max(axis=1)
    if not np.isfinite(best).all():
        raise InkwrightError("The model has nothing that it may write here: try another prompt.")
    if sampling.temperature < 1e-3:
        return np.asarray(logits.argmax(axis=1))
    # The floor is in tempered chances, so more heat also admits more choices. Few pass it, and
    # those are drawn from as one flat list, with no sorting.
    reach = sampling.temperature * math.log(sampling.floor or 1e-30)
    kept = np.flatnonzero(logits >= (best + reach)[:, None])
    rows, choices = np.divmod(kept, logits.shape[1])
    weights = np.exp((logits.ravel()[kept] - best[rows]) / sampling.temperature)
    cumulative = weights.cumsum(dtype=np.float64)
    totals = np.bincount(rows, weights)
    points = totals.cumsum() - totals * rng.uniform(1e-9, 1 - 1e-9, len(totals))
    chosen: Ids = choices[cumulative.searchsorted(points)]
    return chosen
