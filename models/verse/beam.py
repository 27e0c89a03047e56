"""Several drafts of one poem, written side by side a step at a time."""

from collections.abc import Iterable

import numpy as np

from inkwright.models.arrays import Floats, Ids, Mask
from inkwright.models.verse.cells import State
from inkwright.models.verse.cues import Theme, cues_for
from inkwright.models.verse.layout import Layout
from inkwright.models.verse.model import VerseModel
from inkwright.models.verse.network import OutputLayer
from inkwright.models.verse.panels import in_panels


class Predictor:
    """A model that is laid out `for_writing`, and predicts only some of its tokens."""

    def __init__(self, model: VerseModel, tokens: Ids) -> None:
        layer = model.network.output_layer(tokens)
        # A token that is left out is as likely as the last, which should be the rarest.
        self.columns = np.full(len(model.vocabulary), len(tokens) - 1)
        self.columns[tokens] = np.arange(len(tokens))
        self.network = model.network
        self.output_layer = OutputLayer(in_panels(layer.matrix), layer.bias)


class Beam:
    """The network reads nothing until a prediction is wanted, and then each distinct page once.

    So a draft that is dropped at the end of a line costs nothing more, and copies share their work.
    """

    def __init__(
        self, predictor: Predictor, layout: Layout, pages: Ids, given: Mask, theme: Theme
    ) -> None:
        self.layout, self.pages, self.given = layout, pages, given  # Pages are (drafts, cells).
        self._predictor, self._theme = predictor, theme
        self._steps_read = 0
        self.features: Floats = np.zeros((0, 0, 0))  # (steps, rows, width), as last read
        self._states: list[State] = []
        self._state_rows: Ids = np.zeros(len(pages), np.intp)

    def keep(self, drafts: Ids) -> None:
        """Go on with copies of these drafts, in place of all."""
        self.pages, self.given = self.pages[drafts], self.given[drafts]
        self._state_rows = self._state_rows[drafts]

    def predict(self, step: int) -> tuple[Floats, Ids]:
        """Log chances at a later `step` for each distinct draft, and each draft's row of them."""
        first_of: dict[bytes, int] = {}
        firsts = [
            first_of.setdefault(page.tobytes() + given.tobytes(), draft)
            for draft, (page, given) in enumerate(zip(self.pages, self.given, strict=True))
        ]
        distinct = np.array(list(first_of.values()))
        steps, rows = slice(self._steps_read, step + 1), self._state_rows[distinct]
        cues = cues_for(self.layout, self.pages[distinct], self.given[distinct], self._theme, steps)
        states = [tuple(part[rows] for part in state) for state in self._states]
        features, self._states, _ = self._predictor.network.forward(cues, states)
        self._steps_read, self._state_rows = step + 1, distinct.searchsorted(firsts)
        self.features = features.reshape(-1, len(distinct), features.shape[1])
        logits = self._predictor.output_layer.logits(self.features[-1])
        logits -= logits.max(axis=1, keepdims=True)
        logits -= np.log(np.exp(logits).sum(axis=1, keepdims=True))
        return logits, self._state_rows

    def log_likelihoods(self, steps: Iterable[int]) -> Floats:
        """Of what each page has at these steps."""
        total = np.zeros(len(self.pages))
        for step in steps:
            log_chances, rows = self.predict(step)
            tokens = self.pages[:, self.layout.positions[step]]
            total += log_chances[rows, self._predictor.columns[tokens]]
        return total
