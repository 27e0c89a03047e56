"""Teaching a continuation network. Importing this imports TensorFlow."""

import keras
import numpy as np
import tensorflow as tf
from keras import ops

from inkwright.models.arrays import Ids, Tensors, prefixed, under
from inkwright.models.fitting import Progress, Run, fit
from inkwright.models.prose.architectures import Architecture
from inkwright.models.prose.batches import batches_for
from inkwright.models.prose.networks import Network, Tensor
from inkwright.models.prose.recipes import Recipe
from inkwright.models.shortlist import Shortlist, draw_shortlist, token_frequencies


def train(
    architecture: Architecture,
    start: Tensors,
    tokens: Ids,
    held_out: Ids,
    recipe: Recipe,
    run: Run,
) -> tuple[Tensors, Progress]:
    """`start` has at least an output bias; whatever it lacks starts out random."""
    keras.utils.set_random_seed(run.seed)
    network = Network(architecture, len(start["output_bias"]))
    network.assign(start)
    return fit(ProseTrainer(network, tokens, held_out, recipe, run.seed), recipe.schedule, run)


class ProseTrainer:
    def __init__(
        self, network: Network, tokens: Ids, held_out: Ids, recipe: Recipe, seed: int
    ) -> None:
        self._network, self._recipe, self._seed = network, recipe, seed
        self._batches = batches_for(network.architecture, tokens, recipe, seed)
        self._held_out = batches_for(network.architecture, held_out, recipe, seed)
        self._frequencies = token_frequencies(tokens, network.variables["output_bias"].shape[0])
        self._state = self._zero_state(self._batches.size)
        self._optimizer = keras.optimizers.Adam(beta_2=0.99, global_clipnorm=1.0)
        self._optimizer.build(list(network.variables.values()))
        self.steps_per_pass = self._batches.steps_per_pass

        # One signature for batches and shortlists of any size, so that each is traced once.
        ids, floats = tf.TensorSpec([None], tf.int32), tf.TensorSpec([None], tf.float32)
        signature = [
            tf.TensorSpec(network.body.inputs[0].shape, tf.int32),
            tf.TensorSpec(network.body.inputs[1].shape, tf.float32),
            *Shortlist(ids, floats, ids),
        ]
        self._learn = tf.function(self._learn_eagerly, signature, autograph=False)
        self._score = tf.function(self._loss, signature, autograph=False)

    def step(self, index: int, learning_rate: float) -> tuple[float, int]:
        tokens, targets, carry = self._batches[index]
        shortlist = self._every_class(targets)
        if self._recipe.shortlist:
            rng = np.random.default_rng([self._seed, 1, index])
            shortlist = draw_shortlist(targets, self._frequencies, self._recipe.shortlist, rng)
        self._optimizer.learning_rate = learning_rate
        loss, self._state = self._learn(tokens, self._state * carry, *shortlist)
        return float(loss) * len(targets), len(targets)

    def held_out_loss(self) -> float:
        state, losses = self._zero_state(self._held_out.size), []
        for index in range(self._held_out.steps_per_pass):
            tokens, targets, _ = self._held_out[index]
            loss, state = self._score(tokens, state, *self._every_class(targets))
            losses.append(float(loss))
        return float(np.mean(losses))

    def _loss(
        self,
        tokens: Tensor,
        state: Tensor,
        classes: Tensor,
        log_inclusion: Tensor,
        targets: Tensor,
        training: bool = False,
    ) -> tuple[Tensor, Tensor]:
        features, state = self._network.body([tokens, state], training=training)
        logits = self._network.logits(ops.reshape(features, (-1, features.shape[-1])), classes)
        losses = tf.nn.sparse_softmax_cross_entropy_with_logits(targets, logits - log_inclusion)
        # That corrected each token's own target too, which is always listed. With p its share of
        # the corrected sum and q its chance of inclusion, the true loss is log(1 + (1/p - 1) / q).
        inclusion = ops.exp(ops.take(log_inclusion, targets))
        losses += ops.log1p((inclusion - 1) * ops.exp(-losses)) - ops.log(inclusion)
        return ops.mean(losses), state

    def _learn_eagerly(
        self, tokens: Tensor, state: Tensor, classes: Tensor, log_inclusion: Tensor, targets: Tensor
    ) -> tuple[Tensor, Tensor]:
        variables = list(self._network.variables.values())
        with tf.GradientTape() as tape:
            loss, state = self._loss(tokens, state, classes, log_inclusion, targets, training=True)
        gradients = [tf.convert_to_tensor(gradient) for gradient in tape.gradient(loss, variables)]
        self._optimizer.apply(gradients, variables)
        return loss, state

    def _every_class(self, targets: Ids) -> Shortlist:
        size = len(self._frequencies)
        return Shortlist(np.arange(size), np.zeros(size, np.float32), targets)

    def _zero_state(self, batch: int) -> Tensor:
        return np.zeros((batch, self._network.architecture.state_size), np.float32)

    def weights(self) -> Tensors:
        return self._network.weights()

    def state(self) -> Tensors:
        moments = {str(n): variable.numpy() for n, variable in enumerate(self._optimizer.variables)}
        carried = {"carried": np.asarray(self._state)}
        return prefixed("weights", self.weights()) | prefixed("optimizer", moments) | carried

    def restore(self, state: Tensors) -> None:
        self._network.assign(under("weights", state))
        for n, variable in enumerate(self._optimizer.variables):
            variable.assign(state[f"optimizer/{n}"])
        self._state = state["carried"]
