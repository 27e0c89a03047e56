"""The sampled softmax's choice of classes, for both trainers."""

from typing import NamedTuple

import numpy as np

from inkwright.models.arrays import Floats, Ids


class Shortlist(NamedTuple):
    """The classes that one batch is scored against, in place of the whole vocabulary."""

    classes: Ids  # (listed,), ascending
    log_inclusion: Floats  # (listed,), the log of each class's chance of being on the list
    targets: Ids  # (tokens,), as positions in `classes`


def draw_shortlist(
    targets: Ids, frequencies: Floats, extra: int, rng: np.random.Generator
) -> Shortlist:
    """List the batch's own targets and about `extra` more classes.

    Dividing each rival's weight by its chance of inclusion makes the sum over the list an
    estimate of the sum over the vocabulary.
    """
    flattened = np.sqrt(frequencies)
    drawn = np.minimum(1.0, extra * flattened / flattened.sum())
    listed = rng.random(len(frequencies)) < drawn
    listed[targets] = True
    classes = np.flatnonzero(listed)
    missed = (1 - drawn[classes]) * (1 - frequencies[classes]) ** len(targets)
    return Shortlist(classes, np.log1p(-missed).astype(np.float32), classes.searchsorted(targets))


def token_frequencies(tokens: Ids, vocabulary_size: int) -> Floats:
    """Each token's share of the text, smoothed so that none is zero."""
    counts = np.bincount(tokens, minlength=vocabulary_size) + 0.5
    shares: Floats = counts / counts.sum()
    return shares
