"""A cell unrolled over time, and backpropagation through that time."""

from dataclasses import dataclass

import numpy as np

from inkwright.models.arrays import Floats
from inkwright.models.verse.cells import Cell, Memo, State


@dataclass(frozen=True)
class Recurrence:
    cell: Cell
    weights: Floats  # (hidden, gates * hidden)
    bias: Floats | None = None  # Only a GRU has one apart from its input's.

    def zero_state(self, batch: int) -> State:
        return (np.zeros((batch, len(self.weights)), self.weights.dtype),) * self.cell.states

    def forward(self, x: Floats, state: State) -> tuple[Floats, State, list[Memo]]:
        """From input products (time, batch, gates * hidden) to outputs (time, batch, hidden)."""
        outputs, memos = [], []
        for x_now in x:
            r = state[0] @ self.weights
            if self.bias is not None:
                r += self.bias
            state, memo = self.cell.forward(x_now, r, state)
            outputs.append(state[0])
            memos.append(memo)
        return np.stack(outputs), state, memos

    def backward(
        self, outputs: Floats, memos: list[Memo], d_outputs: Floats
    ) -> tuple[Floats, Floats, Floats | None]:
        """Gradients for the input products, the weights and the bias, of a run from zero state."""
        time, batch, hidden = outputs.shape
        width = self.weights.shape[1]
        dx, dr = np.empty((2, time, batch, width), outputs.dtype)
        dh, *d_rest = self.zero_state(batch)
        for t in reversed(range(time)):
            dx[t], dr[t], (dh, *d_rest) = self.cell.backward(memos[t], (dh + d_outputs[t], *d_rest))
            dh += (self.weights @ dr[t].T).T
        # One large product for all steps. The first is left out: its previous state is zero.
        d_weights = outputs[:-1].reshape(-1, hidden).T @ dr[1:].reshape(-1, width)
        return dx, d_weights, None if self.bias is None else dr.sum(axis=(0, 1))
