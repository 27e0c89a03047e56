"""The character-level language model. docs/models.md has the equations."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import BaseModel

from inkwright.models.arrays import Floats, Ids, Mask, Tensors
from inkwright.models.shortlist import Shortlist
from inkwright.models.verse.cells import CELLS, CellName, Memo, State
from inkwright.models.verse.layout import NEIGHBOURS, PLACES, Cues
from inkwright.models.verse.losses import cross_entropy, sampled_cross_entropy
from inkwright.models.verse.recurrence import Recurrence


class Architecture(BaseModel, frozen=True, extra="forbid"):
    cell: CellName
    layers: tuple[int, ...]
    biases: bool = True
    # With a width, one embedding serves input and output, and the page layout is used. Without,
    # this is the textbook network: a character picks a row of the first layer's input weights.
    embedding: int | Literal[False] = False


@dataclass
class _Layer:
    """What one layer's backward pass needs from its forward pass."""

    inputs: Floats
    outputs: Floats
    memos: list[Memo]
    dropout: Floats | None


@dataclass
class Pass:
    """One run over a batch. Rows of the flat arrays are in (time, batch) order."""

    features: Floats  # (tokens, width), what the output table is multiplied with
    top: Floats  # (tokens, hidden)
    neighbours: Floats | None  # (tokens, NEIGHBOURS * embedding)
    states: list[State]
    layers: list[_Layer]


@dataclass(frozen=True)
class OutputLayer:
    """The last layer, for all tokens or only for some."""

    matrix: Floats  # (width, classes)
    bias: Floats | None

    def logits(self, features: Floats) -> Floats:
        logits: Floats = features @ self.matrix
        if self.bias is not None:
            logits += self.bias
        return logits


def initial_weights(
    architecture: Architecture, frequencies: Floats, rng: np.random.Generator
) -> Tensors:
    """Matrices uniform within ±1/√fan-in, and an output bias at the log frequencies."""

    def uniform(rows: int, columns: int, fan_in: int) -> Floats:
        return rng.uniform(-(fan_in**-0.5), fan_in**-0.5, (rows, columns))

    size, width, top = len(frequencies), architecture.embedding, architecture.layers[-1]
    gates = CELLS[architecture.cell].gates
    weights: Tensors = {}
    if width:
        context = NEIGHBOURS * width
        # Wider than a matrix, since a look-up is not a sum of many inputs.
        weights["embedding"] = 3 * uniform(size, width, width)
        weights["place"] = 3 * uniform(PLACES, width, width)
        weights["neighbours_in"] = uniform(context, width, context)
        weights["neighbours_out"] = uniform(context, width, context)
        weights["projection"] = uniform(top, width, top)
    else:
        weights["output"] = uniform(size, top, top)
    below = width or size
    for index, hidden in enumerate(architecture.layers):
        weights[f"input{index}"] = uniform(below, gates * hidden, below)
        weights[f"recurrent{index}"] = uniform(hidden, gates * hidden, hidden)
        if architecture.biases:
            weights[f"bias{index}"] = np.zeros(gates * hidden)
            if architecture.cell == "gru":
                weights[f"recurrent_bias{index}"] = np.zeros(gates * hidden)
        below = hidden
    if architecture.biases:
        weights["output_bias"] = np.log(frequencies)
    return {name: tensor.astype(np.float32) for name, tensor in weights.items()}


