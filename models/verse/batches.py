"""Poems as batches of nearly equal length, so that almost nothing is padding."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkwright.models.arrays import Ids, Mask
from inkwright.models.verse.layout import FREE, Cues, lay_out, shape_of
from inkwright.models.verse.vocabulary import END, START, Vocabulary


class Batch(NamedTuple):
    cues: Cues
    targets: Ids  # (time, batch)
    scored: Mask  # (time, batch), false on padding


class EncodedPoems:
    def __init__(self, poems: Sequence[str], vocabulary: Vocabulary) -> None:
        self._breaks = vocabulary.breaks
        self._shapes = np.array([shape_of(poem) for poem in poems])
        self._lengths = np.array([len(poem) + 1 for poem in poems])
        self._starts = self._lengths.cumsum() - self._lengths
        self.tokens = vocabulary.encode(" ".join(poems) + " ")
        self.tokens[self._starts + self._lengths - 1] = END

    def grouped(self, tokens: int, rng: np.random.Generator | None = None) -> list[Ids]:
        """Every poem's index once, in groups of up to `tokens` tokens or else of one poem."""
        order = rng.permutation(len(self._lengths)) if rng else np.arange(len(self._lengths))
        order = order[self._lengths[order].argsort(kind="stable")]
        cuts = [0]
        for position, length in enumerate(self._lengths[order].tolist()):
            if position > cuts[-1] and (position - cuts[-1] + 1) * length > tokens:
                cuts.append(position)
        groups: list[Ids] = list(np.split(order, cuts[1:]))
        return [groups[index] for index in rng.permutation(len(groups))] if rng else groups

    def batch(self, members: Ids, as_free: Mask | bool = False) -> Batch:
        """`as_free` hides a poem's shape, which teaches the network to choose one itself."""
        lengths = self._lengths[members]
        time = np.arange(lengths.max())[:, None]
        targets = self.tokens[self._starts[members] + np.minimum(time, lengths - 1)]
        inputs = np.vstack([np.full(len(members), START), targets[:-1]])
        shapes = np.where(as_free, FREE, self._shapes[members])
        return Batch(lay_out(inputs, shapes, self._breaks), targets, time < lengths)
