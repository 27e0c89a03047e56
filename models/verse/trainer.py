"""Teaching the poem network."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from threadpoolctl import threadpool_limits

from inkwright.models.arrays import Ids, Tensors, prefixed, under
from inkwright.models.fitting import Progress, Run, fit
from inkwright.models.shortlist import draw_shortlist, token_frequencies
from inkwright.models.verse.batches import EncodedPoems
from inkwright.models.verse.model import VerseModel
from inkwright.models.verse.network import Network, initial_weights
from inkwright.models.verse.optimizers import OPTIMIZERS, clipping_scale
from inkwright.models.verse.recipes import Preset, Recipe
from inkwright.models.verse.vocabulary import Vocabulary

_LOOK_UP_TABLES = ("embedding", "place")


def untrained(poems: Sequence[str], preset: Preset, seed: int) -> VerseModel:
    vocabulary = Vocabulary("").extended(poems, preset.characters, preset.least_count)
    frequencies = token_frequencies(EncodedPoems(poems, vocabulary).tokens, len(vocabulary))
    weights = initial_weights(preset.architecture, frequencies, np.random.default_rng(seed))
    return VerseModel(Network(preset.architecture, weights), vocabulary)


def train(
    poems: Sequence[str], held_out: Sequence[str], recipe: Recipe, start: VerseModel, run: Run
) -> tuple[VerseModel, Progress]:
    # A shard on each core keeps both busy between products too, which threaded BLAS does not.
    with threadpool_limits(1), ThreadPoolExecutor(recipe.shards) as pool:
        trainer = VerseTrainer(start, poems, held_out, recipe, run.seed, pool)
        weights, progress = fit(trainer, recipe.schedule, run)
    return VerseModel(Network(start.network.architecture, weights), start.vocabulary), progress


class VerseTrainer:
    def __init__(
        self,
        model: VerseModel,
        poems: Sequence[str],
        held_out: Sequence[str],
        recipe: Recipe,
        seed: int,
        pool: ThreadPoolExecutor,
    ) -> None:
        self._model, self._recipe, self._seed, self._pool = model, recipe, seed, pool
        self._poems = EncodedPoems(poems, model.vocabulary)
        self._held_out = EncodedPoems(held_out, model.vocabulary)
        self._frequencies = token_frequencies(self._poems.tokens, len(model.vocabulary))
        self._optimizers = {
            name: OPTIMIZERS[recipe.optimizer](tensor) for name, tensor in self.weights().items()
        }
        self._pass, self._groups = 0, self._shuffled(0)
        self.steps_per_pass = -(-len(self._groups) // recipe.shards)

    def step(self, index: int, learning_rate: float) -> tuple[float, int]:
        recipe = self._recipe
        current_pass, position = divmod(index, self.steps_per_pass)
        if current_pass != self._pass:
            self._pass, self._groups = current_pass, self._shuffled(current_pass)
        groups = self._groups[position :: self.steps_per_pass]
        rngs = np.random.default_rng([self._seed, 1, index]).spawn(len(groups))
        (loss, tokens, gradients), *others = self._pool.map(self._shard, groups, rngs)
        for more_loss, more_tokens, more_gradients in others:
            loss, tokens = loss + more_loss, tokens + more_tokens
            for name, gradient in more_gradients.items():
                gradients[name] += gradient
        scale = clipping_scale(gradients, recipe.clip * tokens) if recipe.clip else 1.0

        def update(name: str) -> None:
            weights = self.weights()[name]
            change = self._optimizers[name].direction(gradients[name] * scale, index + 1)
            rate = learning_rate * (recipe.table_rate if name in _LOOK_UP_TABLES else 1)
            if recipe.weight_decay and weights.ndim == 2:
                weights *= 1 - learning_rate * recipe.weight_decay
            weights -= rate * change

        list(self._pool.map(update, gradients))
        return loss, tokens

    def _shard(self, members: Ids, rng: np.random.Generator) -> tuple[float, int, Tensors]:
        recipe = self._recipe
        batch = self._poems.batch(members, rng.random(len(members)) < recipe.free_share)
        targets = batch.targets[batch.scored]
        shortlist = None
        if recipe.shortlist:
            shortlist = draw_shortlist(targets, self._frequencies, recipe.shortlist, rng)
        dropout = (recipe.dropout, rng) if recipe.dropout else None
        loss, gradients = self._model.network.gradients(*batch, shortlist, dropout)
        return loss, len(targets), gradients

    def _shuffled(self, current_pass: int) -> list[Ids]:
        rng = np.random.default_rng([self._seed, 0, current_pass])
        return self._poems.grouped(self._recipe.shard_tokens, rng)

    def held_out_loss(self) -> float:
        return self._model.total_loss(self._held_out) / len(self._held_out.tokens)

    def weights(self) -> Tensors:
        return self._model.network.weights

    def state(self) -> Tensors:
        state = prefixed("weights", self.weights())
        for name, optimizer in self._optimizers.items():
            state |= prefixed(name, optimizer.state)
        return state

    def restore(self, state: Tensors) -> None:
        self.weights().update(under("weights", state))
        for name, optimizer in self._optimizers.items():
            optimizer.state = under(name, state)
