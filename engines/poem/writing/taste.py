"""What makes one candidate's line better than another's, beyond fluency and theme."""

from collections.abc import Sequence

import numpy as np

from inkwright.engines.poem.prosody.meter import Form
from inkwright.engines.poem.writing.poet import Poet
from inkwright.models.arrays import Floats
from inkwright.models.verse.layout import lines_of

_STOCK_SHARE = 0.003  # A word that is in more poems than this (何處, 萬里) is a stock phrase.
_STOCK_COST = 1.2  # For each factor of e above that.
_PARALLEL_CREDIT = 3.0  # For a pair of characters that are alike in every way.
_LONE_DOUBLE_COST = 6.0


def line_merit(poet: Poet, texts: Sequence[str], form: Form) -> Floats:
    """The merit of the line that each text has just finished."""
    poems = [lines_of(text) for text in texts]
    merit = -_staleness(poet, [lines[-1] for lines in poems])
    if form.lines == 8 and len(poems[0]) in (4, 6):
        merit += [_parallelism(poet, *lines[-2:]) for lines in poems]
    return merit


def _staleness(poet: Poet, lines: list[str]) -> Floats:
    pairs = [pair for line in lines for pair in map(str.__add__, line, line[1:])]
    excess = np.log(np.maximum(poet.themes.share(pairs) / _STOCK_SHARE, 1))
    cost: Floats = _STOCK_COST * excess.reshape(len(lines), -1).sum(axis=1)
    return cost


def _parallelism(poet: Poet, upper: str, lower: str) -> float:
    """对仗: like stands against like, and a doubled character against another.

    Characters of a kind (colours, numbers, birds) lie close in the network's output table.
    """
    rows = poet.model.network.output_layer(poet.model.vocabulary.encode(upper + lower)).matrix.T
    rows = rows - poet.centre
    above, below = np.split(rows / np.linalg.norm(rows, axis=1, keepdims=True), 2)
    differs = [top != bottom for top, bottom in zip(upper, lower, strict=True)]
    likeness = float((above * below).sum(axis=1) @ differs)
    doubles = [list(map(str.__eq__, line, line[1:])) for line in (upper, lower)]
    return _PARALLEL_CREDIT * likeness - _LONE_DOUBLE_COST * (doubles[0] != doubles[1])
