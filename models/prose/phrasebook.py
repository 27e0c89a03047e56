"""Counts of a corpus's turns of phrase, which a fine-tuned network leans toward.

A network that reads a book twice learns its manner, but few of its phrases.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from inkwright.models.arrays import Floats, Ids, Mask

CONTEXT = 3  # Tokens.

_FILE = "phrasebook.npz"
_BITS = 16  # Of a token.
_MOST_PHRASES, _MOST_READ = 400_000, 3_000_000
_TRUST = 60  # The network's word counts as this many sightings, for each phrase that fits.


@dataclass(frozen=True)
class Phrasebook:
    """A phrase is one number: its context from the last token back, then the token that followed.

    So in sorted order, the phrases that fit the last two tokens stand together, as do those that
    fit the last three.
    """

    phrases: NDArray[np.uint64] = field(default_factory=lambda: np.empty(0, np.uint64))
    counts: Floats = field(default_factory=lambda: np.empty(0, np.float32))

    @classmethod
    def load(cls, folder: Path) -> "Phrasebook":
        if not (folder / _FILE).exists():  # A network that was trained from scratch has none.
            return cls()
        with (folder / _FILE).open("rb") as file:
            return cls(**np.load(file))

    def save(self, folder: Path) -> None:
        np.savez(folder / _FILE, phrases=self.phrases, counts=self.counts)

    @classmethod
    def count(cls, tokens: Ids, is_secret: Mask) -> "Phrasebook":
        """Only phrases that recur are kept: the others could be chained back into the corpus.

        `is_secret` marks the tokens, such as digits, that no phrase may have.
        """
        runs = sliding_window_view(tokens[:_MOST_READ], CONTEXT + 1)
        runs = runs[~is_secret[runs].any(axis=1)].astype(np.uint64)
        packed = runs[:, CONTEXT].copy()
        for place in range(CONTEXT):
            packed |= runs[:, place] << _BITS * (place + 1)
        phrases, counts = np.unique(packed, return_counts=True)
        # The commonest, and among equals a random few, or low token ids would be favoured.
        commonest = (counts + np.random.default_rng(0).random(len(counts))).argsort()
        kept = np.sort(commonest[counts[commonest] > 1][-_MOST_PHRASES:])
        return cls(phrases[kept], counts[kept].astype(np.float32))

    def lean(self, chances: Floats, recent: Sequence[int]) -> None:
        """Move `chances` toward what followed the `recent` tokens in the corpus."""
        if not len(self.phrases):
            return
        lowest = recent[-1] << _BITS * CONTEXT
        for back in range(2, CONTEXT + 1):  # What follows a single token, the network knows.
            shift = _BITS * (CONTEXT + 1 - back)
            lowest |= recent[-back] << shift
            bounds = np.array([lowest, lowest | (1 << shift) - 1], np.uint64)
            start, end = self.phrases.searchsorted(bounds)
            if start < end:
                counts, trust = self.counts[start:end], _TRUST * int(end - start)
                total = counts.sum() + trust
                chances *= trust / total
                np.add.at(chances, self.phrases[start:end].astype(np.uint16), counts / total)
