"""Books as passages, cut anew for each pass, that the network reads each from a fresh state."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from inkwright.models.arrays import Ids
from inkwright.models.prose.tokenizers import Tokenizer

# In characters. A prompt is one sentence, and a story may run to pages.
_SHORTEST, _LONGEST = 500, 12_000
_TOLD_CHANCE = 0.5  # Of the genre. The network learns to infer it from the other passages.

Rewrite = Callable[[str, int, np.random.Generator], str]  # Takes a passage and its book's index.


class Book(NamedTuple):
    paragraphs: Sequence[str]
    genre: str | None = None


class Passage(NamedTuple):
    tokens: Ids  # From the line break before it.
    genre: str | None = None


Passes = Callable[[int], Sequence[Passage]]  # The passages of each pass, in the order of reading.


@dataclass(frozen=True)
class Passages:
    books: Sequence[Book]
    tokenizer: Tokenizer
    seed: int
    rewrite: Rewrite | None = None

    def __call__(self, number: int) -> list[Passage]:
        found = [each for book in range(len(self.books)) for each in self.of_book(number, book)]
        return self.shuffled(number, found)

    def shuffled(self, number: int, passages: Sequence[Passage]) -> list[Passage]:
        order = np.random.default_rng([self.seed, 0, number]).permutation(len(passages))
        return [passages[index] for index in order]

    def of_book(self, number: int, book: int) -> list[Passage]:
        paragraphs, genre = self.books[book]
        rng = np.random.default_rng([self.seed, 2, number, book])
        ends = np.cumsum([0, *map(len, paragraphs)])
        passages, start = [], 0
        while start < len(paragraphs):
            length = _SHORTEST * (_LONGEST / _SHORTEST) ** rng.random()
            end = int(ends.searchsorted(ends[start] + length))
            text = "\n".join(paragraphs[start:end])
            text = self.rewrite(text, book, rng) if self.rewrite else text
            tokens = np.array(self.tokenizer.encode(f"\n{text}\n"), np.int32)
            passages.append(Passage(tokens, genre if rng.random() < _TOLD_CHANCE else None))
            start = end
        return passages
