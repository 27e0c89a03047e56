"""One time step of the tanh, GRU and LSTM cells, forward and backward.

A cell receives its two matrix products ready made: `x` from the input and `r` from the previous
hidden state, both (batch, gates * hidden). Gates are in Keras's order, so weights are portable.
"""

from typing import Literal, Protocol

import numpy as np

from inkwright.models.arrays import Floats

CellName = Literal["tanh", "gru", "lstm"]
State = tuple[Floats, ...]  # The hidden state first; each is (batch, hidden).
Memo = tuple[Floats, ...]  # What the backward step needs from the forward one.


class Cell(Protocol):
    gates: int
    states: int

    def forward(self, x: Floats, r: Floats, state: State) -> tuple[State, Memo]: ...

    def backward(self, memo: Memo, d_state: State) -> tuple[Floats, Floats, State]:
        """Gradients for `x`, for `r`, and for the previous state by every path except `r`."""


def sigmoid(z: Floats) -> Floats:
    # By way of tanh, which cannot overflow.
    result: Floats = np.tanh(0.5 * z)
    result += 1
    result *= 0.5
    return result


def split(gates: Floats, count: int) -> list[Floats]:
    width = gates.shape[1] // count
    return [gates[:, gate * width : (gate + 1) * width] for gate in range(count)]


class Tanh:
    gates = 1
    states = 1

    def forward(self, x: Floats, r: Floats, state: State) -> tuple[State, Memo]:
        h = np.tanh(x + r)
        return (h,), (h,)

    def backward(self, memo: Memo, d_state: State) -> tuple[Floats, Floats, State]:
        (h,), (dh,) = memo, d_state
        dx = dh * (1 - h * h)
        return dx, dx, (np.zeros_like(h),)


class Gru:
    """The reset gate applies after the recurrent product, as it does in Keras by default."""

    gates = 3
    states = 1

    def forward(self, x: Floats, r: Floats, state: State) -> tuple[State, Memo]:
        (previous,) = state
        x_keep, x_reset, x_new = split(x, 3)
        r_keep, r_reset, r_new = split(r, 3)
        keep, reset = sigmoid(x_keep + r_keep), sigmoid(x_reset + r_reset)
        new = np.tanh(x_new + reset * r_new)
        return (new + keep * (previous - new),), (previous, keep, reset, new, r_new)

    def backward(self, memo: Memo, d_state: State) -> tuple[Floats, Floats, State]:
        (previous, keep, reset, new, r_new), (dh,) = memo, d_state
        d_keep = dh * (previous - new) * keep * (1 - keep)
        d_new = dh * (1 - keep) * (1 - new * new)
        d_reset = d_new * r_new * reset * (1 - reset)
        dx = np.hstack([d_keep, d_reset, d_new])
        dr = np.hstack([d_keep, d_reset, d_new * reset])
        return dx, dr, (dh * keep,)


class Lstm:
    gates = 4
    states = 2

    def forward(self, x: Floats, r: Floats, state: State) -> tuple[State, Memo]:
        _, previous = state
        z_write, z_keep, z_new, z_show = split(x + r, 4)
        write, keep, show = sigmoid(z_write), sigmoid(z_keep), sigmoid(z_show)
        new = np.tanh(z_new)
        c = keep * previous + write * new
        squashed = np.tanh(c)
        return (show * squashed, c), (previous, write, keep, new, show, squashed)

    def backward(self, memo: Memo, d_state: State) -> tuple[Floats, Floats, State]:
        (previous, write, keep, new, show, squashed), (dh, dc) = memo, d_state
        d_squashed = dh * show
        dc = dc + d_squashed * (1 - squashed * squashed)
        d_new, d_previous = dc * write, dc * keep
        dx = np.hstack(
            [
                d_new * new * (1 - write),
                d_previous * previous * (1 - keep),
                d_new * (1 - new * new),
                d_squashed * squashed * (1 - show),
            ]
        )
        return dx, dx, (np.zeros_like(dh), d_previous)


CELLS: dict[CellName, Cell] = {"tanh": Tanh(), "gru": Gru(), "lstm": Lstm()}
