"""Writing in the model's own shapes: it chooses the lengths of lines, and where to stop."""

from collections.abc import Sequence

import numpy as np

from inkwright.engines.poem.options import Phrase
from inkwright.engines.poem.script import to_model_script
from inkwright.engines.poem.writing.brief import Brief
from inkwright.engines.poem.writing.drafting import CANDIDATES, Drafting, Poem
from inkwright.engines.poem.writing.poet import Poet
from inkwright.models.arrays import Floats, Ids
from inkwright.models.verse.layout import FREE
from inkwright.models.verse.vocabulary import END, PUNCTUATION

_SHORTEST_LINE, _LONGEST_LINE = 2, 9
_FEWEST_LINES = 4
_SHORTEST_QUOTATION = 4  # A shorter line is an idiom, whoever used it first.
_LONG_ENOUGH = 120  # Characters beyond the user's own, after which a full stop ends the poem.
_STOPS = "。？！"


class FreeDraft:
    def __init__(self, poet: Poet, brief: Brief, blocked: Sequence[str]) -> None:
        keywords = [Phrase(word, line) for line, word in enumerate(brief.keywords)]
        self._phrases = [*brief.placed, *keywords]
        self._heads = {phrase.line: to_model_script(phrase.typed) for phrase in self._phrases}
        self._closed_lines = len(brief.placed) - 1 if brief.is_opening else 0
        self._fewest_lines = max(_FEWEST_LINES, len(self._heads) + brief.is_opening)
        self._long_enough = _LONG_ENOUGH + sum(map(len, self._heads.values()))
        self._palette = palette = poet.free_palette
        self._drafting = Drafting(poet, palette, brief, FREE, blocked)
        self._end = poet.model.vocabulary.symbols[END]
        self._marks = [palette.choice_of[mark] for mark in PUNCTUATION if mark in palette.choice_of]
        self._stops = [choice for choice in self._marks if palette.symbols[choice] in _STOPS]
        self._lines = [[""] for _ in range(CANDIDATES)]  # Of the candidates not yet finished.
        self._finished: list[tuple[float, str]] = []
        self._vetoed: list[tuple[int, int]] = []

    def options(self) -> Floats:
        logits = self._drafting.steered_logits(may_double=True)
        signs = [*self._marks, self._palette.choice_of[self._end]]
        for row, own in enumerate(logits):
            allows_words, allowed_signs = self._allowed(row)
            kept = own[allowed_signs]
            own[signs if allows_words else slice(None)] = -np.inf
            own[allowed_signs] = kept
        for cell in self._vetoed:
            logits[cell] = -np.inf
        return logits

    def advance(self, choices: Ids) -> bool:
        drafting = self._drafting
        given = [self._given(lines) for lines in self._lines]
        symbols = [own or self._palette.symbols[c] for own, c in zip(given, choices, strict=True)]
        vetoes = [
            (row, int(choices[row]))
            for row, symbol in enumerate(symbols)
            if not given[row]
            and symbol not in PUNCTUATION + self._end
            and drafting.is_forbidden(
                line := self._lines[row][-1] + symbol, len(line) >= _SHORTEST_QUOTATION
            )
        ]
        self._vetoed = self._vetoed + vetoes if vetoes else []
        if vetoes:
            return False

        drafting.write(symbols, np.array([not own for own in given]))
        for row, (symbol, lines) in enumerate(zip(symbols, self._lines, strict=True)):
            if symbol == self._end:
                merit = drafting.scores[row] / len("".join(lines))
                self._finished.append((merit, drafting.texts[row][:-1]))
            elif symbol in PUNCTUATION:
                lines.append("")
            else:
                lines[-1] += symbol
        if self._end in symbols:
            unfinished = np.flatnonzero([symbol != self._end for symbol in symbols])
            self._lines = [self._lines[row] for row in unfinished]
            drafting.keep(unfinished)
        return not self._lines

    def result(self) -> Poem | None:
        """The best of those of a usual length: by merit alone, a fragment would often win."""
        by_length = sorted(self._finished, key=lambda finished: len(finished[1]))
        usual = by_length[len(by_length) // 3 : len(by_length) - len(by_length) // 6]
        return Poem(max(usual)[1], self._phrases) if usual else None

    def _given(self, lines: list[str]) -> str:
        """The user's character that comes next, if one does."""
        return self._heads.get(len(lines) - 1, "")[len(lines[-1]) :][:1]

    def _allowed(self, row: int) -> tuple[bool, list[int]]:
        """Whether a character may come next, and which marks may."""
        *done, line = self._lines[row]
        text = self._drafting.texts[row]
        is_long = len(text) >= self._long_enough
        if not line:
            may_end = len(done) >= self._fewest_lines and text[-1] in _STOPS
            return not (may_end and is_long), [self._palette.choice_of[self._end]] * may_end
        marks = self._stops if is_long and self._stops else self._marks
        if len(line) >= _LONGEST_LINE or len(done) < self._closed_lines:
            return False, marks
        return True, marks if len(line) >= _SHORTEST_LINE else []
