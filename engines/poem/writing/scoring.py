"""What makes one draft better than another, besides the network's own chances."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inkwright.engines.poem.writing.poet import Poet
from inkwright.models.arrays import Floats

_STOCK_SHARE = 0.003  # A word that is in more poems than this (何處, 萬里) is a stock phrase.


@dataclass(frozen=True)
class Weights:
    """In nats. docs/poem-model.md shows what each is worth."""

    association: float = 0.6  # For each unit by which a character goes with the theme.
    repeat: float = 6.0  # For a character used before. Half in free form: odes live by refrains.
    plainness: float = 0.35  # Common characters are likely anywhere: this share is not merit.
    stock_phrase: float = 1.2  # For each factor of e by which a word is commoner than stock.
    parallel: float = 3.0  # For a pair of characters that are alike in every way.
    ending: float = 1.0
    join: float = 1.0


def associations(poet: Poet, theme: Sequence[str]) -> Floats:
    """How strongly each choice goes with any word of the theme, in the corpus."""
    strongest = np.zeros(len(poet.choices), np.float32)
    for word in theme:
        for character, strength in poet.themes.associated(word).items():
            if (choice := poet.choice_of.get(character)) is not None:
                strongest[choice] = max(strongest[choice], strength)
    return strongest


def staleness(poet: Poet, lines: Sequence[str]) -> Floats:
    """For lines of one length."""
    pairs = [pair for line in lines for pair in map(str.__add__, line, line[1:])]
    excess = np.log(np.maximum(poet.themes.share(pairs) / _STOCK_SHARE, 1))
    by_line: Floats = excess.reshape(len(lines), len(lines[0]) - 1).sum(axis=1)
    return by_line


def parallelism(poet: Poet, upper: str, lower: str) -> float:
    """对仗: like stands against like, and a doubled character against another."""
    differs = [top != bottom for top, bottom in zip(upper, lower, strict=True)]
    doubles = [list(map(str.__eq__, line, line[1:])) for line in (upper, lower)]
    return float(poet.likeness(upper, lower) @ differs) - 2 * (doubles[0] != doubles[1])
