"""A stream of tokens as training batches. Batch `index` is the same whenever it is asked for."""

from typing import NamedTuple

import numpy as np

from inkwright.models.arrays import Floats, Ids
from inkwright.models.prose.architectures import Architecture, Stateful
from inkwright.models.prose.recipes import Recipe

_FRESH_START_CHANCE = 0.03
_SHORTEST_LANE = 512  # Tokens. The pointer needs something to look back on.


class Batch(NamedTuple):
    tokens: Ids  # (batch, time)
    targets: Ids  # (batch, predictions)
    carry: Floats  # (batch, 1): one where the previous batch's state goes on, else zero

    def divided(self, most: int) -> list["Batch"]:
        count = min(most, len(self.tokens))
        shares = (slice(first, None, count) for first in range(count))
        return [Batch(self.tokens[rows], self.targets[rows], self.carry[rows]) for rows in shares]


class Lanes:
    """For a stateful network: parallel places in the text, each read on from batch to batch."""

    def __init__(self, tokens: Ids, recipe: Recipe, seed: int, for_scoring: bool) -> None:
        self._tokens, self._unroll, self._seed = tokens, recipe.unroll, seed
        self._fresh_start_chance = 0 if for_scoring else _FRESH_START_CHANCE
        self.size = int(np.clip(len(tokens) // _SHORTEST_LANE, 1, recipe.batch))
        self.steps_per_pass = max(1, len(tokens) // (self.size * recipe.unroll))

    def __getitem__(self, index: int) -> Batch:
        starts = np.arange(self.size) * len(self._tokens) // self.size + index * self._unroll
        windows = self._tokens.take(starts[:, None] + np.arange(self._unroll + 1), mode="wrap")
        # A prompt is read from a fresh state, so training must meet fresh states too.
        chances = np.random.default_rng([self._seed, 0, index]).random((self.size, 1))
        carry = (chances >= self._fresh_start_chance).astype(np.float32)
        return Batch(windows[:, :-1], windows[:, 1:], carry)


class Windows:
    """For a windowed network: every window of the text in a shuffled order, and the token after."""

    def __init__(self, tokens: Ids, recipe: Recipe, seed: int, window: int) -> None:
        self._tokens, self._window = tokens, window
        self._order = np.random.default_rng(seed).permutation(len(tokens))
        self.size = recipe.batch
        self.steps_per_pass = max(1, len(tokens) // self.size)

    def __getitem__(self, index: int) -> Batch:
        starts = self._order.take(index * self.size + np.arange(self.size), mode="wrap")
        windows = self._tokens.take(starts[:, None] + np.arange(self._window + 1), mode="wrap")
        return Batch(windows[:, :-1], windows[:, -1:], np.zeros((self.size, 1), np.float32))


def batches_for(
    architecture: Architecture, tokens: Ids, recipe: Recipe, seed: int, for_scoring: bool = False
) -> Lanes | Windows:
    if isinstance(architecture, Stateful):
        return Lanes(tokens, recipe, seed, for_scoring)
    return Windows(tokens, recipe, seed, architecture.window)
