"""Summed cross-entropy and its gradient, over the whole vocabulary or over a shortlist."""

import numpy as np

from inkwright.models.arrays import Floats, Ids
from inkwright.models.shortlist import Shortlist


def cross_entropy(logits: Floats, targets: Ids) -> tuple[float, Floats]:
    """The loss of (tokens, classes) logits, and its gradient, which is written over them."""
    rows = np.arange(len(targets))
    logits -= logits.max(axis=1, keepdims=True)
    chosen = logits[rows, targets]
    np.exp(logits, out=logits)
    totals = logits.sum(axis=1)
    logits /= totals[:, None]
    logits[rows, targets] -= 1
    return float((np.log(totals) - chosen).sum()), logits


def sampled_cross_entropy(logits: Floats, shortlist: Shortlist) -> tuple[float, Floats]:
    """The same over a shortlist. A token's own target is always listed, so is not corrected."""
    targets = shortlist.targets
    logits -= shortlist.log_inclusion
    logits[np.arange(len(targets)), targets] += shortlist.log_inclusion[targets]
    return cross_entropy(logits, targets)
