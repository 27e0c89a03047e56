"""Where each character stands on the page: its form, line and column, and its neighbours above.

Couplets are parallel and rhymes recur every second line, so a network that is shown these
neighbours need not spend its memory on them.
"""

import re
from typing import NamedTuple

import numpy as np

from inkwright.models.arrays import Ids, Mask
from inkwright.models.verse.vocabulary import PUNCTUATION, START

FREE = 0
SHAPES = {(4, 5): 1, (4, 7): 2, (8, 5): 3, (8, 7): 4}  # (lines, characters a line) -> shape
_LINES, _COLUMNS = 10, 10
PLACES = (len(SHAPES) + 1) * _LINES * _COLUMNS
NEIGHBOURS = 3

_LINE = re.compile(f"[^{PUNCTUATION}]+")


class Cues(NamedTuple):
    """What the network is told before each prediction."""

    previous: Ids  # (time, batch)
    place: Ids  # (time, batch)
    neighbours: Ids  # (time, batch, NEIGHBOURS): above, above and one on, two lines above

    def last(self, steps: int) -> "Cues":
        return Cues(*(cue[-steps:] for cue in self))


def lines_of(poem: str) -> list[str]:
    return _LINE.findall(poem)


def shape_of(poem: str) -> int:
    lengths = [len(line) for line in lines_of(poem)]
    return SHAPES.get((len(lengths), lengths[0]), FREE) if len(set(lengths)) == 1 else FREE


def lay_out(tokens: Ids, shapes: Ids, breaks: Mask) -> Cues:
    """The cues for what follows each of (time, batch) tokens, which begin with the start mark."""
    time, poem = np.arange(len(tokens))[:, None], np.arange(tokens.shape[1])
    is_break = breaks[tokens]
    start = np.maximum.accumulate(time * is_break)  # The break before the line being written.
    start_above = start[np.maximum(start - 1, 0), poem]
    start_two_above = start[np.maximum(start_above - 1, 0), poem]
    line, column = is_break.cumsum(axis=0) - 1, time - start

    def neighbour(line_start: Ids, line_end: Ids, offset: int) -> Ids:
        index = line_start + 1 + column + offset
        return np.where(index <= line_end, tokens[np.minimum(index, line_end), poem], START)

    neighbours = [
        neighbour(start_above, start, 0),
        neighbour(start_above, start, 1),
        neighbour(start_two_above, start_above, 0),
    ]
    line = np.minimum(line, _LINES - 2 + line % 2)  # A long poem keeps only odd and even.
    place = (shapes * _LINES + line) * _COLUMNS + np.minimum(column, _COLUMNS - 1)
    return Cues(tokens, place, np.stack(neighbours, axis=-1))
