"""Training steps for two processor cores. Importing this imports TensorFlow."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from numpy._core._multiarray_umath import __cpu_features__

from inkwright.models.prose.batches import Batch
from inkwright.models.prose.losses import Carried, mean_loss
from inkwright.models.prose.lstm import LSTM
from inkwright.models.prose.networks import Network, Tensor
from inkwright.models.prose.optimizers import Optimizers
from inkwright.models.prose.trainer import Shard


class TensorFlowBackend:
    shards = 2  # A core each. Small products run better side by side than split between cores.
    lstm: type[Any] = LSTM

    def compile(self, network: Network, optimizers: Optimizers, dropout: bool) -> None:
        # Products in bfloat16 are faster only where the processor has them.
        tf.config.optimizer.set_experimental_options(
            {"auto_mixed_precision_onednn_bfloat16": __cpu_features__.get("AVX512BF16", False)}
        )
        variables = list(network.variables.values())

        def find_gradients(shard: Shard) -> tuple[Tensor, Carried, list[Tensor]]:
            seeds = zip(network.seeds, tf.unstack(shard.seeds, len(network.seeds)), strict=True)
            with tf.GradientTape() as tape, keras.StatelessScope(list(seeds)):
                loss, carried = mean_loss(network, *shard[:3], training=dropout)
            return loss, carried, list(map(tf.convert_to_tensor, tape.gradient(loss, variables)))

        def apply(shards: list[list[Tensor]], learning_rate: Tensor) -> None:
            means = [tf.add_n(parts) / len(shards) for parts in zip(*shards, strict=True)]
            optimizers.apply(means, learning_rate)

        self._gradients = _Traced(find_gradients)
        self._score = _Traced(lambda shard: mean_loss(network, *shard[:3], training=False))
        self._apply = tf.function(apply, autograph=False)

    def learn(self, shards: list[Shard], learning_rate: float) -> tuple[float, list[Carried]]:
        with ThreadPoolExecutor(self.shards) as pool:
            results = pool.map(self._gradients.like(shards[0]), shards)
            losses, carried, gradients = zip(*results, strict=True)
        self._apply(gradients, tf.constant(learning_rate, tf.float32))
        return float(np.mean(losses)), list(carried)

    def score(self, batch: Batch, carried: Carried) -> tuple[Tensor, Carried]:
        shard = Shard(batch, carried)
        loss, carried = self._score.like(shard)(shard)
        return loss, carried


class _Traced:
    """A function that is traced once, for batches and shortlists of any size."""

    def __init__(self, function: Callable[[Shard], Any]) -> None:
        self._function = function
        self._traced: Callable[[Shard], Any] | None = None

    def like(self, example: Shard) -> Callable[[Shard], Any]:
        def any_length(array: Tensor) -> Tensor:
            return None if array is None else tf.TensorSpec((None, *array.shape[1:]), array.dtype)

        self._traced = self._traced or tf.function(
            self._function, autograph=False
        ).get_concrete_function(tf.nest.map_structure(any_length, example))
        return self._traced
