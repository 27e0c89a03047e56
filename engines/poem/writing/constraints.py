"""The tones and rhymes that are still open to a draft, as its cells are filled in any order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from inkwright.engines.poem.prosody.book import Reading, RhymeBook, tones
from inkwright.engines.poem.prosody.template import Cell, Rhyme, Scheme, Template
from inkwright.engines.poem.prosody.tones import EITHER, LEVEL, OBLIQUE
from inkwright.models.arrays import Mask


@dataclass(frozen=True)
class Constraints:
    template: Template
    scheme: Scheme
    book: RhymeBook
    patterns: tuple[int, ...]  # By passage: those that remain, as bits.
    families: dict[int, int]  # By rhyme number: those that remain, as bits.

    def open_tones(self, cells: Sequence[Cell]) -> int:
        """The tones that one character may have, if it is to stand in all these cells."""
        return sum(tone for tone in (LEVEL, OBLIQUE) if all(self._remaining(cells, tone)))

    def rhyme_at(self, cell: Cell) -> Rhyme | None:
        line, column = cell
        return self.scheme.rhymes[line] if column == self.template.lines[line].length - 1 else None

    def open_families(self, rhyme: Rhyme) -> int:
        """A change of rhyme should be heard, so it keeps clear of those that are settled."""
        own, settled = self.families[rhyme.number], 0
        for families in self.families.values():
            settled |= families if families.bit_count() <= 2 else 0
        return own & ~settled or own

    def filled(self, cells: Iterable[Cell], readings: Sequence[Reading]) -> "Constraints | None":
        """What remains once a character with these readings is there, if it fits."""
        cells, families = list(cells), dict(self.families)
        patterns = self._remaining(cells, tones(readings))
        for rhyme in filter(None, map(self.rhyme_at, cells)):
            families[rhyme.number] &= self.book.rhyme_mask(readings, rhyme.tone)
        if all(patterns) and all(families.values()):
            return Constraints(self.template, self.scheme, self.book, patterns, families)
        return None

    def _remaining(self, cells: Iterable[Cell], tone: int) -> tuple[int, ...]:
        patterns, index = list(self.patterns), _patterns_by_cell(self.template, self.scheme)
        for cell in cells:
            if cell in index:
                passage, allowing = index[cell]
                patterns[passage] &= allowing[tone]
        return tuple(patterns)


def as_bits(mask: Mask) -> int:
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


@lru_cache(128)
def _patterns_by_cell(template: Template, scheme: Scheme) -> dict[Cell, tuple[int, list[int]]]:
    """Each cell's passage, and for each set of tones the patterns that let it have one."""
    return {
        cell: (number, [as_bits(column & tone != 0) for tone in range(EITHER + 1)])
        for number, passage in enumerate(scheme.passages)
        for cell, column in zip(template.cells(passage), passage.tones.T, strict=True)
    }
