"""The Keras networks.

Each maps tokens and a state to features and a new state, and features to logits, so that one
trainer and one export serve every architecture.
"""

from typing import Any

import keras
import numpy as np
from keras import layers, ops

from inkwright.models.arrays import Tensors
from inkwright.models.prose.architectures import Architecture, Stateful, Windowed

Tensor = Any

RECURRENT_LAYERS = {"simple": layers.SimpleRNN, "gru": layers.GRU, "lstm": layers.LSTM}


class Network:
    def __init__(self, architecture: Architecture, size: int, for_export: bool = False) -> None:
        """`size` is the vocabulary's. An export has one text and its loop over time unrolled."""
        self.architecture = architecture
        is_stateful = isinstance(architecture, Stateful)
        time = None if is_stateful and not for_export else architecture.window
        batch = 1 if for_export else None
        tokens = keras.Input((time,), batch, "int32", name="tokens")
        state = keras.Input((architecture.state_size,), batch, name="state")

        spread = keras.initializers.RandomNormal(stddev=0.08)
        embedding = layers.Embedding(size, architecture.embedding, spread, name="embedding")
        if isinstance(architecture, Stateful):
            outputs = _stateful(architecture, embedding(tokens), state, unroll=for_export)
            self._table = embedding.embeddings
        else:
            outputs = [_windowed(architecture, embedding(tokens), unroll=for_export), state * 0]
            shape = (size, architecture.layers[-1])
            self._table = keras.Variable("glorot_uniform", shape, name="output")
        self.body = keras.Model([tokens, state], outputs)
        self._bias = keras.Variable("zeros", (size,), name="output_bias")
        self.variables = {
            f"{layer.name}.{variable.name}": variable
            for layer in self.body.layers
            for variable in layer.trainable_weights
        } | {"output_bias": self._bias}
        if not is_stateful:
            self.variables["output"] = self._table

    def logits(self, features: Tensor, classes: Tensor | None = None) -> Tensor:
        """The dense output layer, for all classes or for a shortlist of them."""
        table, bias = self._table.value, self._bias.value
        if classes is not None:
            table, bias = ops.take(table, classes, axis=0), ops.take(bias, classes)
        return ops.matmul(features, ops.transpose(table)) + bias

    def weights(self) -> Tensors:
        return {name: variable.numpy() for name, variable in self.variables.items()}

    def assign(self, weights: Tensors) -> None:
        for name, tensor in weights.items():
            self.variables[name].assign(np.asarray(tensor, np.float32))


def _stateful(architecture: Stateful, x: Tensor, state: Tensor, unroll: bool) -> list[Tensor]:
    """The state is one flat vector, with the top layer's hidden state at the front."""
    end = architecture.state_size
    new_states: list[Tensor] = []
    for index, hidden in enumerate(architecture.layers):
        start = end - hidden * architecture.states_per_layer
        initial = [state[:, at : at + hidden] for at in range(start, end, hidden)]
        x, *states = RECURRENT_LAYERS[architecture.cell](
            hidden, return_sequences=True, return_state=True, unroll=unroll, name=f"rnn{index}"
        )(x, initial_state=initial)
        x = layers.Dropout(architecture.dropout)(x)
        new_states, end = states + new_states, start
    features = layers.Dense(architecture.embedding, use_bias=False, name="projection")(x)
    return [features, ops.concatenate(new_states, axis=1)]


def _windowed(architecture: Windowed, x: Tensor, unroll: bool) -> Tensor:
    x = layers.Conv1D(architecture.filters, 3, padding="same", activation="relu", name="conv")(x)
    x = layers.MaxPooling1D(2)(x)
    for index, hidden in enumerate(architecture.layers):
        is_top = index == len(architecture.layers) - 1
        x = RECURRENT_LAYERS[architecture.cell](
            hidden, return_sequences=not is_top, unroll=unroll, name=f"rnn{index}"
        )(x)
        x = layers.Dropout(architecture.dropout)(x)
    return x
