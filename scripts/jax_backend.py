"""Training steps for Keras on JAX, which `train_stories_on_a_gpu.py` uses."""

import jax
import jax.numpy as jnp
import keras
import numpy as np

from inkwright.models.prose.losses import mean_loss


class LSTM(keras.layers.LSTM):
    """Only the recurrent product stays in the loop over time."""

    def inner_loop(self, sequences, initial_state, mask, training=False):
        inputs = sequences.swapaxes(0, 1) @ self.cell.kernel.value + self.cell.bias.value
        hiddens, last_cell = recur(inputs, self.cell.recurrent_kernel.value, *initial_state)
        return hiddens[-1], hiddens.swapaxes(0, 1), [hiddens[-1], last_cell]


def gated(gates, cell):
    i, f, g, o = jnp.split(gates, 4, axis=1)
    cell = jax.nn.sigmoid(f) * cell + jax.nn.sigmoid(i) * jnp.tanh(g)
    return jax.nn.sigmoid(o) * jnp.tanh(cell), cell


def forward(inputs, kernel, *first):
    def step(state, step_input):
        gates = step_input + state[0] @ kernel
        new = gated(gates, state[1])
        return new, (new[0], gates, state[1])

    (_, last_cell), (hiddens, gates, cells) = jax.lax.scan(step, first, inputs, unroll=8)
    return (hiddens, last_cell), (kernel, first[0], hiddens, gates, cells)


def backward(saved, gradients):
    """The kernel's gradient is one product after the loop. A carried state gets none."""
    kernel, first_hidden, hiddens, gates, cells = saved

    def step(later, now):
        d_hidden, *arguments = now
        d_gates, d_cell = jax.vjp(gated, *arguments)[1]((d_hidden + later[0], later[1]))
        return (d_gates @ kernel.T, d_cell), d_gates

    nothing = (jnp.zeros_like(first_hidden),) * 2
    _, d_gates = jax.lax.scan(step, nothing, (gradients[0], gates, cells), reverse=True, unroll=8)
    earlier = jnp.concatenate([first_hidden[None], hiddens[:-1]])
    return d_gates, jnp.einsum("tbh,tbg->hg", earlier, d_gates), *nothing


recur = jax.custom_vjp(lambda *arguments: forward(*arguments)[0])
recur.defvjp(forward, backward)


class JaxBackend:
    shards = 1
    lstm = LSTM

    def compile(self, network, optimizers, dropout):
        weights = list(network.variables.values())
        self._variables = variables = [*weights, *optimizers.variables]

        def learn(values, shard, learning_rate):
            def loss_of(trained):
                seeds = zip(network.seeds, shard.seeds, strict=True)
                with keras.StatelessScope([*zip(weights, trained, strict=True), *seeds]):
                    return mean_loss(network, *shard[:3], training=dropout)

            found, gradients = jax.value_and_grad(loss_of, has_aux=True)(values[: len(weights)])
            with keras.StatelessScope(list(zip(variables, values, strict=True))) as scope:
                optimizers.apply(gradients, learning_rate)
            return *found, [scope.get_current_value(variable) for variable in variables]

        def score(values, batch, carried):
            with keras.StatelessScope(list(zip(variables, values, strict=True))):
                return mean_loss(network, batch, carried, None, training=False)

        self._learn, self._score, self._loss = jax.jit(learn), jax.jit(score), None

    def learn(self, shards, learning_rate):
        loss, carried, values = self._learn(self._values(), *shards, np.float32(learning_rate))
        for variable, value in zip(self._variables, values, strict=True):
            variable._direct_assign(value)
        # The loss of the step before, so that the GPU never waits for Python.
        self._loss, loss = loss, loss if self._loss is None else self._loss
        return float(loss), [carried]

    def score(self, batch, carried):
        return self._score(self._values(), batch, carried)

    def _values(self):
        return [variable.value for variable in self._variables]
