"""The order in which a poem is written, and where each step of it stands on the page.

A page is a poem's tokens in reading order: each line's characters and its mark, then the end.
Couplets are parallel and rhymes recur every second line, so a network that is shown a cell's
neighbours need not spend its memory on them.
"""

import re
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from inkwright.models.arrays import Ids
from inkwright.models.verse.vocabulary import PUNCTUATION

FREE = 0
SHAPES = {(4, 5): 1, (4, 7): 2, (8, 5): 3, (8, 7): 4}  # (lines, characters a line) -> shape
STOPS = "。？！"
NOWHERE = -1  # The position of a neighbour that is off the page.

_MOST = 10  # Counts of lines and characters are told up to this.
SHAPE_PLACES = (len(SHAPES) + 1) * _MOST * _MOST
# How many values each fact about a step can take. `lay_out` lists the facts in this order.
FACT_SIZES = (2 * _MOST * (_MOST + 2), _MOST, _MOST + 2, _MOST + 2, 7, 3)

_LINE = re.compile(f"[^{PUNCTUATION}]+")
_MARKED_LINE = re.compile(f"([^{PUNCTUATION}]*)([{PUNCTUATION}])")


class Line(NamedTuple):
    length: int
    from_end: bool = False  # Whether its last character is written first.
    mark: str = ""  # Its role: whether it ends in a pause, a comma or a stop. Empty is withheld.
    is_parallel: bool = False  # Whether it is half of a parallel pair (对仗).


class Layout(NamedTuple):
    """A row for each step of writing."""

    positions: Ids  # (time,), the cell of the page that is written
    lines: Ids  # (time,)
    neighbours: Ids  # (time, 4), as positions: above, above and one on, two above, below
    facts: Ids  # (time, facts), for the residual network
    shape_places: Ids  # (time,), for the stacked one: shape, line and column as one number


def lines_of(poem: str) -> list[str]:
    return _LINE.findall(poem)


def marked_lines(poem: str) -> list[tuple[str, str]]:
    return _MARKED_LINE.findall(poem)


def pairs_on_the_beat(line: str) -> list[str]:
    """The pairs of characters that its rhythm (2 + 2 + 3) keeps together."""
    starts = {*range(0, len(line) - 1, 2), len(line) - 2} - {-1}
    return [line[start : start + 2] for start in starts]


def is_even(poem: str) -> bool:
    return len(set(map(len, lines_of(poem)))) == 1


def shape_of(poem: str) -> int:
    return shape_with([len(line) for line in lines_of(poem)])


def shape_with(lengths: list[int]) -> int:
    return SHAPES.get((len(lengths), lengths[0]), FREE) if len(set(lengths)) == 1 else FREE


@lru_cache(512)
def lay_out(lines: tuple[Line, ...], is_told: bool = True) -> Layout:
    """Unless the form `is_told`, no step knows how long its line or its poem will be."""
    lengths = [line.length for line in lines]
    starts = [0, *accumulate(length + 1 for length in lengths)]
    shape = shape_with(lengths) if is_told else FREE
    evenness = is_told * (1 + (len(set(lengths)) == 1))
    lengths.append(0)  # The end mark stands alone, as if on a line of its own.

    def cells(number: int, from_end: bool) -> list[int]:
        """A line's positions in the order of writing. Its mark comes last either way."""
        if not 0 <= number <= len(lines):
            return []
        mark = starts[number] + lengths[number]
        return [*range(starts[number], mark)[:: -1 if from_end else 1], mark]

    def count(value: int) -> int:
        return is_told * (1 + min(value, _MOST))

    rows = []
    for number, line in enumerate([*lines, Line(0)]):
        own, above, two_above, below = (
            cells(number + offset, line.from_end) + [NOWHERE] * (line.length + 2) * bool(offset)
            for offset in (0, -1, -2, 1)
        )
        row = min(number, _MOST - 2 + number % 2)  # A long poem keeps only odd and even.
        following = sum(lengths[number + 1 : number + 2])
        of_line = (row, count(len(lines) - number), count(following), _role(line), evenness)
        for step, position in enumerate(own):
            column = min(step, _MOST - 1)
            place = (line.from_end * _MOST + column) * (_MOST + 2) + count(line.length - step)
            around = (above[step], above[step + 1], two_above[step], below[step])
            shape_place = (shape * _MOST + row) * _MOST + column
            rows.append((position, number, *around, place, *of_line, shape_place))
    table = np.array(rows, np.int32)
    return Layout(table[:, 0], table[:, 1], table[:, 2:6], table[:, 6:-1], table[:, -1])


def _role(line: Line) -> int:
    if not line.mark:
        return 0
    return 1 + 2 * (0 if line.mark == "、" else 2 if line.mark in STOPS else 1) + line.is_parallel
