"""Matching a poem's tones to its template's patterns, and naming each departure."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from inkwright.engines.poem.prosody.book import Reading, RhymeBook
from inkwright.engines.poem.prosody.template import Cell, Passage, Rescue, Scheme, Template
from inkwright.engines.poem.prosody.tones import LEVEL, as_tones, opposite
from inkwright.engines.poem.prosody.verdict import Fault, FaultName, Mend
from inkwright.engines.poem.script import Script, to_script
from inkwright.language import say

_BROKEN_LINK_COST = 1.5  # One 失粘 is a likelier story than two wrong tones, but not than one.
_LONE_LEVEL, _THREE_LEVELS = as_tones("仄平仄仄平"), as_tones("平平平")  # 孤平, 三平尾


class Scansion(NamedTuple):
    """A poem as one rhyme book reads it."""

    lines: Sequence[str]
    readings: list[list[list[Reading]]]
    tones: list[list[int]]
    book: RhymeBook
    script: Script

    def unlikely(self, line: int, column: int) -> list[Reading]:
        """What the book lists for a character besides the readings that it can have here."""
        listed = self.book.readings(self.lines[line][column], self.script == "traditional")
        return [reading for reading in listed if reading not in self.readings[line][column]]

    def excuse(self, readings: dict[Cell, list[Reading]]) -> str:
        """Names the unlikely readings with which these cells would pass, if all have one."""
        if not all(readings.values()):
            return ""
        names = (
            f"{self.lines[line][column]}（{to_script(found[0].group.label, self.script)}）"
            for (line, column), found in readings.items()
        )
        return say("; it would pass only by a rare reading: {names}", names="、".join(names))


class Match(NamedTuple):
    """The pattern of a passage that is nearest to the poem."""

    passage: Passage
    wrong: list[Cell]
    wanted: dict[Cell, int]
    rescues: tuple[Rescue, ...]
    breaks_link: bool = False


def match(template: Template, tones: list[list[int]]) -> list[tuple[Scheme, list[Match]]]:
    """The schemes that need the fewest faults. A poem may slip into another, which is 失粘."""
    nearest = {
        scheme: [_nearest(template, passage, tones) for passage in scheme.passages]
        for scheme in template.schemes
    }
    # By the scheme that it follows at a passage: the cheapest way from there to the end.
    onward: dict[Scheme, tuple[float, list[Match]]] = dict.fromkeys(nearest, (0, []))
    for index in reversed(range(len(template.schemes[0].passages))):
        least, slipping = min(onward.values(), key=lambda way: way[0])
        for scheme, (cost, later) in onward.items():
            if least + _BROKEN_LINK_COST <= cost:
                cost = least + _BROKEN_LINK_COST
                later = [slipping[0]._replace(breaks_link=True), *slipping[1:]]
            here = nearest[scheme][index]
            onward[scheme] = cost + len(here.wrong), [here, *later]
    least = min(cost for cost, _ in onward.values())
    return [(scheme, matches) for scheme, (cost, matches) in onward.items() if cost == least]


def tone_faults(
    template: Template, poem: Scansion, found: Match
) -> Iterator[tuple[Fault, Mend | None]]:
    if found.breaks_link:
        first = found.passage.lines[0]
        why = say("should open in the same tone as line {other}", other=first)
        yield Fault(first + 1, 2, "失粘", why), None
    for line in found.passage.lines:
        wrong = [column for at, column in found.wrong if at == line]
        if template.genre == "shi" and {1, 3} <= set(wrong):
            other = next(at for at in found.passage.lines if at != line) + 1
            why = say("should oppose the tones of line {other}, not repeat them", other=other)
            yield Fault(line + 1, 2, "失對", why + _excuse(poem, line, wrong)), None
            continue
        for column in wrong:
            blamed, name, why = _named(template, poem, found, line, column)
            fault = Fault(line + 1, blamed + 1, name, why + _excuse(poem, line, [column]))
            yield fault, Mend(line, column, opposite(poem.tones[line][column]))


def _nearest(template: Template, passage: Passage, tones: list[list[int]]) -> Match:
    cells = template.cells(passage)
    misfits = passage.misfits(np.array([tones[line][column] for line, column in cells], np.uint8))
    counts = misfits.sum(axis=1)
    # A poem is given no more licence, and no more art, than it needs.
    best = int((8 * counts + 4 * ~passage.plain + list(map(len, passage.rescues))).argmin())
    alike = (misfits == misfits[best]).all(axis=1)
    wanted = np.bitwise_or.reduce(passage.tones[alike], axis=0).tolist()
    wrong = [cells[index] for index in np.flatnonzero(misfits[best])]
    rescues = () if wrong else passage.rescues[best]
    return Match(passage, wrong, dict(zip(cells, wanted, strict=True)), rescues)


def _named(
    template: Template, poem: Scansion, found: Match, line: int, column: int
) -> tuple[int, FaultName, str]:
    """The column to point at, the fault's name, and why."""
    characters, tones = poem.lines[line], poem.tones[line]
    from_end = len(characters) - column
    if template.genre != "ci" and from_end in (3, 5) and _ends_as(tones, _LONE_LEVEL):
        why = say("{character} is a level tone left alone", character=characters[-4])
        return len(characters) - 4, "孤平", why
    if template.genre != "ci" and from_end == 3 and _ends_as(tones, _THREE_LEVELS):
        why = say("{characters} are three level tones", characters=characters[-3:])
        return column, "三平尾", why
    wanted = say("oblique (仄)") if tones[column] == LEVEL else say("level (平)")
    why = say("{character} should be {tone}", character=characters[column], tone=wanted)
    if template.genre == "couplet" and line >= template.stanzas[1]:
        facing = found.passage.lines[0]
        if poem.tones[facing][column] == tones[column] and from_end > 1:
            why += say(", to oppose {character}", character=poem.lines[facing][column])
    return column, "出律", why


def _excuse(poem: Scansion, line: int, columns: list[int]) -> str:
    return poem.excuse(
        {
            (line, column): [
                reading
                for reading in poem.unlikely(line, column)
                if reading.group.tone != poem.tones[line][column]
            ]
            for column in columns
        }
    )


def _ends_as(tones: list[int], pattern: tuple[int, ...]) -> bool:
    return len(tones) >= len(pattern) and all(map(int.__and__, tones[::-1], pattern[::-1]))
