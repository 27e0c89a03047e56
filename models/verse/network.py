"""What every poem network has: weights, an output layer, and a loss with its gradients.

docs/poem-model.md has the equations.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from pydantic import BaseModel

from inkwright.models.arrays import Floats, Ids, Mask, Tensors
from inkwright.models.shortlist import Shortlist
from inkwright.models.verse.cells import CELLS, CellName, State
from inkwright.models.verse.cues import Cues
from inkwright.models.verse.losses import cross_entropy, sampled_cross_entropy
from inkwright.models.verse.recurrence import Recurrence


class Architecture(BaseModel, frozen=True, extra="forbid"):
    cell: CellName
    layers: tuple[int, ...]
    biases: bool = True
    # With a width, one embedding serves input and output, and the page layout is used. Without,
    # this is the textbook network: a character picks a row of the first layer's input weights.
    embedding: int | Literal[False] = False
    feed_forward: int = 0  # With a width, this is the residual network; without, a stacked one.


class Dropout(NamedTuple):
    rate: float
    rng: np.random.Generator

    def mask(self, like: Floats) -> Floats:
        mask = (self.rng.random(like.shape, np.float32) >= self.rate).astype(like.dtype)
        mask /= 1 - self.rate
        return mask


class Pass(NamedTuple):
    """One run over a batch. Rows of the flat arrays are in (time, batch) order."""

    features: Floats  # (tokens, width), what the output table is multiplied with
    states: list[State]
    # Given the features' gradient, it adds the weights' to those of the output layer.
    backward: Callable[[Floats, Tensors], None]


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


class Network(ABC):
    # Whether it takes a line from either side, a form of any shape, a theme and given characters.
    reads_all_cues: bool

    def __init__(self, architecture: Architecture, weights: Tensors) -> None:
        self.architecture = architecture
        self.weights = weights
        self._table = "embedding" if architecture.embedding else "output"

    @staticmethod
    @abstractmethod
    def initial_weights(architecture: Architecture, size: int, rng: np.random.Generator) -> Tensors:
        """For a vocabulary of `size`, and without the output bias."""

    @abstractmethod
    def forward(
        self, cues: Cues, states: list[State] | None = None, dropout: Dropout | None = None
    ) -> Pass: ...

    @staticmethod
    def per_token(architecture: Architecture) -> set[str]:
        """The weights that have a row for each token."""
        return {"embedding" if architecture.embedding else "input0", "output", "output_bias"}

    @classmethod
    def is_multiplied(cls, architecture: Architecture, name: str) -> bool:
        """Whether a weight is a matrix that products are taken with, and not a table or a bias."""
        return "bias" not in name and name not in {*cls.per_token(architecture), "place"}

    def output_layer(self, classes: Ids | slice = slice(None)) -> OutputLayer:
        bias = self.weights["output_bias"][classes] if self.architecture.biases else None
        return OutputLayer(self.weights[self._table][classes].T, bias)

    def gradients(
        self,
        cues: Cues,
        targets: Ids,
        scored: Mask,
        shortlist: Shortlist | None = None,
        dropout: Dropout | None = None,
    ) -> tuple[float, Tensors]:
        """The summed loss of the (time, batch) targets that are `scored`, and its gradients."""
        w = self.weights
        run = self.forward(cues, dropout=dropout)
        rows = np.flatnonzero(scored)
        features = run.features[rows]
        classes = shortlist.classes if shortlist else slice(None)
        output_layer = self.output_layer(classes)
        logits = output_layer.logits(features)
        if shortlist:
            loss, d_logits = sampled_cross_entropy(logits, shortlist)
        else:
            loss, d_logits = cross_entropy(logits, targets.ravel()[rows])

        grads = {self._table: np.zeros_like(w[self._table])}
        grads[self._table][classes] = d_logits.T @ features
        if self.architecture.biases:
            grads["output_bias"] = np.zeros_like(w["output_bias"])
            grads["output_bias"][classes] = column_sums(d_logits)
        d_features = np.zeros_like(run.features)
        d_features[rows] = d_logits @ output_layer.matrix.T
        run.backward(d_features, grads)
        return loss, grads

    def _recurrence(self, index: int) -> Recurrence:
        return Recurrence(
            CELLS[self.architecture.cell],
            self.weights[f"recurrent{index}"],
            self.weights.get(f"recurrent_bias{index}"),
        )


def uniform(rows: int, columns: int, fan_in: int, rng: np.random.Generator) -> Floats:
    return rng.uniform(-(fan_in**-0.5), fan_in**-0.5, (rows, columns))


def column_sums(rows: Floats) -> Floats:
    """The gradient of a bias. As a product, since that is quicker than a sum down the rows."""
    return np.ones(len(rows), rows.dtype) @ rows


def add_rows(table: Floats, ids: Ids, rows: Floats) -> Floats:
    """The gradient of a look-up. `add.at` is fast only in one dimension, hence the flat index."""
    width = table.shape[1]
    cells = ids.reshape(-1, 1).astype(np.intp) * width + np.arange(width)
    np.add.at(table.reshape(-1), cells.ravel(), rows.ravel())
    return table
