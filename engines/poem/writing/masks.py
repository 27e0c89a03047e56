"""Which characters a draft may put in a cell: by tone, by rhyme, and by what it has used."""

from collections import defaultdict

import numpy as np

from inkwright.engines.poem.prosody.template import Cell, Template
from inkwright.engines.poem.script import to_model_script
from inkwright.engines.poem.writing.draft import OPEN, Draft
from inkwright.engines.poem.writing.poet import ANY_SOUND, Poet
from inkwright.engines.poem.writing.spec import PoemSpec
from inkwright.models.arrays import Floats, Mask


class Masks:
    def __init__(
        self, poet: Poet, spec: PoemSpec, template: Template, given: dict[Cell, str]
    ) -> None:
        self._poet, self._template, self._sounds = poet, template, poet.sounds(spec.book)
        self._has_meter, self._discarded = bool(spec.template), to_model_script(spec.discarded)
        self.copies = _copies(template, given)
        # The user's characters count as used from the start, so that they are not echoed.
        self.reserved = poet.twins(self._discarded + "".join(given.values()))

    def cells_with(self, draft: Draft, cell: Cell) -> list[Cell]:
        """A cell and those that repeat it, unless no one tone could suit them all."""
        cells = [other for other in self.copies.get(cell, []) if draft[other] == OPEN]
        return cells if cells and draft.constraints.open_tones(cells) else [cell]

    def doubling(self, draft: Draft, cell: Cell) -> list[int]:
        """Doubling a character (叠字) is an ornament, if poets do and this is its only use."""
        line, column = cell
        return [
            self._poet.choice_of[beside]
            for other in (column - 1, column + 1)
            if (beside := draft[line, other]) in self._poet.doubles
            and max(column, other) not in self._template.lines[line].pauses
            and "".join([*draft.lines, self._discarded]).count(beside) == 1
        ]

    def apply(self, logits: Floats, draft: Draft, cell: Cell, is_repeat: Mask) -> None:
        """Put minus infinity wherever a choice would break the form."""
        constraints, cells = draft.constraints, self.cells_with(draft, cell)
        tones = constraints.open_tones(cells) if self._has_meter else ANY_SOUND
        logits += self._sounds.tone_bars[tones]
        rhymes = list(filter(None, map(constraints.rhyme_at, cells)))
        for rhyme in rhymes:
            families = np.uint64(constraints.open_families(rhyme))
            logits[self._sounds.rhymes[rhyme.tone] & families == 0] = -np.inf
        # No character may rhyme twice, nor stand in both halves of a couplet.
        if rhymes or self._template.genre == "couplet":
            logits[is_repeat] = -np.inf


def _copies(template: Template, given: dict[Cell, str]) -> dict[Cell, list[Cell]]:
    """For each cell that shares its character with others, all the open ones that do.

    A tune has its refrains (叠), and a couplet repeats a character where its upper half did.
    """
    groups: defaultdict[object, list[Cell]] = defaultdict(list)
    for copy, source in template.repeats.items():
        while source in template.repeats:
            source = template.repeats[source]
        groups[source] += [copy] if groups[source] else [source, copy]
    for upper, lower in template.parallels if template.genre == "couplet" else ():
        for column in range(template.lines[upper].length):
            if (upper, column) in given:
                groups[given[upper, column]].append((lower, column))
    opened = ([cell for cell in cells if cell not in given] for cells in groups.values())
    return {cell: cells for cells in opened for cell in cells}
