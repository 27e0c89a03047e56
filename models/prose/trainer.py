"""Teaching a continuation network. Importing this imports TensorFlow."""

from concurrent.futures import ThreadPoolExecutor

import keras
import numpy as np
import tensorflow as tf

from inkwright.models.arrays import Ids, Tensors, prefixed, under
from inkwright.models.fitting import Progress, Run, fit
from inkwright.models.prose.architectures import Architecture
from inkwright.models.prose.batches import Batch, batches_for
from inkwright.models.prose.losses import Carried, mean_loss
from inkwright.models.prose.lstm import Tensor
from inkwright.models.prose.networks import Network
from inkwright.models.prose.recipes import Recipe
from inkwright.models.shortlist import Shortlist, draw_shortlist, token_frequencies

_SHARDS = 2  # A core each. Small products run better side by side than split between cores.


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
    trainer = ProseTrainer(network, tokens, held_out, recipe, run.seed)
    weights, progress = fit(trainer, recipe.schedule, run)
    for name, first in start.items():
        weights[name] += (1 - recipe.kept) * (first - weights[name])
    return weights, progress


class ProseTrainer:
    def __init__(
        self, network: Network, tokens: Ids, held_out: Ids, recipe: Recipe, seed: int
    ) -> None:
        self._network, self._recipe, self._seed = network, recipe, seed
        self._batches = batches_for(network.architecture, tokens, recipe, seed)
        self._held_out = batches_for(network.architecture, held_out, recipe, seed, for_scoring=True)
        self._frequencies = token_frequencies(tokens, network.variables["output_bias"].shape[0])
        self._variables = list(network.variables.values())
        self._optimizers = _Optimizers(network, recipe)
        self.steps_per_pass = self._batches.steps_per_pass
        shards = self._batches[0].divided(_SHARDS)
        self._carried = [Carried.fresh(network.architecture, len(s.tokens)) for s in shards]

        # One signature for batches and shortlists of any size, so that each is traced once.
        example = shards[0], self._carried[0], self._every_class(shards[0].targets.ravel())
        signature = tf.nest.map_structure(
            lambda array: tf.TensorSpec((None, *array.shape[1:]), array.dtype), example
        )
        self._gradients = tf.function(self._find_gradients, signature, autograph=False)
        self._score = tf.function(self._loss, signature, autograph=False)
        self._apply = tf.function(self._optimizers.apply, autograph=False)

    def step(self, index: int, learning_rate: float) -> tuple[float, int]:
        batch = self._batches[index]
        shards, rng = batch.divided(_SHARDS), np.random.default_rng([self._seed, 1, index])
        shortlists = [self._shortlist(shard.targets.ravel(), rng) for shard in shards]
        with ThreadPoolExecutor(_SHARDS) as pool:
            results = pool.map(self._gradients, shards, self._carried, shortlists)
            losses, carried, gradients = zip(*results, strict=True)
        self._carried = list(carried)
        self._apply(gradients, tf.constant(learning_rate, tf.float32))
        return float(np.mean(losses)) * batch.targets.size, batch.targets.size

    def held_out_loss(self) -> float:
        carried, losses = Carried.fresh(self._network.architecture, self._held_out.size), []
        for index in range(self._held_out.steps_per_pass):
            batch = self._held_out[index]
            loss, carried = self._score(batch, carried, self._every_class(batch.targets.ravel()))
            losses.append(float(loss))
        return float(np.mean(losses))

    def _loss(
        self, batch: Batch, carried: Carried, shortlist: Shortlist, training: bool = False
    ) -> tuple[Tensor, Carried]:
        state, present = carried.state * batch.carry, carried.present * batch.carry
        carried = carried._replace(state=state, present=present)
        return mean_loss(self._network, batch.tokens, carried, shortlist, training)

    def _find_gradients(
        self, batch: Batch, carried: Carried, shortlist: Shortlist
    ) -> tuple[Tensor, Carried, list[Tensor]]:
        with tf.GradientTape() as tape:
            loss, carried = self._loss(batch, carried, shortlist, self._recipe.dropout)
        return loss, carried, list(map(tf.convert_to_tensor, tape.gradient(loss, self._variables)))

    def _shortlist(self, targets: Ids, rng: np.random.Generator) -> Shortlist:
        if not self._recipe.shortlist:
            return self._every_class(targets)
        drawn = draw_shortlist(targets, self._frequencies, self._recipe.shortlist, rng)
        classes, log_inclusion, positions = drawn
        return Shortlist(classes.astype(np.int32), log_inclusion, positions.astype(np.int32))

    def _every_class(self, targets: Ids) -> Shortlist:
        size = len(self._frequencies)
        return Shortlist(np.arange(size, dtype=np.int32), np.zeros(size, np.float32), targets)

    def weights(self) -> Tensors:
        return self._network.weights()

    def state(self) -> Tensors:
        rest = [*self._optimizers.variables, *tf.nest.flatten(self._carried)]
        numbered = {str(n): np.asarray(tensor) for n, tensor in enumerate(rest)}
        return prefixed("weights", self.weights()) | prefixed("rest", numbered)

    def restore(self, state: Tensors) -> None:
        self._network.assign(under("weights", state))
        rest = (state[f"rest/{n}"] for n in range(len(under("rest", state))))
        for variable in self._optimizers.variables:
            variable.assign(next(rest))
        self._carried = tf.nest.pack_sequence_as(self._carried, list(rest))


class _Optimizers:
    """One for the tables that have a row for each token, at their own rate; one for the rest."""

    def __init__(self, network: Network, recipe: Recipe) -> None:
        self._all = list(network.variables.values())
        is_table = [name.startswith(("embedding", "output")) for name in network.variables]
        tables = keras.optimizers.Adam(beta_2=0.98, epsilon=recipe.table_epsilon)
        body = keras.optimizers.Adam(beta_2=0.98, weight_decay=recipe.weight_decay)
        if recipe.orthogonalise:
            body = keras.optimizers.Muon(
                adam_beta_2=0.98,
                weight_decay=recipe.weight_decay,
                momentum=0.9,
                ns_steps=recipe.orthogonalise,
            )
        self._groups = [
            (tables, recipe.table_rate, np.flatnonzero(is_table)),
            (body, 1, np.flatnonzero(np.logical_not(is_table))),
        ]
        for optimizer, _, members in self._groups:
            optimizer.build([self._all[n] for n in members])
        self.variables = [*tables.variables, *body.variables]

    def apply(self, shards: list[list[Tensor]], learning_rate: Tensor) -> None:
        summed = [tf.add_n(parts) for parts in zip(*shards, strict=True)]
        gradients, _ = tf.clip_by_global_norm(summed, float(len(shards)))
        for optimizer, factor, members in self._groups:
            optimizer.learning_rate = learning_rate * factor
            optimizer.apply([gradients[n] for n in members], [self._all[n] for n in members])
