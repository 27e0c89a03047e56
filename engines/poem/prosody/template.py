"""A verse form as data. The checker, the decoder and the picture know no more of form than this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from inkwright.models.arrays import Mask

Cell = tuple[int, int]  # Line and column, from 0.
Tones = NDArray[np.uint8]
Genre = Literal["shi", "ci", "couplet"]  # 近体诗, 词, 对联


class Line(NamedTuple):
    length: int
    mark: str  # The punctuation after it.
    stops: tuple[int, ...] = ()  # 读: the columns that have 、 before them.

    @property
    def pauses(self) -> tuple[int, ...]:
        """The columns before which a word should end: 2 + 2 + 3, or 2 + 2, between stops."""
        spans = pairwise((0, *self.stops, self.length))
        beats = (column for start, end in spans for column in range(start + 2, end - 1, 2))
        return tuple(sorted({*self.stops, *beats}))

    def punctuated(self, characters: str) -> str:
        spans = pairwise((0, *self.stops, self.length))
        return "、".join(characters[start:end] for start, end in spans) + self.mark


class Rhyme(NamedTuple):
    """What a line must end on. Lines with one `number` rhyme together, whatever their tones."""

    number: int
    tone: int
    may_borrow: bool = False  # A neighbouring group (邻韵) will do.


class Rescue(NamedTuple):
    """An accepted departure from the textbook's pattern (拗救)."""

    name: str
    line: int  # Which of the passage's lines departs.


class Pattern(NamedTuple):
    tones: Sequence[int]
    is_plain: bool = True  # Otherwise a licence: accepted, but written only when nothing else fits.
    rescues: tuple[Rescue, ...] = ()


@dataclass(frozen=True, eq=False)
class Passage:
    """Lines whose tones depend on each other, and the patterns that they may follow together.

    Its cells may be filled in any order: strike out the patterns that a character misfits, and
    the next cell may have any tone that a remaining pattern gives it.
    """

    lines: tuple[int, ...]
    tones: Tones  # (patterns, the cells of its lines end to end), each LEVEL, OBLIQUE or EITHER
    plain: Mask  # (patterns,)
    rescues: tuple[tuple[Rescue, ...], ...]  # (patterns,)

    @classmethod
    def of(cls, lines: Sequence[int], patterns: Sequence[Pattern]) -> "Passage":
        tones, plain, rescues = zip(*patterns, strict=True)
        return cls(tuple(lines), np.array(tones, np.uint8), np.array(plain), rescues)

    def misfits(self, tones: Tones) -> Mask:
        """Where its cells' tones depart from each pattern, as (patterns, cells)."""
        departs: Mask = self.tones & tones == 0
        return departs


@dataclass(frozen=True, eq=False)
class Scheme:
    """One way to lay tones and rhymes on a form. Its passages are independent of each other."""

    name: str
    passages: tuple[Passage, ...]  # Every line is in exactly one.
    rhymes: tuple[Rhyme | None, ...]  # By line.
    weight: int = 1  # How often poets choose it, against the form's other schemes.


@dataclass(frozen=True, eq=False)
class Template:
    name: str  # In simplified script.
    traditional_name: str
    genre: Genre
    lines: tuple[Line, ...]
    schemes: tuple[Scheme, ...]
    stanzas: tuple[int, ...] = (0,)  # The line that opens each. A couplet's halves are two.
    parallels: tuple[tuple[int, int], ...] = ()  # 对仗: pairs of lines.
    repeats: Mapping[Cell, Cell] = field(default_factory=dict)  # 叠: a cell, and the one it copies.

    @cached_property
    def lengths(self) -> tuple[int, ...]:
        return tuple(line.length for line in self.lines)

    def cells(self, passage: Passage) -> list[Cell]:
        """The cell that each column of the passage's `tones` stands for."""
        return [(n, column) for n in passage.lines for column in range(self.lines[n].length)]

    def cut(self, characters: str) -> list[str]:
        """Into its lines, as far as the characters reach."""
        spans = pairwise(accumulate(self.lengths, initial=0))
        return [characters[start:end] for start, end in spans if start < len(characters)]

    def text(self, lines: Sequence[str]) -> str:
        """With punctuation: a row for each sentence, and a blank row between a 词's stanzas."""
        text = ""
        for number, (line, characters) in enumerate(zip(self.lines, lines, strict=True)):
            text += "\n" * (self.genre == "ci" and number in self.stanzas[1:])
            text += line.punctuated(characters) + "\n" * (line.mark != "，")
        return text.rstrip()
