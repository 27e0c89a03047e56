"""Filling a template by a stochastic beam search, with masks that keep every draft in meter."""

from collections.abc import Iterator

import numpy as np

from inkwright.engines.poem.prosody.template import Template
from inkwright.engines.poem.writing import scoring
from inkwright.engines.poem.writing.draft import OPEN, Draft
from inkwright.engines.poem.writing.masks import Masks
from inkwright.engines.poem.writing.page import Page, Step
from inkwright.engines.poem.writing.plans import Plan, make_plans
from inkwright.engines.poem.writing.poet import Poet
from inkwright.engines.poem.writing.screen import Screen
from inkwright.engines.poem.writing.spec import Poem, PoemSpec
from inkwright.models.arrays import Floats, Ids
from inkwright.models.verse.beam import Beam

_WIDE, _NARROW = 16, 8  # Drafts that are kept: of a quatrain or less, and of anything longer.
_QUATRAIN = 28  # Characters.
_DRAWS = 3  # Characters that each draft draws for a cell.
_MISREAD = 50.0  # The cost of making a user's character take a reading that breaks the meter.


class Search:
    """For the sampler: each draft draws a few characters for a cell, and the best of all go on."""

    def __init__(
        self,
        poet: Poet,
        spec: PoemSpec,
        template: Template,
        weights: scoring.Weights,
        luck: float,
        rng: np.random.Generator,
    ) -> None:
        """`luck` is the scale, in nats, of the noise that each character adds to a score."""
        self._poet, self._spec, self._template, self._weights = poet, spec, template, weights
        self._screen = Screen(poet, spec)
        # Free form is for writing as a corpus does, whatever a reader of regulated verse may like.
        self._critic = poet.critic if spec.template else None
        self._luck, self._rng = luck, rng
        self._width = _WIDE if sum(template.lengths) <= _QUATRAIN else _NARROW
        plans = make_plans(spec, template, poet.sounds(spec.book), self._width, rng)
        self._drafts, self._scores = list(map(Draft.of, plans)), np.zeros(len(plans))

        page = Page(template, poet.model, has_meter=spec.template is not None)
        self._steps = _steps_that_matter(page.steps, plans)
        self._positions = {step.cell: step.position for step in page.steps}
        self._masks = Masks(poet, spec, template, plans[0].given)
        pages = np.stack([page.tokens(plan.given) for plan in plans])
        given = np.zeros(pages.shape, bool)
        for step in self._steps:
            given[:, step.position] = [step.cell in plan.given for plan in plans]
        self._beam = Beam(poet.predictor, page.layout, pages, given, poet.theme(spec))

        self._bias = weights.association * scoring.associations(poet, spec.theme)
        self._bias[self._screen.barred] = -np.inf
        self._repeat = weights.repeat / (1 if spec.template else 2)
        self._used = np.zeros((len(plans), len(poet.choices)), bool)
        self._used[:, self._masks.reserved] = True
        self._is_first = True
        self._look_ahead()

    def options(self) -> Floats:
        logits = self._steered.repeat(_DRAWS, axis=0)
        # The sampler must choose something, though it will not be used.
        logits[logits.max(axis=1) == -np.inf, 0] = 0
        return logits

    def advance(self, choices: Ids) -> bool:
        survivors = list(self._survivors(choices))
        if not survivors:
            # All that was drawn has been struck out, so the same cell is drawn again.
            self._drafts = self._drafts if self._steered.max() > -np.inf else []
            return not self._drafts
        rows, drafts, scores = zip(*survivors, strict=True)
        self._keep(np.array(rows), list(drafts))
        self._scores = np.array(scores)
        step = self._steps.pop(0)
        if self._steps:
            self._look_ahead()
        elif self._critic:
            self._criticise(self._beam.predict(step.time + 1)[1])
        return not self._steps

    def result(self) -> Poem | None:
        if self._steps:
            return None
        best = self._drafts[int(self._scores.argmax())]
        marks = (line.mark for line in self._template.lines)
        return Poem("".join(map(str.__add__, best.lines, marks)), best.plan.phrases)

    def _look_ahead(self) -> None:
        """Predict the next cell, and draw that toward the theme and into the meter."""
        step = self._steps[0]
        log_chances, rows = self._beam.predict(step.time)
        self._log_chances = log_chances[rows]
        self._criticise(rows)
        repeats = self._used.copy()
        for row, draft in enumerate(self._drafts):
            repeats[row, self._masks.doubling(draft, step.cell)] = False
        steering = np.where(repeats, np.minimum(self._bias, -self._repeat), self._bias)
        self._steered = self._log_chances + steering
        plans = {draft.plan for draft in self._drafts}
        coinages = {plan: scoring.coinages(self._poet, plan, step.cell) for plan in plans}
        for draft, logits, is_repeat in zip(self._drafts, self._steered, repeats, strict=True):
            if draft[step.cell] == OPEN:
                logits -= self._weights.coinage * coinages[draft.plan]
                self._masks.apply(logits, draft, step.cell, is_repeat)
            else:
                logits[:] = -np.inf

    def _criticise(self, rows: Ids) -> None:
        """A character is judged a step late, by what the network makes of it once it is read."""
        if self._critic:
            merits = self._critic.merit(self._beam.features).sum(axis=0)
            self._scores += self._weights.critic * merits[rows]

    def _survivors(self, choices: Ids) -> Iterator[tuple[int, Draft, float]]:
        """The best new drafts, each with its parent's row and its score."""
        cell, drawn = self._steps[0].cell, {}
        for index, choice in enumerate(choices.tolist()):
            row = index // _DRAWS
            if (own := self._drafts[row][cell]) != OPEN:
                drawn[row, own] = self._poet.choice_of.get(own, -1)
            elif self._steered[row, choice] > -np.inf:
                drawn[row, self._poet.choices[choice]] = choice
        if not drawn:
            return
        rows, characters = np.array([row for row, _ in drawn]), "".join(c for _, c in drawn)
        picks = np.array(list(drawn.values()))
        scores = self._scores[rows] + self._merit(rows, picks, characters)
        scores += self._luck * self._rng.gumbel(size=len(scores))
        if self._is_first:  # Or every poem on a theme would take the one likeliest rhyme.
            scores, self._is_first = self._rng.random(len(scores)), False
        self._steered[rows, picks] = -np.inf
        seen = set()
        for index in np.argsort(-scores, kind="stable").tolist():
            draft, cost = self._extended(self._drafts[rows[index]], characters[index])
            if draft and (key := (draft.lines, draft.constraints.scheme)) not in seen:
                seen.add(key)
                yield rows[index], draft, scores[index] - cost
                if len(seen) == self._width:
                    return

    def _merit(self, rows: Ids, choices: Ids, characters: str) -> Floats:
        poet, weights, cell = self._poet, self._weights, self._steps[0].cell
        drafts = [self._drafts[row] for row in rows.tolist()]
        is_open = [draft[cell] == OPEN for draft in drafts]
        merit: Floats = np.where(
            is_open, self._steered[rows, choices], self._log_chances[rows, choices]
        )
        merit -= weights.stock_phrase * scoring.staleness(poet, drafts, cell, characters)
        merit -= weights.fragment * scoring.fragments(self._spec.told, drafts, cell, characters)
        likeness = scoring.parallelism(poet, self._template, drafts, cell, characters)
        return merit + weights.parallel * likeness

    def _extended(self, parent: Draft, character: str) -> tuple[Draft | None, float]:
        """The draft with its next cell filled, if that is allowed, and what it costs to allow."""
        step, spec = self._steps[0], self._spec
        number, draft = step.cell[0], parent
        if parent[step.cell] == OPEN:
            written = parent.written(self._masks.cells_with(parent, step.cell), character)
            if not written or self._screen.forbids(written.lines[number]):
                return None, 0
            draft = written
        if spec.template is None:
            return draft, 0
        reread, misfits = draft.reread(step.cell, spec.is_traditional)
        return reread, _MISREAD * misfits

    def _keep(self, rows: Ids, drafts: list[Draft]) -> None:
        cell, beam = self._steps[0].cell, self._beam
        beam.keep(rows)
        self._drafts, self._used = drafts, self._used[rows]
        for copy in self._masks.copies.get(cell, [cell]):
            characters = "".join(draft[copy] for draft in drafts)
            beam.pages[:, self._positions[copy]] = self._poet.model.vocabulary.encode(characters)
        for row, draft in enumerate(drafts):
            self._used[row, self._poet.twins(draft[cell])] = True


def _steps_that_matter(steps: list[Step], plans: list[Plan]) -> list[Step]:
    """From the first open cell to the end of the clause after the last, which judges the join."""
    opened = [n for n, step in enumerate(steps) if any(step.cell not in p.given for p in plans)]
    if not opened:
        return steps
    ends = [n for n, step in enumerate(steps) if step.ends_clause and n >= opened[-1]]
    return steps[opened[0] : ends[:2][-1] + 1]
