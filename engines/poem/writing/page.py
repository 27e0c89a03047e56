"""A template as the network reads it: a run of clauses, each followed by its mark."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from inkwright.engines.poem.prosody.template import Cell, Template
from inkwright.models.arrays import Ids
from inkwright.models.verse.layout import Line, lay_out
from inkwright.models.verse.model import VerseModel

_LONGEST_CLAUSE, _PHRASE = 7, 4  # A longer clause of a couplet is read a phrase at a time.


class Step(NamedTuple):
    """The writing of one character."""

    time: int
    position: int  # On the network's page.
    cell: Cell
    ends_clause: bool


class _Clause(NamedTuple):
    cells: list[Cell]
    mark: str


class Page:
    def __init__(self, template: Template, model: VerseModel, has_meter: bool = True) -> None:
        clauses = list(_halves(template) if template.genre == "couplet" else _clauses(template))
        parallel = {number for pair in template.parallels for number in pair}
        from_end = model.network.reads_all_cues
        lines = (
            Line(len(cells), from_end, mark, cells[0][0] in parallel) for cells, mark in clauses
        )
        self.layout = lay_out(tuple(lines), is_told=from_end or has_meter)
        self._vocabulary = model.vocabulary
        self._slots: list[Cell | str] = []
        for cells, mark in clauses:
            self._slots += [*cells, mark]
        written = [
            (time, position, slot)
            for time, position in enumerate(self.layout.positions[:-1].tolist())
            if isinstance(slot := self._slots[position], tuple)
        ]
        times = {time for time, _, _ in written}
        self.steps = [
            Step(time, position, cell, time + 1 not in times) for time, position, cell in written
        ]

    def tokens(self, characters: Mapping[Cell, str]) -> Ids:
        slots = (characters.get(s, " ") if isinstance(s, tuple) else s for s in self._slots)
        return self._vocabulary.page("".join(slots))


def _clauses(template: Template) -> Iterator[_Clause]:
    for number, line in enumerate(template.lines):
        for start, end in pairwise((0, *line.stops, line.length)):
            mark = line.mark if end == line.length else "、"
            yield _Clause([(number, column) for column in range(start, end)], mark)


def _halves(template: Template) -> Iterator[_Clause]:
    """Each clause of a couplet comes straight after the one that it answers."""
    for pair in template.parallels:
        length = template.lines[pair[0]].length
        cuts = range(_PHRASE, length - _LONGEST_CLAUSE + _PHRASE, _PHRASE)
        for start, end in pairwise((0, *cuts, length)):
            for number, mark in zip(pair, "，。", strict=True):
                yield _Clause([(number, column) for column in range(start, end)], mark)
