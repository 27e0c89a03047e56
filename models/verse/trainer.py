"""Teaching the poem network."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from threadpoolctl import threadpool_limits

from inkwright.models.arrays import Floats, Ids, Tensors, prefixed, under
from inkwright.models.fitting import Progress, Run, fit
from inkwright.models.shortlist import draw_shortlist, token_frequencies
from inkwright.models.verse.batches import grouped
from inkwright.models.verse.exercises import Exercises
from inkwright.models.verse.model import VerseModel, network_type
from inkwright.models.verse.network import Dropout
from inkwright.models.verse.optimizers import clipping_scale, optimizer_for
from inkwright.models.verse.recipes import Preset, Recipe
from inkwright.models.verse.vocabulary import END, Vocabulary

_LOOK_UP_TABLES = ("embedding", "place")
_THREADS = 2
_STEPS_A_PASS = 300  # A batch has no more shards than leave this many, unless it is down to two.

Shard = tuple[float, int, Tensors]  # Its summed loss, its number of tokens, and its gradients.


def untrained(poems: Sequence[str], preset: Preset, seed: int) -> VerseModel:
    vocabulary = Vocabulary("").extended(poems, preset.characters, preset.least_count)
    architecture, kind = preset.architecture, network_type(preset.architecture)
    weights = kind.initial_weights(architecture, len(vocabulary), np.random.default_rng(seed))
    if architecture.biases:
        weights["output_bias"] = np.log(_frequencies(poems, vocabulary))
    weights = {name: tensor.astype(np.float32) for name, tensor in weights.items()}
    return VerseModel(kind(architecture, weights), vocabulary)


def train(
    poems: Sequence[str],
    held_out: Sequence[str],
    recipe: Recipe,
    start: VerseModel,
    run: Run,
    titles: Mapping[str, str] | None = None,
) -> tuple[VerseModel, Progress]:
    """`titles` is by poem, and holds only those words that say what it is about."""
    # A shard on each core keeps both busy between products too, which threaded BLAS does not.
    with threadpool_limits(1), ThreadPoolExecutor(_THREADS) as pool:
        trainer = VerseTrainer(start, poems, titles or {}, held_out, recipe, run.seed, pool)
        weights, progress = fit(trainer, recipe.schedule, run)
    return start.with_weights(weights).having_read(poems), progress


def _frequencies(poems: Sequence[str], vocabulary: Vocabulary) -> Floats:
    tokens = np.append(vocabulary.encode("".join(poems)), np.full(len(poems), END))
    return token_frequencies(tokens, len(vocabulary))


class VerseTrainer:
    def __init__(
        self,
        model: VerseModel,
        poems: Sequence[str],
        titles: Mapping[str, str],
        held_out: Sequence[str],
        recipe: Recipe,
        seed: int,
        pool: ThreadPoolExecutor,
    ) -> None:
        self._model, self._recipe, self._seed, self._pool = model, recipe, seed, pool
        self._held_out, network = held_out, model.network
        self._frequencies = _frequencies(poems, model.vocabulary)
        self._exercises = Exercises(
            poems,
            titles,
            model.vocabulary,
            self._frequencies,
            recipe.shares,
            network.reads_all_cues,
            np.random.default_rng([seed, 2]),
        )
        self._optimizers = {
            name: optimizer_for(
                recipe.optimizer, tensor, network.is_multiplied(network.architecture, name)
            )
            for name, tensor in self.weights().items()
        }
        self._pass, self._groups = 0, self._shuffled(0)
        shards = min(recipe.shards, max(_THREADS, len(self._groups) // _STEPS_A_PASS))
        self.steps_per_pass = -(-len(self._groups) // shards)

    def step(self, index: int, learning_rate: float) -> tuple[float, int]:
        recipe, shards = self._recipe, iter(self._shards(index))
        loss, tokens, gradients = next(shards)
        for more_loss, more_tokens, more_gradients in shards:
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

    def _shards(self, index: int) -> Iterable[Shard]:
        return self._pool.map(self._shard, *self._drawn(index))

    def _drawn(self, index: int) -> tuple[list[Ids], list[np.random.Generator]]:
        """The poems of each shard of a step, and a generator for each."""
        current_pass, position = divmod(index, self.steps_per_pass)
        if current_pass != self._pass:
            self._pass, self._groups = current_pass, self._shuffled(current_pass)
        groups = self._groups[position :: self.steps_per_pass]
        return groups, np.random.default_rng([self._seed, 1, index]).spawn(len(groups))

    def _shard(self, members: Ids, rng: np.random.Generator) -> Shard:
        recipe, batch = self._recipe, self._exercises.batch(members, rng)
        targets = batch.targets[batch.scored]
        shortlist = None
        if recipe.shortlist:
            shortlist = draw_shortlist(targets, self._frequencies, recipe.shortlist, rng)
        dropout = Dropout(recipe.dropout, rng) if recipe.dropout else None
        loss, gradients = self._model.network.gradients(*batch, shortlist, dropout)
        return loss, len(targets), gradients

    def _shuffled(self, current_pass: int) -> list[Ids]:
        rng = np.random.default_rng([self._seed, 0, current_pass])
        return grouped(self._exercises.poems, self._recipe.shard_tokens, rng)

    def held_out_loss(self) -> float:
        tokens = sum(len(poem) + 1 for poem in self._held_out)
        return self._model.total_loss(self._held_out) / tokens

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
