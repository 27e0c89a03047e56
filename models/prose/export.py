"""One step of a Keras network as an int8 LiteRT model."""

import tensorflow as tf
from keras import ops

from inkwright.models.arrays import Tensors
from inkwright.models.prose.architectures import Architecture
from inkwright.models.prose.networks import Network, Tensor


def export_step(architecture: Architecture, weights: Tensors) -> bytes:
    """The step returns logits and state as one vector: conversion does not keep outputs' order."""
    network = Network(architecture, len(weights["output_bias"]), for_export=True)
    network.assign(weights)

    def step(tokens: Tensor, state: Tensor) -> Tensor:
        features, state = network.body([tokens, state], training=False)
        return ops.concatenate([network.logits(ops.reshape(features, (1, -1))), state], axis=1)

    traced = tf.function(step, autograph=False).get_concrete_function(
        tf.TensorSpec((1, architecture.window), tf.int32, "tokens"),
        tf.TensorSpec((1, architecture.state_size), tf.float32, "state"),
    )
    converter = tf.lite.TFLiteConverter.from_concrete_functions([traced])
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    return bytes(converter.convert())
