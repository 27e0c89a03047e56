"""The Keras networks.

Each maps tokens and a state to features and a new state, and features to logits, so that one
trainer and one export serve every architecture.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import keras
import numpy as np
from keras import initializers, layers, ops

from inkwright.models.arrays import Tensors
from inkwright.models.prose import pointer
from inkwright.models.prose.architectures import Architecture, Stateful, Windowed

Tensor = Any
Recurrent = Callable[..., Any]  # Makes a recurrent layer.

RECURRENT_LAYERS = {"simple": layers.SimpleRNN, "gru": layers.GRU, "lstm": layers.LSTM}

CUE_GAIN = 0.3
_FIRST_RECENCY = (-10, -8, 0)  # The pointer starts out faint, and fainter with distance.


class Network:
    def __init__(
        self,
        architecture: Architecture,
        size: int,
        lstm: type[layers.LSTM] = layers.LSTM,
        for_export: bool = False,
    ) -> None:
        """`size` is the vocabulary's, and `lstm` may be one that suits the backend better.

        An export has one text, and its loop over time unrolled.
        """
        self.architecture = architecture
        layer: Recurrent = (RECURRENT_LAYERS | {"lstm": lstm})[architecture.cell]
        recurrent = partial(layer, unroll=for_export)
        is_stateful = isinstance(architecture, Stateful)
        time = None if is_stateful and not for_export else architecture.window
        batch = 1 if for_export else None
        tokens = keras.Input((time,), batch, "int32", name="tokens")
        state = keras.Input((architecture.state_size,), batch, name="state")

        spread = initializers.RandomNormal(stddev=0.4 if is_stateful else 0.08)
        embedding = layers.Embedding(size, architecture.embedding, spread, name="embedding")
        self._bias = keras.Variable("zeros", (size,), name="output_bias")
        if isinstance(architecture, Stateful):
            outputs = _stateful(architecture, embedding(tokens), state, recurrent)
            self._table = embedding.embeddings
            self._kinds = keras.Variable("zeros", (size, pointer.KIND), name="output_kinds")
            own = [self._bias, self._kinds] if architecture.pointer else [self._bias]
        else:
            features = _windowed(architecture, embedding(tokens), recurrent)
            outputs = {"features": features, "state": state * 0}
            shape = (size, architecture.layers[-1])
            self._table = keras.Variable("glorot_uniform", shape, name="output")
            own = [self._bias, self._table]
        self.body = keras.Model([tokens, state], outputs)
        self.seeds = [variable for variable in self.body.variables if not variable.trainable]
        self.variables = {
            f"{layer.name}.{variable.name}": variable
            for layer in self.body.layers
            for variable in layer.trainable_weights
        } | {variable.name: variable for variable in own}

    def logits(self, features: Tensor, classes: Tensor | None = None) -> Tensor:
        """The dense output layer, for all classes or for a shortlist of them."""
        table, bias = self._table.value, self._bias.value
        if classes is not None:
            table, bias = ops.take(table, classes, axis=0), ops.take(bias, classes)
        return ops.matmul(features, ops.transpose(table)) + bias

    def kinds(self, tokens: Tensor) -> Tensor:
        """What the pointer knows of each token."""
        return ops.take(self._kinds.value, tokens, axis=0)

    def weights(self) -> Tensors:
        return {name: variable.numpy() for name, variable in self.variables.items()}

    def assign(self, weights: Tensors) -> None:
        for name, tensor in weights.items():
            self.variables[name].assign(np.asarray(tensor, np.float32))


def output_gain(width: int) -> float:
    """It lets one table suit both the input, at a scale near one, and the output."""
    return float(4 / width**0.75)


def _stateful(
    architecture: Stateful, x: Tensor, state: Tensor, recurrent: Recurrent
) -> dict[str, Tensor]:
    """Blocks of a recurrent and a feed-forward layer, each adding to one stream."""

    def normalised(x: Tensor, name: str) -> Tensor:
        return layers.RMSNormalization(name=f"{name}_norm")(x)

    def added(x: Tensor, branch: Tensor, name: str) -> Tensor:
        quiet = initializers.VarianceScaling(0.1)
        branch = layers.Dense(width, None, False, quiet, name=f"{name}_out")(branch)
        return x + layers.Dropout(architecture.dropout)(branch)

    width, start = architecture.embedding, 0
    new_states: list[Tensor] = []
    flags = [state[:, -len(architecture.genres) :]] if architecture.genres else []
    if flags:
        x += layers.Dense(width, None, False, name="genre_embedding")(*flags)[:, None]
    x = layers.Dropout(architecture.dropout)(x)
    for index, hidden in enumerate(architecture.layers):
        name, end = f"rnn{index}", start + hidden * architecture.states_per_layer
        initial = [state[:, at : at + hidden] for at in range(start, end, hidden)]
        read, *states = recurrent(hidden, return_sequences=True, return_state=True, name=name)(
            normalised(x, name), initial_state=initial
        )
        x, new_states, start = added(x, read, name), new_states + states, end
        name = f"feed{index}"
        widened = layers.Dense(architecture.feedforward, "relu", False, name=name)
        x = added(x, widened(normalised(x, name)), name)
    x = normalised(x, "top")
    features = x * output_gain(width)
    outputs = {"features": features, "state": ops.concatenate(new_states + flags, axis=1)}
    if architecture.pointer:
        bias = initializers.Constant(np.pad(_FIRST_RECENCY, (pointer.CUE - pointer.RECENCY, 0)))
        outputs["cues"] = layers.Dense(pointer.CUE, bias_initializer=bias, name="cue")(x) * CUE_GAIN
    return outputs


def _windowed(architecture: Windowed, x: Tensor, recurrent: Recurrent) -> Tensor:
    x = layers.Conv1D(architecture.filters, 3, padding="same", activation="relu", name="conv")(x)
    x = layers.MaxPooling1D(2)(x)
    for index, hidden in enumerate(architecture.layers):
        is_top = index == len(architecture.layers) - 1
        x = recurrent(hidden, return_sequences=not is_top, name=f"rnn{index}")(x)
        x = layers.Dropout(architecture.dropout)(x)
    return x
