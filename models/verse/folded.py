"""The residual network as it writes, with its look-ups folded into the input product."""

from collections.abc import Callable
from threading import Lock

import numpy as np

from inkwright.models.arrays import Floats, Ids, Tensors
from inkwright.models.verse.cues import BAGS, Cues
from inkwright.models.verse.network import Architecture
from inkwright.models.verse.residual import INPUT_GAIN, SHOWN, ResidualNetwork, bag_shares

_MOST_ROWS = 8_192  # With more than these, the table is emptied.


class FoldedNetwork(ResidualNetwork):
    """What a character adds to the stream, as a given cue, is worked out once and then looked up.

    That spares each step a large matrix, and the others then fit in the processor's cache.
    """

    def __init__(self, architecture: Architecture, weights: Tensors) -> None:
        super().__init__(architecture, weights)
        size, width = weights["embedding"].shape
        self._matrices = weights["cues"].reshape(SHOWN, width, width)
        self._offsets = np.arange(SHOWN) * size  # A key is a cue's offset plus a token.
        # Rows are handed out in order, so the table takes up only as much memory as it uses.
        self._folded = np.empty((SHOWN * size, width), np.float32)
        self._row_of, self._rows_used, self._lock = np.full(len(self._folded), -1), 0, Lock()

    @classmethod
    def is_multiplied(cls, architecture: Architecture, name: str) -> bool:
        return name != "cues" and super().is_multiplied(architecture, name)

    def _read(self, cues: Cues) -> tuple[Floats, Callable[[Floats, Tensors], None]]:
        singles = np.concatenate([cues.previous[..., None], cues.neighbours], axis=2)
        stream = self._looked_up(singles + self._offsets[:-BAGS]).sum(axis=2)
        stream += self.weights["place"][cues.facts].sum(axis=2)
        is_used = cues.in_bag.any(axis=(0, 1))  # (bag, size)
        shares = bag_shares(cues, stream.dtype)[:, :, is_used].swapaxes(0, 1)
        bagged = self._looked_up((cues.bags + self._offsets[-BAGS:, None])[:, is_used])
        stream += (shares @ bagged).swapaxes(0, 1)
        return INPUT_GAIN * stream.reshape(-1, stream.shape[2]), _refuse_gradients

    def _looked_up(self, keys: Ids) -> Floats:
        embedding = self.weights["embedding"]
        with self._lock:
            if self._rows_used > _MOST_ROWS:
                self._row_of[:], self._rows_used = -1, 0
            # One at a time, so that a row's rounding does not depend on what was written before.
            for key in set(keys[self._row_of[keys] < 0].tolist()):
                cue, token = divmod(key, len(embedding))
                self._folded[self._rows_used] = embedding[token] @ self._matrices[cue]
                self._row_of[key] = self._rows_used
                self._rows_used += 1
            rows: Floats = self._folded[self._row_of[keys]]
        return rows


def _refuse_gradients(d_stream: Floats, grads: Tensors) -> None:
    raise TypeError("A folded network cannot be trained.")
