"""The default network: recurrent and feed-forward layers that each add to one stream.

Every layer returns its output together with a function that backpropagates through it.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import DTypeLike

from inkwright.models.arrays import Floats, Tensors
from inkwright.models.verse.cells import CELLS, State
from inkwright.models.verse.cues import BAGS, FACTS, NEIGHBOURS, Cues
from inkwright.models.verse.network import (
    Architecture,
    Dropout,
    Network,
    Pass,
    add_rows,
    column_sums,
    uniform,
)

# Takes the output's gradient, stores the weights' gradients, and returns the input's.
Backward = Callable[[Floats, Tensors], Floats]

SHOWN = 1 + NEIGHBOURS + BAGS  # Embeddings that each step is shown.
INPUT_GAIN = 4.0  # The table is kept small, as the output layer needs it.


class ResidualNetwork(Network):
    reads_all_cues = True

    @staticmethod
    def initial_weights(architecture: Architecture, size: int, rng: np.random.Generator) -> Tensors:
        width, inner = architecture.embedding, architecture.feed_forward
        weights = {
            "embedding": 2 * uniform(size, width, width, rng),
            "place": uniform(FACTS, width, width, rng),
            "cues": uniform(SHOWN * width, width, width, rng),
            "projection": uniform(width, width, width, rng),
        }
        for index, hidden in enumerate(architecture.layers):
            gates = CELLS[architecture.cell].gates * hidden
            weights |= {
                f"input{index}": uniform(width, gates, width, rng),
                f"recurrent{index}": uniform(hidden, gates, hidden, rng),
                f"bias{index}": np.zeros(gates),
                f"merge{index}": uniform(hidden, width, hidden, rng),
                f"expand{index}": uniform(width, inner, width, rng),
                f"contract{index}": uniform(inner, width, inner, rng),
            }
        return weights

    def forward(
        self, cues: Cues, states: list[State] | None = None, dropout: Dropout | None = None
    ) -> Pass:
        time, batch = cues.previous.shape
        stream, through_cues = self._read(cues)  # (tokens, width)
        stream, through_first_dropout = _dropped(stream, dropout)
        branches: list[list[Backward]] = []

        def add(output: Floats, *steps: Backward) -> Floats:
            output, through_dropout = _dropped(output, dropout)
            branches.append([*steps, through_dropout])
            return stream + output

        new_states = []
        for index in range(len(self.architecture.layers)):
            state = states[index] if states else self._recurrence(index).zero_state(batch)
            normal, through_norm = _normalised(stream)
            gates, through_input = self._product(normal, f"input{index}")
            hidden, state, through_time = self._recur(gates.reshape(time, batch, -1), index, state)
            output, through_merge = self._product(hidden, f"merge{index}")
            stream = add(output, through_norm, through_input, through_time, through_merge)
            new_states.append(state)

            normal, through_norm = _normalised(stream)
            inner, through_expand = self._product(normal, f"expand{index}")
            inner, through_square = _squared_relu(inner)
            output, through_contract = self._product(inner, f"contract{index}")
            stream = add(output, through_norm, through_expand, through_square, through_contract)
        normal, through_last_norm = _normalised(stream)
        features, through_projection = self._product(normal, "projection")

        def backward(d_features: Floats, grads: Tensors) -> None:
            d_stream = through_last_norm(through_projection(d_features, grads), grads)
            for branch in reversed(branches):
                d_branch = d_stream
                for through in reversed(branch):
                    d_branch = through(d_branch, grads)
                d_stream = d_stream + d_branch
            through_cues(through_first_dropout(d_stream, grads), grads)

        return Pass(features, new_states, backward)

    def _read(self, cues: Cues) -> tuple[Floats, Callable[[Floats, Tensors], None]]:
        table, places = self.weights["embedding"], self.weights["place"]
        time, batch = cues.previous.shape
        singles = np.concatenate([cues.previous[..., None], cues.neighbours], axis=2)
        shares = bag_shares(cues, table.dtype).transpose(1, 2, 0, 3)  # (batch, bag, time, size)
        bags = (shares @ table[cues.bags]).transpose(2, 0, 1, 3)  # (time, batch, bag, width)
        shown = np.concatenate([table[singles], bags], axis=2).reshape(time * batch, -1)
        stream, through_product = self._product(shown, "cues")
        facts = np.zeros((time * batch, FACTS), table.dtype)
        facts[np.arange(time * batch)[:, None], cues.facts.reshape(time * batch, -1)] = 1

        def backward(d_stream: Floats, grads: Tensors) -> None:
            d_stream = INPUT_GAIN * d_stream
            grads["place"] = facts.T @ d_stream
            d_shown = through_product(d_stream, grads).reshape(time, batch, SHOWN, -1)
            add_rows(grads["embedding"], singles, d_shown[:, :, :-BAGS])
            d_bags = d_shown[:, :, -BAGS:].transpose(1, 2, 0, 3)
            add_rows(grads["embedding"], cues.bags, shares.swapaxes(2, 3) @ d_bags)

        return INPUT_GAIN * (stream + facts @ places), backward

    def _product(self, x: Floats, name: str) -> tuple[Floats, Backward]:
        def backward(d_output: Floats, grads: Tensors) -> Floats:
            grads[name] = x.T @ d_output
            d_x: Floats = d_output @ self.weights[name].T
            return d_x

        return x @ self.weights[name], backward

    def _recur(self, gates: Floats, index: int, state: State) -> tuple[Floats, State, Backward]:
        recurrence = self._recurrence(index)
        gates += self.weights[f"bias{index}"]
        outputs, state, memos = recurrence.forward(gates, state)

        def backward(d_outputs: Floats, grads: Tensors) -> Floats:
            d_gates, grads[f"recurrent{index}"], _ = recurrence.backward(
                outputs, memos, d_outputs.reshape(outputs.shape)
            )
            d_gates = d_gates.reshape(len(d_outputs), -1)
            grads[f"bias{index}"] = column_sums(d_gates)
            return d_gates

        return outputs.reshape(-1, outputs.shape[2]), state, backward


def bag_shares(cues: Cues, dtype: DTypeLike) -> Floats:
    """A bag is the sum of its embeddings over the root of their number."""
    shares = cues.in_bag.astype(dtype)  # (time, batch, bag, size)
    shares /= np.sqrt(np.maximum(shares.sum(axis=3, keepdims=True), 1))
    return shares


def _normalised(x: Floats) -> tuple[Floats, Backward]:
    """To a root mean square of one. It needs no gain, since a matrix always follows."""
    scale = ((x * x).sum(axis=1, keepdims=True) / x.shape[1] + 1e-6) ** -0.5
    y = x * scale
    return y, lambda d, _: scale * (d - y * ((d * y).sum(axis=1, keepdims=True) / y.shape[1]))


def _squared_relu(x: Floats) -> tuple[Floats, Backward]:
    positive = np.maximum(x, 0)
    return positive * positive, lambda d, _: 2 * d * positive


def _dropped(x: Floats, dropout: Dropout | None) -> tuple[Floats, Backward]:
    if dropout is None:
        return x, lambda d, _: d
    mask = dropout.mask(x)
    return x * mask, lambda d, _: d * mask
