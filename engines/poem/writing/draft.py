"""One way of filling a template, so far as it has gone."""

from collections.abc import Sequence
from dataclasses import dataclass

from inkwright.engines.poem.prosody.book import simplified
from inkwright.engines.poem.prosody.template import Cell
from inkwright.engines.poem.script import as_read
from inkwright.engines.poem.writing.constraints import Constraints
from inkwright.engines.poem.writing.plans import Plan

OPEN = " "


@dataclass(frozen=True)
class Draft:
    plan: Plan
    lines: tuple[str, ...]  # With OPEN in each cell that is not yet written.
    constraints: Constraints

    @classmethod
    def of(cls, plan: Plan) -> "Draft":
        lines = (
            "".join(plan.given.get((number, column), OPEN) for column in range(length))
            for number, length in enumerate(plan.constraints.template.lengths)
        )
        return cls(plan, tuple(lines), plan.constraints)

    def __getitem__(self, cell: Cell) -> str:
        line, column = cell
        return self.lines[line][column] if 0 <= column < len(self.lines[line]) else OPEN

    def written(self, cells: Sequence[Cell], character: str) -> "Draft | None":
        """With a character in these cells, unless it breaks the meter there."""
        readings, lines = self.constraints.book.usual_readings(character), list(self.lines)
        for number, column in cells:
            lines[number] = lines[number][:column] + character + lines[number][column + 1 :]
        constraints = self.constraints.filled(cells, readings)
        return Draft(self.plan, tuple(lines), constraints) if constraints else None

    def reread(self, cell: Cell, is_traditional: bool) -> tuple["Draft | None", int]:
        """A character's neighbours settle its reading: the 重 of 万重 is level.

        This reads those around a cell that now have both. It returns the draft, unless that breaks
        it, and how many of the user's characters misfit.
        """
        (number, middle), constraints, misfits = cell, self.constraints, 0
        line, book = self.lines[number], constraints.book
        shown = as_read(line) if is_traditional else "".join(map(simplified, as_read(line)))
        for column in range(max(middle - 1, 0), min(middle + 2, len(line))):
            usual = book.usual_readings(line[column])
            is_plain = book.readings(shown[column], is_traditional) == usual and len(usual) == 1
            if is_plain or OPEN in line[max(column - 1, 0) : column + 2]:
                continue
            readings = book.read(shown, is_traditional)[column]
            meant = [reading for reading in usual if reading in readings] or readings
            if filled := constraints.filled([(number, column)], meant):
                constraints = filled
            elif (number, column) in self.plan.given:
                misfits += 1
            else:
                return None, misfits
        return Draft(self.plan, self.lines, constraints), misfits
