"""Recurrent layers one on another: the small presets, and every model of the first release.

It writes each line from its start, and of the form it knows only the four regulated shapes.
"""

from typing import NamedTuple

import numpy as np

from inkwright.models.arrays import Floats, Tensors
from inkwright.models.verse.cells import CELLS, Memo, State
from inkwright.models.verse.cues import Cues
from inkwright.models.verse.layout import SHAPE_PLACES
from inkwright.models.verse.network import (
    Architecture,
    Dropout,
    Network,
    Pass,
    add_rows,
    column_sums,
    uniform,
)

_NEIGHBOURS = 3  # Only those above.


class _Layer(NamedTuple):
    """What one layer's backward pass needs from its forward pass."""

    inputs: Floats
    outputs: Floats
    memos: list[Memo]
    dropout: Floats | None


class StackedNetwork(Network):
    reads_all_cues = False

    @staticmethod
    def initial_weights(architecture: Architecture, size: int, rng: np.random.Generator) -> Tensors:
        width, top = architecture.embedding, architecture.layers[-1]
        gates = CELLS[architecture.cell].gates
        weights: Tensors = {}
        if width:
            context = _NEIGHBOURS * width
            # Wider than a matrix, since a look-up is not a sum of many inputs.
            weights["embedding"] = 3 * uniform(size, width, width, rng)
            weights["place"] = 3 * uniform(SHAPE_PLACES, width, width, rng)
            weights["neighbours_in"] = uniform(context, width, context, rng)
            weights["neighbours_out"] = uniform(context, width, context, rng)
            weights["projection"] = uniform(top, width, top, rng)
        else:
            weights["output"] = uniform(size, top, top, rng)
        below = width or size
        for index, hidden in enumerate(architecture.layers):
            weights[f"input{index}"] = uniform(below, gates * hidden, below, rng)
            weights[f"recurrent{index}"] = uniform(hidden, gates * hidden, hidden, rng)
            if architecture.biases:
                weights[f"bias{index}"] = np.zeros(gates * hidden)
                if architecture.cell == "gru":
                    weights[f"recurrent_bias{index}"] = np.zeros(gates * hidden)
            below = hidden
        return weights

    def forward(
        self, cues: Cues, states: list[State] | None = None, dropout: Dropout | None = None
    ) -> Pass:
        w = self.weights
        time, batch = cues.previous.shape
        previous, above = cues.previous.ravel(), cues.neighbours[..., :_NEIGHBOURS]
        if self.architecture.embedding:
            neighbours = w["embedding"][above].reshape(time * batch, -1)
            top = w["embedding"][previous] + w["place"][cues.shape_place.ravel()]
            top += neighbours @ w["neighbours_in"]
        else:
            top = previous

        layers, new_states = [], []
        for index in range(len(self.architecture.layers)):
            is_look_up = top.ndim == 1
            x = w[f"input{index}"][top] if is_look_up else top @ w[f"input{index}"]
            if self.architecture.biases:
                x += w[f"bias{index}"]
            recurrence = self._recurrence(index)
            state = states[index] if states else recurrence.zero_state(batch)
            outputs, state, memos = recurrence.forward(x.reshape(time, batch, -1), state)
            flat = outputs.reshape(time * batch, -1)
            mask = dropout.mask(flat) if dropout else None
            layers.append(_Layer(top, outputs, memos, mask))
            new_states.append(state)
            top = flat if mask is None else flat * mask

        def backward(d_features: Floats, grads: Tensors) -> None:
            if not self.architecture.embedding:
                self._backward_layers(layers, d_features, grads)
                return
            d_input = self._backward_layers(layers, d_features @ w["projection"].T, grads)
            grads["projection"] = top.T @ d_features
            grads["neighbours_out"] = neighbours.T @ d_features
            grads["neighbours_in"] = neighbours.T @ d_input
            d_neighbours = d_features @ w["neighbours_out"].T + d_input @ w["neighbours_in"].T
            grads["place"] = add_rows(np.zeros_like(w["place"]), cues.shape_place, d_input)
            add_rows(grads["embedding"], previous, d_input)
            add_rows(grads["embedding"], above, d_neighbours)

        if not self.architecture.embedding:
            return Pass(top, new_states, backward)
        return Pass(top @ w["projection"] + neighbours @ w["neighbours_out"], new_states, backward)

    def _backward_layers(self, layers: list[_Layer], d_above: Floats, grads: Tensors) -> Floats:
        """Add the layers' gradients to `grads`, and return the gradient of what went into them."""
        w = self.weights
        for index, layer in reversed(list(enumerate(layers))):
            if layer.dropout is not None:
                d_above = d_above * layer.dropout
            dx, grads[f"recurrent{index}"], d_recurrent_bias = self._recurrence(index).backward(
                layer.outputs, layer.memos, d_above.reshape(layer.outputs.shape)
            )
            dx = dx.reshape(len(layer.inputs), -1)
            if d_recurrent_bias is not None:
                grads[f"recurrent_bias{index}"] = d_recurrent_bias
            if self.architecture.biases:
                grads[f"bias{index}"] = column_sums(dx)
            name = f"input{index}"
            if layer.inputs.ndim == 1:
                grads[name] = add_rows(np.zeros_like(w[name]), layer.inputs.astype(int), dx)
            else:
                grads[name] = layer.inputs.T @ dx
                d_above = dx @ w[name].T
        return d_above