class Network:
    def __init__(self, architecture: Architecture, weights: Tensors) -> None:
        self.architecture = architecture
        self.weights = weights
        self._table = "embedding" if architecture.embedding else "output"

    def forward(
        self,
        cues: Cues,
        states: list[State] | None = None,
        dropout: tuple[float, np.random.Generator] | None = None,
    ) -> Pass:
        w = self.weights
        time, batch = cues.previous.shape
        previous = cues.previous.ravel()
        neighbours = None
        if self.architecture.embedding:
            neighbours = w["embedding"][cues.neighbours].reshape(time * batch, -1)
            below = w["embedding"][previous] + w["place"][cues.place.ravel()]
            below += neighbours @ w["neighbours_in"]
        else:
            below = previous

        layers, new_states = [], []
        for index in range(len(self.architecture.layers)):
            is_look_up = below.ndim == 1
            x = w[f"input{index}"][below] if is_look_up else below @ w[f"input{index}"]
            if self.architecture.biases:
                x += w[f"bias{index}"]
            recurrence = self._recurrence(index)
            state = states[index] if states else recurrence.zero_state(batch)
            outputs, state, memos = recurrence.forward(x.reshape(time, batch, -1), state)
            above = outputs.reshape(time * batch, -1)
            mask = _dropout_mask(above, *dropout) if dropout else None
            layers.append(_Layer(below, outputs, memos, mask))
            new_states.append(state)
            below = above if mask is None else above * mask

        features = below
        if neighbours is not None:
            features = below @ w["projection"] + neighbours @ w["neighbours_out"]
        return Pass(features, below, neighbours, new_states, layers)

    def output_layer(self, classes: Ids | slice = slice(None)) -> OutputLayer:
        bias = self.weights["output_bias"][classes] if self.architecture.biases else None
        return OutputLayer(self.weights[self._table][classes].T, bias)

    def gradients(
        self,
        cues: Cues,
        targets: Ids,
        scored: Mask,
        shortlist: Shortlist | None = None,
        dropout: tuple[float, np.random.Generator] | None = None,
    ) -> tuple[float, Tensors]:
        """The summed loss of the (time, batch) targets that are `scored`, and its gradients."""
        w = self.weights
        run = self.forward(cues, dropout=dropout)
        features = run.features[scored.ravel()]
        classes = shortlist.classes if shortlist else slice(None)
        output_layer = self.output_layer(classes)
        logits = output_layer.logits(features)
        if shortlist:
            loss, d_logits = sampled_cross_entropy(logits, shortlist)
        else:
            loss, d_logits = cross_entropy(logits, targets[scored])

        grads = {self._table: np.zeros_like(w[self._table])}
        grads[self._table][classes] = d_logits.T @ features
        if self.architecture.biases:
            grads["output_bias"] = np.zeros_like(w["output_bias"])
            grads["output_bias"][classes] = d_logits.sum(axis=0)
        d_features = np.zeros_like(run.features)
        d_features[scored.ravel()] = d_logits @ output_layer.matrix.T

        if run.neighbours is None:
            self._backward_layers(run, d_features, grads)
            return loss, grads
        d_input = self._backward_layers(run, d_features @ w["projection"].T, grads)
        grads["projection"] = run.top.T @ d_features
        grads["neighbours_out"] = run.neighbours.T @ d_features
        grads["neighbours_in"] = run.neighbours.T @ d_input
        d_neighbours = d_features @ w["neighbours_out"].T + d_input @ w["neighbours_in"].T
        grads["place"] = _add_rows(np.zeros_like(w["place"]), cues.place, d_input)
        _add_rows(grads["embedding"], cues.previous, d_input)
        _add_rows(grads["embedding"], cues.neighbours, d_neighbours)
        return loss, grads

    def _backward_layers(self, run: Pass, d_above: Floats, grads: Tensors) -> Floats:
        """Add the layers' gradients to `grads`, and return the gradient of what went into them."""
        w = self.weights
        for index, layer in reversed(list(enumerate(run.layers))):
            if layer.dropout is not None:
                d_above = d_above * layer.dropout
            dx, grads[f"recurrent{index}"], d_recurrent_bias = self._recurrence(index).backward(
                layer.outputs, layer.memos, d_above.reshape(layer.outputs.shape)
            )
            dx = dx.reshape(len(layer.inputs), -1)
            if f"recurrent_bias{index}" in w:
                grads[f"recurrent_bias{index}"] = d_recurrent_bias
            if self.architecture.biases:
                grads[f"bias{index}"] = dx.sum(axis=0)
            name = f"input{index}"
            if layer.inputs.ndim == 1:
                grads[name] = _add_rows(np.zeros_like(w[name]), layer.inputs.astype(int), dx)
            else:
                grads[name] = layer.inputs.T @ dx
                d_above = dx @ w[name].T
        return d_above

    def _recurrence(self, index: int) -> Recurrence:
        return Recurrence(
            CELLS[self.architecture.cell],
            self.weights[f"recurrent{index}"],
            self.weights.get(f"recurrent_bias{index}"),
        )


def _dropout_mask(like: Floats, rate: float, rng: np.random.Generator) -> Floats:
    mask = (rng.random(like.shape, np.float32) >= rate).astype(like.dtype)
    mask /= 1 - rate
    return mask


def _add_rows(table: Floats, ids: Ids, rows: Floats) -> Floats:
    """The gradient of a look-up. `add.at` is fast only in one dimension, hence the flat index."""
    width = table.shape[1]
    cells = ids.reshape(-1, 1).astype(np.intp) * width + np.arange(width)
    np.add.at(table.reshape(-1), cells.ravel(), rows.ravel())
    return table
