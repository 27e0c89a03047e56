"""What makes one draft better than another, besides the network's own chances."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inkwright.engines.poem.prosody.template import Cell, Template
from inkwright.engines.poem.writing.draft import OPEN, Draft
from inkwright.engines.poem.writing.plans import Plan
from inkwright.engines.poem.writing.poet import Poet
from inkwright.models.arrays import Floats

_STOCK_SHARE = 0.001  # A word that is in more poems than this (何處, 萬里) is a stock phrase.
_LONE_DOUBLE = 2.0  # A doubled character that faces none undoes so many perfect pairs.


@dataclass(frozen=True)
class Weights:
    """In nats. docs/poem-model.md shows what each is worth."""

    critic: float = 70.0  # For each unit of merit, which is about a mark out of five.
    association: float = 0.4  # For each unit by which a character goes with the theme.
    repeat: float = 8.0  # For a character used before. Half in free form: odes live by refrains.
    stock_phrase: float = 0.4  # For each factor of e by which a word is commoner than stock.
    parallel: float = 6.0  # For a pair of characters that are alike in every way.
    coinage: float = 9.0  # For a word that no poet used, made with a character of the user's.
    fragment: float = 2.0  # For one character of a word of the theme, without the other.


def associations(poet: Poet, theme: Sequence[str]) -> Floats:
    """How strongly each choice goes with any word of the theme, in the corpus."""
    strongest = np.zeros(len(poet.choices), np.float32)
    for word in theme:
        for character, strength in poet.themes.associated(word).items():
            if (choice := poet.choice_of.get(character)) is not None:
                strongest[choice] = max(strongest[choice], strength)
    return strongest


def coinages(poet: Poet, plan: Plan, cell: Cell) -> Floats:
    """For each choice in a cell: how many unknown words it would make with given characters."""
    (line, column), count = cell, np.zeros(len(poet.choices), np.float32)
    pauses = plan.constraints.template.lines[line].pauses
    for other in (column - 1, column + 1):
        if (line, other) in plan.given and max(column, other) not in pauses:
            count += ~poet.makes_a_word(plan.given[line, other], is_first=other < column)
    return count


def staleness(poet: Poet, drafts: Sequence[Draft], cell: Cell, characters: str) -> Floats:
    """Of the words that each character would make with its neighbours in that cell."""
    (line, column), pairs = cell, []
    for draft, character in zip(drafts, characters, strict=True):
        pairs += [draft[line, column - 1] + character, character + draft[line, column + 1]]
    excess = np.log(np.maximum(poet.themes.share(pairs) / _STOCK_SHARE, 1))
    stale: Floats = excess.reshape(-1, 2).sum(axis=1) * [draft[cell] == OPEN for draft in drafts]
    return stale


def fragments(words: Sequence[str], drafts: Sequence[Draft], cell: Cell, characters: str) -> Floats:
    """1 for a character that begins to spell one of these words, and -1 for one that goes on.

    The network is told its theme as loose characters, and is too ready to use them so.
    """
    (line, column), count = cell, np.zeros(len(drafts))
    spelled = " ".join(word for word in words if len(word) > 1)
    for row, (draft, own) in enumerate(zip(drafts, characters, strict=True)):
        if own in spelled and draft[cell] == OPEN:
            pairs = draft[line, column - 1] + own, own + draft[line, column + 1]
            count[row] = -1 if any(OPEN not in pair and pair in spelled for pair in pairs) else 1
    return count


def parallelism(
    poet: Poet, template: Template, drafts: Sequence[Draft], cell: Cell, characters: str
) -> Floats:
    """对仗: like stands against like, and a doubled character against another."""
    line, column = cell
    pair = next((pair for pair in template.parallels if line in pair), None)
    if pair is None or len({template.lines[number].length for number in pair}) > 1:
        return np.zeros(len(drafts))
    other = sum(pair) - line
    facing = "".join(draft[other, column] for draft in drafts)
    merit = poet.likeness(facing, characters)
    for row, (draft, top, own) in enumerate(zip(drafts, facing, characters, strict=True)):
        if top in (OPEN, own) or draft[cell] != OPEN:
            merit[row] = 0
            continue
        for beside in (column - 1, column + 1):
            if draft[line, beside] != OPEN:
                is_lone = (draft[line, beside] == own) != (draft[other, beside] == top)
                merit[row] -= _LONE_DOUBLE * is_lone
    return merit
