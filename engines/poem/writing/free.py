"""Free form: the model improvises a poem, and the shape of that becomes the template."""

import numpy as np

from inkwright.engines.poem.prosody.template import Line, Scheme, Template
from inkwright.engines.poem.script import to_model_script
from inkwright.engines.poem.writing.poet import Poet
from inkwright.engines.poem.writing.spec import PoemSpec
from inkwright.models.arrays import Floats, Ids
from inkwright.models.verse import layout
from inkwright.models.verse.beam import Beam
from inkwright.models.verse.layout import STOPS, marked_lines
from inkwright.models.verse.vocabulary import END, PUNCTUATION

_SHORTEST_LINE, _LONGEST_LINE = 2, 9
_FEWEST_LINES = 4
_LONG_ENOUGH = 120  # Characters beyond the user's own, after which a full stop ends the poem.


class Improvisation:
    """A `Draft` for the sampler. The user's words head its lines, so that they have room."""

    def __init__(self, poet: Poet, spec: PoemSpec) -> None:
        heads = {phrase.line: phrase.typed for phrase in spec.placed}
        heads |= dict(enumerate(spec.keywords, max(heads, default=-1) + 1))
        self._heads = {number: to_model_script(head) for number, head in heads.items()}
        self._closed_lines = len(spec.placed) - 1 if spec.is_opening else 0
        self._fewest_lines = max(_FEWEST_LINES, len(heads) + spec.is_opening)
        self._long_enough = _LONG_ENOUGH + sum(map(len, heads.values()))
        self._poet, self._end = poet, poet.model.vocabulary.symbols[END]
        self._marks = "".join(mark for mark in PUNCTUATION if mark in poet.choice_of)
        self._stops = "".join(mark for mark in self._marks if mark in STOPS) or self._marks
        self._lines: list[tuple[str, str]] = []
        self._line = self._heads.get(0, "")
        self._beam = Beam(poet.predictor, *self._so_far(), poet.theme(spec))

    def options(self) -> Floats:
        beam = self._beam
        beam.layout, beam.pages, beam.given = self._so_far()
        logits, _ = beam.predict(beam.pages.shape[1] - 3)  # Before that mark and the end.
        allows_words, signs = self._allowed()
        allowed = [self._poet.choice_of[sign] for sign in signs]
        kept = logits[:, allowed]
        every_sign = [self._poet.choice_of[sign] for sign in self._marks + self._end]
        logits[:, every_sign if allows_words else slice(None)] = -np.inf
        logits[:, allowed] = kept
        return logits

    def advance(self, choices: Ids) -> bool:
        symbol = self._poet.choices[choices[0]]
        if symbol in self._marks:
            self._lines.append((self._line, symbol))
            self._line = self._heads.get(len(self._lines), "")
        else:
            self._line += symbol
        return symbol == self._end

    def template(self) -> Template:
        lines = tuple(Line(len(line), mark) for line, mark in self._lines)
        return Template("", "", "shi", lines, (Scheme("", (), (None,) * len(lines)),))

    def _so_far(self) -> tuple[layout.Layout, Ids, np.ndarray]:
        """As a page on which the next cell is an open one, ending the poem's last line."""
        text = "".join(line + mark for line, mark in self._lines) + self._line + " 。"
        lines = tuple(layout.Line(len(line)) for line, _ in marked_lines(text))
        pages = self._poet.model.vocabulary.page(text)[None]
        return layout.lay_out(lines, is_told=False), pages, np.zeros(pages.shape, bool)

    def _allowed(self) -> tuple[bool, str]:
        """Whether a character may come next, and which marks may."""
        lines = self._lines
        is_long = sum(len(line) + 1 for line, _ in lines) >= self._long_enough
        if not self._line:
            may_end = len(lines) >= self._fewest_lines and lines[-1][1] in self._stops
            return not (may_end and is_long), self._end * may_end
        marks = self._stops if is_long else self._marks
        if len(self._line) >= _LONGEST_LINE or len(lines) < self._closed_lines:
            return False, marks
        return True, marks if len(self._line) >= _SHORTEST_LINE else ""
