"""Writing in the model's own shapes: it chooses the lengths of lines, and where to stop."""

from collections.abc import Sequence

import numpy as np

from inkwright.engines.poem.options import Phrase
from inkwright.engines.poem.script import to_model_script
from inkwright.engines.poem.writing.brief import Brief
from inkwright.engines.poem.writing.drafting import CANDIDATES, Drafting, Poem
from inkwright.engines.poem.writing.poet import Poet
from inkwright.models.arrays import Floats, Ids, Mask
from inkwright.models.verse.layout import FREE
from inkwright.models.verse.vocabulary import END, PUNCTUATION

_SHORTEST_LINE, _LONGEST_LINE = 2, 9
_FEWEST_LINES = 4
_SHORTEST_QUOTATION = 4  # A shorter line is an idiom, whoever used it first.
_LONG_ENOUGH = 120  # Characters beyond the user's own, after which a full stop ends the poem.
_FINALISTS = 5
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
        self._is_mark: Mask = np.array([symbol in PUNCTUATION for symbol in palette.symbols])
        self._is_stop: Mask = np.array([symbol in _STOPS for symbol in palette.symbols])
        self._is_end: Mask = palette.tokens == END
        self._lines = [[""] for _ in range(CANDIDATES)]
        self._finished: dict[int, tuple[float, str]] = {}
        self._vetoed = np.zeros_like(self._drafting.used)

    def options(self) -> tuple[Floats, Mask]:
        self._drafting.used[:, self._is_mark | self._is_end] = False
        allowed = np.stack([self._allowed(row) for row in range(CANDIDATES)])
        return self._drafting.steered_logits(may_double=True), allowed & ~self._vetoed

    def advance(self, choices: Ids) -> bool:
        drafting = self._drafting
        given = [self._given(row) for row in range(CANDIDATES)]
        symbols = [own or self._palette.symbols[c] for own, c in zip(given, choices, strict=True)]
        retry = False
        for row, symbol in enumerate(symbols):
            line = self._lines[row][-1] + symbol
            is_word = not given[row] and symbol not in PUNCTUATION + self._end
            if is_word and drafting.is_forbidden(line, len(line) >= _SHORTEST_QUOTATION):
                self._vetoed[row, choices[row]] = retry = True
        if retry:
            return False
        self._vetoed[:] = False

        drafting.write(symbols, np.array([not own for own in given]))
        for row, symbol in enumerate(symbols):
            if symbol == self._end:
                text, characters = drafting.texts[row][:-1], len("".join(self._lines[row]))
                self._finished.setdefault(row, (drafting.scores[row] / characters, text))
            elif symbol in PUNCTUATION:
                self._lines[row].append("")
            else:
                self._lines[row][-1] += symbol
        return len(self._finished) == CANDIDATES

    def result(self) -> Poem | None:
        """One of the better few: after a small corpus, the very best is always much the same."""
        finalists = sorted(self._finished, key=self._finished.__getitem__)[-_FINALISTS:]
        return Poem(self._finished[min(finalists)][1], self._phrases) if finalists else None

    def _given(self, row: int) -> str:
        """The user's character that comes next, if one does."""
        *done, line = self._lines[row]
        return self._heads.get(len(done), "")[len(line) :][:1]

    def _allowed(self, row: int) -> Mask:
        *done, line = self._lines[row]
        text = self._drafting.texts[row]
        is_word = ~self._is_mark & ~self._is_end
        is_long = len(text) >= self._long_enough
        if row in self._finished:
            return self._is_end
        if not line:
            may_end = len(done) >= self._fewest_lines and text[-1] in _STOPS
            return self._is_end if may_end and is_long else is_word | (self._is_end & may_end)
        marks = self._is_stop if is_long and self._is_stop.any() else self._is_mark
        if len(line) >= _LONGEST_LINE or len(done) < self._closed_lines:
            return marks
        return is_word | (marks & (len(line) >= _SHORTEST_LINE))
