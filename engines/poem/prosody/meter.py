"""The forms and tone patterns of regulated verse (近体诗), for the checker and the writer alike."""

from functools import cache
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from inkwright.engines.poem.prosody.rhymes import EITHER, LEVEL, OBLIQUE
from inkwright.models.arrays import Ids, Mask

FormName = Literal["五绝", "七绝", "五律", "七律"]


class Form(NamedTuple):
    lines: int
    length: int

    @property
    def name(self) -> FormName:
        return next(name for name, form in FORMS.items() if form == self)

    def pauses_before(self, column: int) -> bool:
        """A line goes 2 + 2 + 3, or 2 + 3, and a word should not straddle a pause."""
        return column % 2 == 0 and column <= self.length - 3


FORMS: dict[FormName, Form] = {
    "五绝": Form(4, 5),
    "七绝": Form(4, 7),
    "五律": Form(8, 5),
    "七律": Form(8, 7),
}


class Kind(NamedTuple):
    """A kind of couplet. A poem's first one names its scheme."""

    level_start: bool  # Whether the opening line, as five characters, has a level second one.
    rhymed_opening: bool = False  # Only a poem's first line may rhyme.

    def following(self) -> "Kind":
        """粘: a couplet opens in the tone with which the one before it closed."""
        return Kind(not self.level_start)

    def scheme_name(self, length: int) -> str:
        start = "平" if self.level_start == (length == 5) else "仄"
        return f"{start}起首句{'入' if self.rhymed_opening else '不入'}韻"


KINDS = [Kind(start, rhymed) for start in (False, True) for rhymed in (False, True)]

# The last five characters of a line, by (level start, rhymed); 中 is either tone. First come the
# plain patterns, which the writer uses, then those that the masters allowed themselves.
_LINES = {
    (False, False): (["中仄中平仄"], []),
    (False, True): (["中仄仄平平"], []),
    (True, False): (["中平平仄仄", "平平仄平仄"], ["中平仄仄仄", "仄平仄平仄"]),
    (True, True): (["平平中仄平", "仄平平仄平"], []),
}
# 对句救: an opening line that lacks its level fourth character is rescued by the closing line.
_RESCUE = ("中仄中仄仄", "中平平仄平")
# A level third character likewise balances 仄平仄. It is optional, but the writer supplies it.
_UNBALANCED = ("中仄仄平仄", "中平仄仄平")

LONE_LEVEL = "仄平仄仄平"  # 孤平
THREE_LEVELS = "平平平"  # 三平尾

_TONES = {"平": LEVEL, "仄": OBLIQUE, "中": EITHER}


class Patterns(NamedTuple):
    """Every couplet that is in meter, a row each."""

    tones: Ids  # (patterns, 2 * length), each LEVEL or OBLIQUE
    kinds: Ids  # (patterns,), as positions in KINDS
    plain: Mask  # (patterns,)

    def misfits(self, tones: Ids) -> Mask:
        """Where a couplet's tones (2 * length,) depart from each pattern."""
        departs: Mask = self.tones & tones == 0
        return departs


def as_tones(pattern: str) -> list[int]:
    return [_TONES[mark] for mark in pattern]


@cache
def couplet_patterns(length: int) -> Patterns:
    rows: dict[tuple[int, tuple[int, ...]], bool] = {}
    unbalanced = set(_spelled_out(*_UNBALANCED, length=length))
    for index, kind in enumerate(KINDS):
        plain, licensed = _LINES[kind]
        closings = _LINES[not kind.level_start, True][0]  # 对: the two lines are opposed.
        couplets = list(product(plain + licensed, closings))
        if kind == Kind(level_start=False):
            couplets.append(_RESCUE)
        for opening, closing in couplets:
            for tones in _spelled_out(opening, closing, length=length):
                rows[index, tones] = opening in plain and tones not in unbalanced
    return Patterns(
        np.array([tones for _, tones in rows]),
        np.array([index for index, _ in rows]),
        np.array(list(rows.values())),
    )


def _spelled_out(*lines: str, length: int) -> list[tuple[int, ...]]:
    """Seven characters are five with two more in front, the second opposed to the fourth."""
    if length == 7:
        lines = tuple(("中仄" if line[1] == "平" else "中平") + line for line in lines)
    choices = [[LEVEL, OBLIQUE] if tone == EITHER else [tone] for tone in as_tones("".join(lines))]
    return list(product(*choices))
