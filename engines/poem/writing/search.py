"""Filling a template: masks keep each draft in meter, and the best go on after each clause."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from inkwright.engines.poem.prosody.template import Cell, Template
from inkwright.engines.poem.script import to_model_script, to_script
from inkwright.engines.poem.writing import scoring
from inkwright.engines.poem.writing.constraints import Constraints
from inkwright.engines.poem.writing.page import Page, Step
from inkwright.engines.poem.writing.plans import Plan, make_plans
from inkwright.engines.poem.writing.poet import ANY_SOUND, Poet
from inkwright.engines.poem.writing.screen import Screen
from inkwright.engines.poem.writing.spec import Poem, PoemSpec
from inkwright.models.arrays import Floats, Ids
from inkwright.models.verse.beam import Beam

DRAFTS, SURVIVORS = 16, 4
_MISREAD = 50.0  # The cost of making a user's character take a reading that breaks the meter.


@dataclass
class _Draft:
    plan: Plan
    characters: dict[Cell, str]
    constraints: Constraints


class Search:
    """A `Draft` for the sampler."""

    def __init__(
        self,
        poet: Poet,
        spec: PoemSpec,
        template: Template,
        weights: scoring.Weights,
        rng: np.random.Generator,
    ) -> None:
        self._poet, self._spec, self._template, self._weights = poet, spec, template, weights
        self._sounds, self._screen = poet.sounds(spec.book), Screen(poet, spec)
        plans = make_plans(spec, template, self._sounds, DRAFTS, rng)
        self._drafts = [_Draft(plan, dict(plan.given), plan.constraints) for plan in plans]
        self._scores = np.zeros(DRAFTS)

        page = Page(template, poet.model, has_meter=spec.template is not None)
        self._steps = _steps_that_matter(page.steps, plans)
        self._positions = {step.cell: step.position for step in page.steps}
        self._copies = _copies(template, plans[0].given)
        pages = np.stack([page.tokens(plan.given) for plan in plans])
        given = np.zeros(pages.shape, bool)
        for step in self._steps:
            given[:, step.position] = [step.cell in plan.given for plan in plans]
        self._beam = Beam(poet.predictor, page.layout, pages, given, poet.theme(spec))

        self._bias = weights.association * scoring.associations(poet, spec.theme)
        self._bias[self._screen.barred] = -np.inf
        self._repeat = weights.repeat / (1 if spec.template else 2)
        # The user's characters count as used from the start, so that they are not echoed.
        self._reserved = to_model_script(spec.discarded)
        self._used = np.zeros((DRAFTS, len(poet.choices)), bool)
        self._used[:, poet.twins(self._reserved + "".join(plans[0].given.values()))] = True
        self._vetoed: list[tuple[int, int]] = []
        self._look_ahead()

    def options(self) -> Floats:
        logits = self._steered.copy()
        for row, choice in self._vetoed:
            logits[row, choice] = -np.inf
        has_none = logits.max(axis=1) == -np.inf
        self._scores[has_none & self._is_open] = -np.inf
        logits[has_none, 0] = 0  # The sampler must choose something, though it will not be used.
        return logits

    def advance(self, choices: Ids) -> bool:
        poet, step = self._poet, self._steps[0]
        rows = np.flatnonzero(self._is_open).tolist()
        for row in rows:
            self._drafts[row].characters[step.cell] = poet.choices[choices[row]]
        vetoes = [
            (row, int(choices[row]))
            for row in rows
            if self._scores[row] > -np.inf and self._is_forbidden(self._drafts[row], step.cell[0])
        ]
        self._vetoed = self._vetoed + vetoes if vetoes else []
        if vetoes:
            return False

        self._score(choices)
        for row in rows:
            self._write(row, int(choices[row]))
        if step.ends_line:
            self._finish_line(step.cell[0])
        del self._steps[0]
        if not self._steps or self._scores.max() == -np.inf:
            return True
        if step.ends_clause:
            self._keep_the_best()
        self._look_ahead()
        return False

    def result(self) -> Poem | None:
        if self._steps or self._scores.max() == -np.inf:
            return None
        best = self._drafts[int(self._scores.argmax())]
        lines = enumerate(self._template.lines)
        text = "".join(self._line(best, number) + line.mark for number, line in lines)
        return Poem(text, best.plan.phrases)

    def _look_ahead(self) -> None:
        """Predict the next cell, and draw that toward the theme and into the meter."""
        step = self._steps[0]
        log_chances, rows = self._beam.predict(step.time)
        self._log_chances = log_chances[rows]
        self._is_open = np.array([step.cell not in draft.characters for draft in self._drafts])
        self._stale = self._used.copy()
        for row, draft in enumerate(self._drafts):
            self._stale[row, self._doubling(draft, step.cell)] = False
        self._steering = np.where(self._stale, np.minimum(self._bias, -self._repeat), self._bias)
        self._steered = self._log_chances + self._steering
        for row in np.flatnonzero(self._is_open).tolist():
            self._keep_to_the_meter(row)

    def _doubling(self, draft: _Draft, cell: Cell) -> list[int]:
        """Doubling a character (叠字) is an ornament, if poets do and this is its only use."""
        line, column = cell
        return [
            self._poet.choice_of[beside]
            for other in (column - 1, column + 1)
            if (beside := draft.characters.get((line, other), "")) in self._poet.doubles
            and max(column, other) not in self._template.lines[line].pauses
            and [*draft.characters.values(), *self._reserved].count(beside) == 1
            and (self._template.genre != "couplet" or line < self._template.stanzas[1])
        ]

    def _cells_now(self, draft: _Draft) -> list[Cell]:
        """The next cell and those that repeat it, unless no one tone could suit them all."""
        cell = self._steps[0].cell
        cells = self._copies.get(cell, [cell])
        return cells if len(cells) > 1 and draft.constraints.open_tones(cells) else [cell]

    def _keep_to_the_meter(self, row: int) -> None:
        logits, constraints = self._steered[row], self._drafts[row].constraints
        cells = self._cells_now(self._drafts[row])
        tones = constraints.open_tones(cells) if self._spec.template else ANY_SOUND
        logits += self._sounds.tone_bars[tones]
        rhymes = list(filter(None, map(constraints.rhyme_at, cells)))
        for rhyme in rhymes:
            families = np.uint64(constraints.open_families(rhyme))
            logits[self._sounds.rhymes[rhyme.tone] & families == 0] = -np.inf
        # No character may rhyme twice, nor stand in both halves of a couplet.
        if rhymes or self._template.genre == "couplet":
            logits[self._stale[row]] = -np.inf

    def _score(self, choices: Ids) -> None:
        poet, weights, cell = self._poet, self._weights, self._steps[0].cell
        for row, draft in enumerate(self._drafts):
            choice = poet.choice_of.get(draft.characters[cell])
            if choice is None:
                continue
            fluency = self._log_chances[row, choice] - weights.plainness * poet.log_shares[choice]
            if self._is_open[row]:
                self._scores[row] += fluency + self._steering[row, choice]
            else:
                self._scores[row] += weights.join * fluency

    def _write(self, row: int, choice: int) -> None:
        draft, character = self._drafts[row], self._poet.choices[choice]
        cells = self._cells_now(draft)
        draft.characters |= dict.fromkeys(cells, character)
        self._beam.pages[row, [self._positions[cell] for cell in cells]] = self._poet.tokens[choice]
        self._used[row, self._poet.twins(character)] = True
        if filled := draft.constraints.filled(cells, self._spec.book.usual_readings(character)):
            draft.constraints = filled
        else:
            self._scores[row] = -np.inf

    def _finish_line(self, number: int) -> None:
        lines = [self._line(draft, number) for draft in self._drafts]
        self._scores -= self._weights.stock_phrase * scoring.staleness(self._poet, lines)
        uppers = [upper for upper, lower in self._template.parallels if lower == number]
        for row in np.flatnonzero(self._scores > -np.inf).tolist():
            draft, line = self._drafts[row], lines[row]
            self._scores[row] -= self._reread(draft, number, line)
            for upper in (self._line(draft, upper) for upper in uppers):
                if len(upper) == len(line):
                    likeness = scoring.parallelism(self._poet, upper, line)
                    self._scores[row] += self._weights.parallel * likeness

    def _reread(self, draft: _Draft, number: int, line: str) -> float:
        """The words of a line settle its readings (万重 is level). Returns what that costs."""
        book, cost = self._spec.book, 0.0
        cells = [(number, column) for column in range(len(line))]
        if self._spec.template is None or all(cell in draft.plan.given for cell in cells):
            return cost
        shown = line if self._spec.is_traditional else to_script(line, "simplified")
        read = book.read(shown, self._spec.is_traditional)
        for cell, character, readings in zip(cells, line, read, strict=True):
            usual = [reading for reading in book.usual_readings(character) if reading in readings]
            if filled := draft.constraints.filled([cell], usual or readings):
                draft.constraints = filled
            else:
                cost += _MISREAD if cell in draft.plan.given else np.inf
        return cost

    def _is_forbidden(self, draft: _Draft, number: int) -> bool:
        line = self._line(draft, number)
        return self._screen.forbids(line)

    def _line(self, draft: _Draft, number: int) -> str:
        """With a space in each cell that is still open."""
        columns = range(self._template.lines[number].length)
        return "".join([draft.characters.get((number, column), " ") for column in columns])

    def _keep_the_best(self) -> None:
        scores, pages = self._scores, self._beam.pages
        ranked = {pages[row].tobytes(): row for row in scores.argsort(kind="stable").tolist()}
        living = (row for row in ranked.values() if scores[row] > -np.inf)
        survivors = sorted(living, key=lambda row: -scores[row])
        # With nothing written yet, every plan deserves its chance.
        if not any(draft.characters != draft.plan.given for draft in self._drafts):
            return
        kept = np.resize(survivors[:SURVIVORS], DRAFTS)
        self._beam.keep(kept)
        self._scores, self._used = scores[kept], self._used[kept]
        drafts = (self._drafts[row] for row in kept)
        self._drafts = [_Draft(d.plan, dict(d.characters), d.constraints) for d in drafts]


def _steps_that_matter(steps: list[Step], plans: list[Plan]) -> list[Step]:
    """From the first open cell to the end of the clause after the last, which judges the join."""
    opened = [n for n, step in enumerate(steps) if any(step.cell not in p.given for p in plans)]
    if not opened:
        return steps
    ends = [n for n, step in enumerate(steps) if step.ends_clause and n >= opened[-1]]
    return steps[opened[0] : ends[:2][-1] + 1]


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
