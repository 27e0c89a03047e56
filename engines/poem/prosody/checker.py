"""Judging a poem against the meter, and naming each fault."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product
from typing import Literal

import numpy as np

from inkwright.engines.poem.prosody import meter
from inkwright.engines.poem.prosody.meter import FORMS, KINDS, Form, Kind
from inkwright.engines.poem.prosody.pasted import pasted_lines
from inkwright.engines.poem.prosody.rhymes import (
    LEVEL,
    OBLIQUE,
    Group,
    Reading,
    readings,
    rhyme_groups,
    tones,
)
from inkwright.engines.poem.script import script_of
from inkwright.language import say
from inkwright.models.arrays import Ids
from inkwright.models.errors import InkwrightError

MAX_CHARACTERS = 4_000

FaultName = Literal["出律", "孤平", "三平尾", "失粘", "失對", "出韻", "重韻", "仄韻"]

_BROKEN_LINK_COST = 1.5  # One 失粘 is a likelier story than two wrong tones, but not than one.


@dataclass(frozen=True, order=True)
class Fault:
    line: int  # From 1.
    position: int  # From 1.
    name: FaultName
    explanation: str


@dataclass(frozen=True)
class Verdict:
    lines: list[str]
    readings: list[list[list[Reading]]]  # By line, then by character.
    form: Form | None = None
    scheme: Kind | None = None
    rhyme: Group | None = None
    faults: list[Fault] = field(default_factory=list)

    @property
    def regulated(self) -> bool:
        return self.form is not None and not self.faults


def check(text: str) -> Verdict:
    """Judge a poem as it was pasted, with or without its title, author and punctuation."""
    if len(text) > MAX_CHARACTERS:
        raise InkwrightError(
            "Give one poem to check, of up to {most:,} characters.", most=MAX_CHARACTERS
        )
    lines = pasted_lines(text)
    if not lines:
        raise InkwrightError("Give a poem in Chinese characters, like 白日依山尽，黄河入海流。…")
    return check_lines(lines)


def check_lines(lines: Sequence[str]) -> Verdict:
    traditional = script_of("".join(lines)) == "traditional"
    return judge(lines, [[readings(char, traditional) for char in line] for line in lines])


def judge(lines: Sequence[str], found: list[list[list[Reading]]]) -> Verdict:
    """The rules alone, with the readings supplied by the caller."""
    form = _form_of(lines)
    if form is None:
        return Verdict(list(lines), found)
    grid = np.array([[tones(character) for character in line] for line in found])
    endings = [line[-1] for line in found]
    if all(grid[1::2, -1] & OBLIQUE) and any(grid[1::2, -1] == OBLIQUE):
        oblique = _commonest_group(endings[1::2], OBLIQUE)
        if all(oblique in rhyme_groups(ending, OBLIQUE) for ending in endings[1::2]):
            fault = Fault(2, form.length, "仄韻", say("an oblique rhyme, as in old-style verse"))
            return Verdict(list(lines), found, form, None, oblique, [fault])

    rhyme = _commonest_group(endings[1::2], LEVEL)

    def faults(kinds: Sequence[Kind]) -> list[Fault]:
        rhyme_faults = _rhyme_faults(lines, endings, rhyme, kinds[0].rhymed_opening)
        return sorted([*_tone_faults(lines, grid, kinds), *rhyme_faults])

    # A first line that ends in a character with two readings rhymes if it can.
    kinds = min(_likeliest_kinds(grid), key=lambda ks: (len(faults(ks)), not ks[0].rhymed_opening))
    return Verdict(list(lines), found, form, kinds[0], rhyme, faults(kinds))


def _form_of(lines: Sequence[str]) -> Form | None:
    form = Form(len(lines), len(lines[0]))
    is_even = all(len(line) == form.length for line in lines)
    return form if is_even and form in FORMS.values() else None


def _likeliest_kinds(grid: Ids) -> list[tuple[Kind, ...]]:
    """The readings of the poem, as one kind for each couplet, that need the fewest faults."""
    patterns = meter.couplet_patterns(grid.shape[1])
    costs = []
    for couplet in grid.reshape(len(grid) // 2, -1):
        misfits = patterns.misfits(couplet).sum(axis=1)
        costs.append({kind: misfits[patterns.kinds == n].min() for n, kind in enumerate(KINDS)})

    def cost(kinds: tuple[Kind, ...]) -> float:
        broken = sum(kind != before.following() for before, kind in pairwise(kinds))
        wrong = sum(int(by_kind[kind]) for by_kind, kind in zip(costs, kinds, strict=True))
        return wrong + _BROKEN_LINK_COST * broken

    later = [kind for kind in KINDS if not kind.rhymed_opening]
    every = list(product(KINDS, *[later] * (len(costs) - 1)))
    least = min(map(cost, every))
    return [kinds for kinds in every if cost(kinds) == least]


def _tone_faults(lines: Sequence[str], grid: Ids, kinds: Sequence[Kind]) -> Iterator[Fault]:
    length = grid.shape[1]
    patterns = meter.couplet_patterns(length)
    for couplet, kind in enumerate(kinds):
        first = 2 * couplet
        if couplet and kind != kinds[couplet - 1].following():
            why = say("should open in the same tone as line {other}", other=first)
            yield Fault(first + 1, 2, "失粘", why)
        misfits = patterns.misfits(grid[first : first + 2].ravel())
        distance = 2 * misfits.sum(axis=1) + ~patterns.plain
        nearest = np.where(patterns.kinds == KINDS.index(kind), distance, np.inf).argmin()
        for index, wrong in enumerate(misfits[nearest].reshape(2, length), first):
            if wrong.any():
                yield from _line_faults(index, lines[index], grid, np.flatnonzero(wrong).tolist())


def _line_faults(index: int, line: str, grid: Ids, wrong: list[int]) -> Iterator[Fault]:
    number, length, found = index + 1, len(line), grid[index]
    if len(wrong) > 1 and {1, 3} <= set(wrong):
        other = number - 1 if index % 2 else number + 1
        why = say("should oppose the tones of line {other}, not repeat them", other=other)
        yield Fault(number, 2, "失對", why)
        return
    for column in wrong:
        is_five_from_end, is_three_from_end = column == length - 5, column == length - 3
        if (is_five_from_end or is_three_from_end) and _ends_as(found, meter.LONE_LEVEL):
            lone = length - 4
            why = say("{character} is a level tone left alone", character=line[lone])
            yield Fault(number, lone + 1, "孤平", why)
        elif is_three_from_end and _ends_as(found, meter.THREE_LEVELS):
            why = say("{characters} are three level tones", characters=line[-3:])
            yield Fault(number, column + 1, "三平尾", why)
        else:
            wanted = say("oblique (仄)") if found[column] == LEVEL else say("level (平)")
            why = say("{character} should be {tone}", character=line[column], tone=wanted)
            yield Fault(number, column + 1, "出律", why)


def _ends_as(found: Ids, pattern: str) -> bool:
    return bool((found[-len(pattern) :] & meter.as_tones(pattern)).all())


def _commonest_group(endings: list[list[Reading]], tone: int) -> Group | None:
    votes = Counter(group for ending in endings for group in sorted(rhyme_groups(ending, tone)))
    usual = Counter(reading.group for ending in endings for reading in ending if reading.usual)
    return max(votes, key=lambda group: (votes[group], usual[group]), default=None)


def _rhyme_faults(
    lines: Sequence[str], endings: list[list[Reading]], rhyme: Group | None, first_rhymes: bool
) -> Iterator[Fault]:
    used: dict[str, int] = {}
    for index in [*([0] if first_rhymes else []), *range(1, len(lines), 2)]:
        character, groups = lines[index][-1], rhyme_groups(endings[index])
        place = index + 1, len(lines[index])
        is_borrowed = index == 0 and rhyme and any(map(rhyme.neighbours, groups))
        if character in used:
            why = say(
                "{character} is already the rhyme of line {other}",
                character=character,
                other=used[character],
            )
            yield Fault(*place, "重韻", why)
        elif rhyme and groups and rhyme not in groups and not is_borrowed:
            why = say("{character} is outside the poem's rhyme group", character=character)
            yield Fault(*place, "出韻", why)
        used.setdefault(character, index + 1)
