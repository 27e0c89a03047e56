"""The words of two characters that poets have used, to tell a word from an invention."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from inkwright.models.arrays import Mask
from inkwright.models.verse.layout import lines_of, pairs_on_the_beat

_FILE = "lexicon.npz"
_LEAST_USES = 3


@dataclass(frozen=True)
class Lexicon:
    codes: NDArray[np.uint32] = field(default_factory=lambda: np.zeros(1, np.uint32))  # Sorted.

    @classmethod
    def load(cls, folder: Path) -> "Lexicon":
        """A model of the first release has none, and so finds every word equally strange."""
        if not (folder / _FILE).exists():
            return cls()
        with (folder / _FILE).open("rb") as file:
            return cls(np.load(file)["gaps"].cumsum(dtype=np.uint32))

    def save(self, folder: Path) -> None:
        np.savez_compressed(folder / _FILE, gaps=np.diff(self.codes, prepend=np.uint32(0)))

    def including(self, poems: Iterable[str]) -> "Lexicon":
        words = ("".join(pairs_on_the_beat(line)) for poem in poems for line in lines_of(poem))
        characters = code_points("".join(words))
        codes, uses = np.unique(characters[::2] << 16 | characters[1::2], return_counts=True)
        return Lexicon(np.union1d(self.codes, codes[uses >= _LEAST_USES]))

    def has(self, firsts: NDArray[np.uint32], seconds: NDArray[np.uint32]) -> Mask:
        """For characters as `code_points`."""
        wanted = firsts << 16 | seconds
        known: Mask = self.codes[self.codes.searchsorted(wanted) % len(self.codes)] == wanted
        return known


def code_points(text: str) -> NDArray[np.uint32]:
    """In sixteen bits: the very rare characters beyond those all count as one."""
    return np.minimum(np.frombuffer(text.encode("utf-32-le"), np.uint32), 0xFFFF)
