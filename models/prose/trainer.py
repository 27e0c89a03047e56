"""Teaching a continuation network, on whichever backend Keras has."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import keras
import numpy as np

from inkwright.models.arrays import Ids, Tensors, prefixed, under
from inkwright.models.fitting import Progress, Run, fit
from inkwright.models.prose.architectures import Architecture
from inkwright.models.prose.batches import Batch, batches_for
from inkwright.models.prose.losses import Carried
from inkwright.models.prose.networks import Network, Tensor
from inkwright.models.prose.optimizers import Optimizers
from inkwright.models.prose.passages import Passage, Passes
from inkwright.models.prose.recipes import Recipe
from inkwright.models.shortlist import Shortlist, draw_shortlist, token_frequencies


class Shard(NamedTuple):
    batch: Batch
    carried: Carried
    shortlist: Shortlist | None = None
    seeds: Ids | None = None  # (dropout layers, 2). Shards that shared a generator would race.


class Backend(Protocol):
    """The compiled steps. A batch is divided into so many `shards`, which run side by side."""

    shards: int
    lstm: type[keras.layers.LSTM]

    def compile(self, network: Network, optimizers: Optimizers, dropout: bool) -> None: ...

    def learn(self, shards: list[Shard], learning_rate: float) -> tuple[float, list[Carried]]: ...

    def score(self, batch: Batch, carried: Carried) -> tuple[Tensor, Carried]: ...


def train(
    architecture: Architecture,
    size: int,
    start: Tensors,
    passes: Passes,
    held_out: Ids,
    recipe: Recipe,
    run: Run,
    backend: Callable[[], Backend],
) -> tuple[Tensors, Progress]:
    """`size` is the vocabulary's. Whatever `start` lacks starts out random."""
    keras.utils.set_random_seed(run.seed)
    trainer = ProseTrainer(architecture, size, start, passes, held_out, recipe, run.seed, backend())
    return fit(trainer, recipe.schedule, run)


class ProseTrainer:
    def __init__(
        self,
        architecture: Architecture,
        size: int,
        start: Tensors,
        passes: Passes,
        held_out: Ids,
        recipe: Recipe,
        seed: int,
        backend: Backend,
    ) -> None:
        self._recipe, self._seed, self._backend = recipe, seed, backend
        self._start = start
        self._batches = batches_for(architecture, passes, recipe, seed)
        self._held_out = batches_for(architecture, lambda _: [Passage(held_out)], recipe, seed)
        self.steps_per_pass = self._batches.steps_per_pass
        self._frequencies = token_frequencies(self._batches.tokens, size)
        self._network = Network(architecture, size, backend.lstm)
        self._network.assign({"output_bias": np.log(self._frequencies)} | start)
        self._optimizers = Optimizers(self._network, recipe)
        shards = self._batches[0].divided(backend.shards)
        self._carried = [self._fresh(len(shard.tokens)) for shard in shards]
        backend.compile(self._network, self._optimizers, recipe.dropout)

    def step(self, index: int, learning_rate: float) -> tuple[float, int]:
        batch, rng = self._batches[index], np.random.default_rng([self._seed, 1, index])
        shards = [
            Shard(shard, carried, self._shortlist(shard.targets.ravel(), rng), self._seeds(rng))
            for shard, carried in zip(batch.divided(len(self._carried)), self._carried, strict=True)
        ]
        loss, self._carried = self._backend.learn(shards, learning_rate)
        return loss * batch.targets.size, batch.targets.size

    def held_out_loss(self) -> float:
        reached = self._network.weights()
        self._network.assign(self.weights())
        carried, losses = self._fresh(self._held_out.size), []
        for index in range(self._held_out.steps_per_pass):
            loss, carried = self._backend.score(self._held_out[index], carried)
            losses.append(float(loss))
        self._network.assign(reached)
        return float(np.mean(losses))

    def weights(self) -> Tensors:
        """Those that would be kept, and so those that are scored."""
        weights = self._network.weights()
        for name, first in self._start.items():
            weights[name] = first + self._recipe.kept * (weights[name] - first)
        return weights

    def state(self) -> Tensors:
        rest = [*self._optimizers.variables, *keras.tree.flatten(self._carried)]
        numbered = {str(n): np.asarray(tensor) for n, tensor in enumerate(rest)}
        return prefixed("weights", self._network.weights()) | prefixed("rest", numbered)

    def restore(self, state: Tensors) -> None:
        self._network.assign(under("weights", state))
        rest = (state[f"rest/{n}"] for n in range(len(under("rest", state))))
        for variable in self._optimizers.variables:
            variable.assign(next(rest))
        self._carried = keras.tree.pack_sequence_as(self._carried, list(rest))

    def _fresh(self, lanes: int) -> Carried:
        return Carried.fresh(self._network.architecture, lanes, self._recipe.look_back)

    def _seeds(self, rng: np.random.Generator) -> Ids:
        return rng.integers(1 << 30, size=(len(self._network.seeds), 2), dtype=np.int32)

    def _shortlist(self, targets: Ids, rng: np.random.Generator) -> Shortlist | None:
        if not self._recipe.shortlist:
            return None
        drawn = draw_shortlist(targets, self._frequencies, self._recipe.shortlist, rng)
        classes, log_inclusion, positions = drawn
        return Shortlist(classes.astype(np.int32), log_inclusion, positions.astype(np.int32))
