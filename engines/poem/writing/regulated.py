"""Writing regulated verse: masks keep each candidate in meter, and the best go on at each line."""

from collections.abc import Sequence

import numpy as np

from inkwright.engines.poem.prosody.meter import Form, couplet_patterns
from inkwright.engines.poem.script import to_model_script
from inkwright.engines.poem.writing import taste
from inkwright.engines.poem.writing.brief import Brief
from inkwright.engines.poem.writing.drafting import CANDIDATES, Drafting, Poem
from inkwright.engines.poem.writing.plans import Plan, make_plans
from inkwright.engines.poem.writing.poet import Poet
from inkwright.models.arrays import Floats, Ids, Mask
from inkwright.models.errors import InkwrightError
from inkwright.models.verse.layout import SHAPES

_SURVIVORS = 4  # Of the candidates, at the end of each line.
_OPEN = " "  # A cell that the user has not filled.


class RegulatedDraft:
    def __init__(
        self, poet: Poet, brief: Brief, form: Form, blocked: Sequence[str], rng: np.random.Generator
    ) -> None:
        rhymable = poet.rhymable(form.lines // 2 + 1)
        self._plans = make_plans(brief, form, rhymable, CANDIDATES, rng)
        if not any(plan.rhymes & rhymable for plan in self._plans):
            raise InkwrightError("This model knows too few rhymes for that: use form free.")
        self._poet, self._form = poet, form
        self._drafting = Drafting(poet, poet.palette, brief, SHAPES[form], blocked)
        self._patterns = couplet_patterns(form.length).tones.astype(np.uint8)
        self._given = np.array([_cells(plan, form) for plan in self._plans])  # (candidates, cells)
        self._alive = np.stack([plan.patterns for plan in self._plans])
        self._rhymes = np.array([plan.rhymes for plan in self._plans], np.uint32)
        self._cell = 0
        self._vetoed: list[tuple[int, int]] = []

    def options(self) -> Floats:
        drafting, (line, column) = self._drafting, divmod(self._cell, self._form.length)
        logits = drafting.steered_logits(may_double=not self._form.pauses_before(column))
        open_tones = np.bitwise_or.reduce(self._alive[:, line // 2] * self._tones_here(), axis=1)
        logits += self._poet.tone_bars[open_tones]
        if (rhyming := self._rhyming()).any():
            # No character may rhyme twice, and one that is used anywhere makes a poor rhyme.
            is_new = ~drafting.used
            is_new[list(drafting.doubling), list(drafting.doubling.values())] = True
            rhymes = is_new & (self._poet.rhymes & self._rhymes[:, None] != 0)
            logits[rhyming[:, None] & ~rhymes] = -np.inf
            if line > 1:  # The rhyme is settled and few words fit, so chance has little to add.
                logits *= 2
        for cell in self._vetoed:
            logits[cell] = -np.inf
        is_open = self._given[:, self._cell] == _OPEN
        has_none = logits.max(axis=1) == -np.inf
        drafting.scores[has_none & is_open] = -np.inf
        logits[has_none, 0] = 0  # The sampler must choose something, though it will not be used.
        return logits

    def advance(self, choices: Ids) -> bool:
        drafting, length = self._drafting, self._form.length
        line, column = divmod(self._cell, length)
        is_last = column == length - 1
        chosen = self._given[:, self._cell] == _OPEN
        characters = [
            self._poet.palette.symbols[choice] if given == _OPEN else given
            for choice, given in zip(
                choices.tolist(), self._given[:, self._cell].tolist(), strict=True
            )
        ]
        forbidden = (self._given[:, line * length : self._cell + 1] == _OPEN).any(axis=1) & [
            drafting.is_forbidden(text[len(text) - column :] + character, is_last)
            for text, character in zip(drafting.texts, characters, strict=True)
        ]
        if (retry := forbidden & chosen & (drafting.scores > -np.inf)).any():
            self._vetoed += [(row, choices[row]) for row in np.flatnonzero(retry).tolist()]
            return False
        drafting.scores[forbidden] = -np.inf
        self._vetoed = []

        fits = self._tones_here() & self._poet.tones[choices, None] != 0
        self._alive[chosen, line // 2] &= fits[chosen]
        narrowing = chosen & self._rhyming()
        self._rhymes[narrowing] &= self._poet.rhymes[choices[narrowing]]
        drafting.write(characters, chosen, then="，。"[line % 2] if is_last else "")
        self._cell += 1
        if is_last:
            drafting.scores += taste.line_merit(self._poet, drafting.texts, self._form)
            if (self._given[:, self._cell :] == _OPEN).any():
                self._keep_the_best()
        return self._cell == self._form.lines * length

    def result(self) -> Poem | None:
        best = int(self._drafting.scores.argmax())
        if self._cell < self._given.shape[1] or self._drafting.scores[best] == -np.inf:
            return None
        return Poem(self._drafting.texts[best], self._plans[best].phrases)

    def _tones_here(self) -> Ids:
        return self._patterns[:, self._cell % (2 * self._form.length)]

    def _rhyming(self) -> Mask:
        """Which candidates are at a rhyme."""
        line, column = divmod(self._cell, self._form.length)
        is_last = column == self._form.length - 1
        if is_last and line == 0:
            return np.array([plan.scheme.rhymed_opening for plan in self._plans])
        return np.full(CANDIDATES, is_last and line % 2 == 1)

    def _keep_the_best(self) -> None:
        scores, texts = self._drafting.scores, self._drafting.texts
        ranked = {texts[index]: index for index in scores.argsort(kind="stable")}.values()
        survivors = sorted(ranked, key=lambda index: -scores[index])[:_SURVIVORS]
        kept = np.resize(survivors, CANDIDATES)
        self._drafting.keep(kept)
        self._plans = [self._plans[index] for index in kept]
        self._given, self._alive = self._given[kept], self._alive[kept]
        self._rhymes = self._rhymes[kept]


def _cells(plan: Plan, form: Form) -> list[str]:
    cells = [_OPEN] * (form.lines * form.length)
    for phrase in plan.phrases:
        start = phrase.line * form.length + phrase.column
        cells[start : start + len(phrase.typed)] = to_model_script(phrase.typed)
    return cells
