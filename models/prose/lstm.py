"""Keras's LSTM with a faster loop for training. The weights and the results are the same."""

import tensorflow as tf
from keras import layers, ops

from inkwright.models.prose.networks import Tensor


class LSTM(layers.LSTM):  # type: ignore[misc]
    """Only the recurrent product stays in the loop over time.

    The input product and both weight gradients become one large product each, which the stock
    layer computes, and adds up, a time step at a time.
    """

    def inner_loop(
        self, sequences: Tensor, initial_state: Tensor, mask: Tensor, training: bool = False
    ) -> Tensor:
        if self.unroll:
            return super().inner_loop(sequences, initial_state, mask, training)
        cell = self.cell
        inputs = ops.matmul(ops.transpose(sequences, (1, 0, 2)), cell.kernel) + cell.bias
        hiddens, last_cell = _recur(inputs, cell.recurrent_kernel.value, *initial_state)
        return hiddens[-1], ops.transpose(hiddens, (1, 0, 2)), [hiddens[-1], last_cell]


def _recur(inputs: Tensor, kernel: Tensor, first_hidden: Tensor, first_cell: Tensor) -> Tensor:
    """`inputs` is (time, batch, 4 * hidden). No gradient reaches or comes from a carried state."""

    def with_gradient(inputs: Tensor, kernel: Tensor) -> Tensor:
        def forward(previous: Tensor, step_input: Tensor) -> Tensor:
            hidden, cell, *_ = previous
            i, f, g, o = tf.split(step_input + hidden @ kernel, 4, axis=1)
            i, f, g, o = tf.sigmoid(i), tf.sigmoid(f), tf.tanh(g), tf.sigmoid(o)
            kept = f * cell
            cell = kept + i * g
            squashed = tf.tanh(cell)
            return o * squashed, cell, i, f, g, o, kept, squashed

        hiddens, cells, *gates = tf.scan(forward, inputs, (first_hidden, *[first_cell] * 7))

        def gradient(d_hiddens: Tensor, _: Tensor) -> Tensor:
            transposed = tf.transpose(kernel)

            def backward(later: Tensor, step: Tensor) -> Tensor:
                d_gates, d_cell = later
                d_hidden, i, f, g, o, kept, squashed = step
                d_output = (d_hidden + d_gates @ transposed) * o
                d_cell += d_output * (1 - squashed * squashed)
                d_new = d_cell * i
                parts = [
                    d_new * g * (1 - i),
                    d_cell * kept * (1 - f),
                    d_new * (1 - g * g),
                    d_output * squashed * (1 - o),
                ]
                return tf.concat(parts, axis=1), d_cell * f

            nothing = tf.zeros_like(inputs[0]), tf.zeros_like(first_cell)
            d_inputs, _ = tf.scan(backward, (d_hiddens, *gates), nothing, reverse=True)
            earlier = tf.concat([first_hidden[None], hiddens[:-1]], axis=0)
            return d_inputs, tf.matmul(_rows(earlier), _rows(d_inputs), transpose_a=True)

        return (hiddens, cells[-1]), gradient

    return tf.custom_gradient(with_gradient)(inputs, tf.convert_to_tensor(kernel))


def _rows(x: Tensor) -> Tensor:
    return tf.reshape(x, (-1, x.shape[-1]))
