"""Several poems being written side by side, a character at a time."""

import numpy as np

from inkwright.models.arrays import Floats, Ids
from inkwright.models.verse.cells import State
from inkwright.models.verse.layout import lay_out
from inkwright.models.verse.model import VerseModel
from inkwright.models.verse.network import OutputLayer
from inkwright.models.verse.panels import in_panels
from inkwright.models.verse.vocabulary import START


class Pen:
    """A model, laid out for writing with some of its tokens."""

    def __init__(self, model: VerseModel, tokens: Ids) -> None:
        self.breaks, layer = model.vocabulary.breaks, model.network.output_layer(tokens)
        self.network = model.network_in_panels
        self.output_layer = OutputLayer(in_panels(layer.matrix), layer.bias)


class Sheet:
    """The network reads nothing until a prediction is wanted, and then each distinct text once.

    So a poem that is dropped at the end of a line costs nothing more, and copies share their work.
    """

    def __init__(self, pen: Pen, shape: int, count: int) -> None:
        self._pen, self._shape = pen, shape
        self._tokens: Ids = np.full((1, count), START)  # (time, count)
        self._read = 0
        self._states: list[State] = []
        self._state_rows: Ids = np.zeros(count, np.intp)

    def write(self, *rows: Ids) -> None:
        """Add one or more tokens to each poem."""
        self._tokens = np.vstack([self._tokens, *rows])

    def keep(self, poems: Ids) -> None:
        """Go on with copies of these poems, in place of all."""
        self._tokens, self._state_rows = self._tokens[:, poems], self._state_rows[poems]

    def predict(self) -> tuple[Floats, Ids]:
        """Logits for the next token of each distinct poem, and each poem's row of them."""
        first_of: dict[bytes, int] = {}
        firsts = [first_of.setdefault(poem.tobytes(), n) for n, poem in enumerate(self._tokens.T)]
        distinct = np.array(list(first_of.values()))
        shapes, rows = np.full(len(distinct), self._shape), self._state_rows[distinct]
        cues = lay_out(self._tokens[:, distinct], shapes, self._pen.breaks)
        states = [tuple(part[rows] for part in state) for state in self._states]
        run = self._pen.network.forward(cues.last(len(self._tokens) - self._read), states)
        self._read, self._states = len(self._tokens), run.states
        self._state_rows = distinct.searchsorted(firsts)
        return self._pen.output_layer.logits(run.features[-len(distinct) :]), self._state_rows
