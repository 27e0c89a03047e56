"""What a corpus shows about its words: how common each is, and which characters go with it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inkwright.models.arrays import Floats, Mask
from inkwright.models.verse.layout import lines_of, pairs_on_the_beat

_FILE = "themes.npz"
_ASSOCIATES = 32
_LEAST_POEMS = {1: 3, 2: 45}  # For a word of each length to be kept.
_LEAST_TITLES = 12
_MOST_POEMS_READ = 6_000  # For one word: more would change nothing.
_PRIOR = 4.0  # Pulls weak evidence toward no association.
_WEIGHT_STEPS = 50  # Weights are stored as bytes.


@dataclass(frozen=True)
class Themes:
    words: NDArray[np.str_]  # Sorted.
    shares: Floats  # The share of poems that has each word.
    is_title: Mask  # Whether it is a common title.
    associates: NDArray[np.uint16]  # (words, _ASSOCIATES), as code points
    weights: NDArray[np.uint8]  # (words, _ASSOCIATES), pointwise mutual information

    @classmethod
    def load(cls, folder: Path) -> "Themes":
        with (folder / _FILE).open("rb") as file:
            return cls(**np.load(file))

    def save(self, folder: Path) -> None:
        np.savez_compressed(folder / _FILE, **vars(self))

    def share(self, words: Sequence[str]) -> Floats:
        """Zero for a word that is not known."""
        rows, known = self._find(words)
        return self.shares[rows] * known

    def associated(self, word: str) -> dict[str, float]:
        """Characters that poems with `word` favour, each with the log of how much."""
        (row,), (known,) = self._find([word])
        pairs = zip(self.associates[row].tolist(), self.weights[row].tolist(), strict=True)
        return {chr(code): weight / _WEIGHT_STEPS for code, weight in pairs if known and weight}

    def updated(self, newer: "Themes") -> "Themes":
        """With the words that only `newer` has, and each share at the greater of the two."""
        words, rows = np.unique(np.concatenate([self.words, newer.words]), return_index=True)
        merged = {
            name: np.concatenate([_narrowed(mine), _narrowed(getattr(newer, name))])[rows]
            for name, mine in vars(self).items()
        }
        merged["shares"] = np.maximum(merged["shares"], newer.share(words.tolist()))
        return Themes(**merged)

    def _find(self, words: Sequence[str]) -> tuple[NDArray[np.intp], Mask]:
        wanted = np.array(words, str)
        rows = self.words.searchsorted(wanted.astype(self.words.dtype)) % len(self.words)
        return rows, self.words[rows] == wanted


def _narrowed(table: NDArray[Any]) -> NDArray[Any]:
    """Models of the first release kept more associates, the best first."""
    return table[:, :_ASSOCIATES] if table.ndim == 2 else table


def learn_themes(poems: Sequence[str], titles: Mapping[str, str]) -> Themes:
    """`titles` is by poem. They matter because a theme like 送別 is named there, not in verse."""
    holders: dict[str, list[int]] = defaultdict(list)
    title_counts: Counter[str] = Counter()
    for index, poem in enumerate(poems):
        words = set(_words(poem))
        if name := titles.get(poem):
            title_counts[name] += 1
            words.update([name[:5], *name, *map(str.__add__, name, name[1:])])
        for word in words:
            holders[word].append(index)
    common_titles = {
        title for title, n in title_counts.items() if n >= _LEAST_TITLES and 2 <= len(title) <= 4
    }
    frequent = (w for w, found in holders.items() if len(found) >= _LEAST_POEMS.get(len(w), np.inf))
    kept = sorted({*frequent, *common_titles, ""})

    characters = [_code_points(poem) for poem in poems]
    overall = np.bincount(np.concatenate(characters), minlength=1 << 16)
    codes = np.flatnonzero(overall)
    associates = np.zeros((len(kept), _ASSOCIATES), np.uint16)
    weights = np.zeros((len(kept), _ASSOCIATES), np.uint8)
    for row, word in enumerate(kept[1:], 1):
        found = holders[word][:: len(holders[word]) // _MOST_POEMS_READ + 1]
        present = np.concatenate([characters[index] for index in found])
        seen = np.bincount(present, minlength=1 << 16)[codes]
        expected = overall[codes] * (len(present) / overall.sum())
        information = np.log((seen + _PRIOR) / (expected + _PRIOR))
        evidence = np.maximum(information, 0) * seen**0.3
        best = np.argsort(-evidence, kind="stable")[:_ASSOCIATES]
        associates[row, : len(best)] = codes[best]
        weights[row, : len(best)] = np.clip(information[best] * _WEIGHT_STEPS, 0, 255)
    return Themes(
        np.array(kept, "U4"),
        np.array([len(holders[word]) / len(poems) for word in kept], np.float32),
        np.array([word in common_titles for word in kept]),
        associates,
        weights,
    )


def _words(poem: str) -> Iterator[str]:
    """Characters, and pairs on the beat.

    A rhyme is left out: it would seem to be about the other characters of its rhyme group.
    """
    for number, line in enumerate(lines_of(poem)):
        yield from line[:-1] if number % 2 else line
        yield from pairs_on_the_beat(line)


def _code_points(poem: str) -> NDArray[np.uint16]:
    """The distinct characters of a poem, apart from those that end its lines."""
    inner = {ord(char) for line in lines_of(poem) for char in line[:-1] if char <= "\uffff"}
    return np.fromiter(inner, np.uint16)
