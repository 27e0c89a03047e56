"""Several poems being written side by side, a character at a time."""

import numpy as np

from inkwright.models.arrays import Ids
from inkwright.models.verse.cells import State
from inkwright.models.verse.layout import lay_out
from inkwright.models.verse.model import VerseModel
from inkwright.models.verse.vocabulary import START


class Sheet:
    def __init__(self, model: VerseModel, shape: int, count: int) -> None:
        self._model = model
        self._shapes = np.full(count, shape)
        self._states: list[State] | None = None
        self.tokens: Ids = np.empty((0, count), np.intp)  # (time, count)
        self.write(np.full(count, START))

    def write(self, *rows: Ids) -> None:
        """Add one or more tokens to each poem, and update `features` to predict the next."""
        self.tokens = np.vstack([self.tokens, *rows])
        cues = lay_out(self.tokens, self._shapes, self._model.vocabulary.breaks)
        run = self._model.network.forward(cues.last(len(rows)), self._states)
        self._states, self.features = run.states, run.features[-len(self._shapes) :]

    def keep(self, poems: Ids) -> None:
        """Go on with copies of these poems, in place of all."""
        self.tokens, self.features = self.tokens[:, poems], self.features[poems]
        self._states = [tuple(part[poems] for part in state) for state in self._states or []]
