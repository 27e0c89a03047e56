"""Passages as training batches. Batch `index` is the same whenever it is asked for."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from inkwright.models.arrays import Floats, Ids, Mask
from inkwright.models.prose.architectures import Architecture, Stateful, Windowed, first_state
from inkwright.models.prose.passages import Passes
from inkwright.models.prose.recipes import Recipe

_SHORTEST_LANE = 512  # Tokens. The pointer needs something to look back on.


class Batch(NamedTuple):
    tokens: Ids  # (batch, time)
    targets: Ids  # (batch, predictions)
    carry: Floats  # (batch, 1): one where the previous batch's state goes on, else zero
    first_state: Floats  # (batch, state): what the others start from

    def divided(self, most: int) -> list["Batch"]:
        count = min(most, len(self.tokens))
        return [Batch._make(part[first::count] for part in self) for first in range(count)]


class Lanes:
    """For a stateful network: parallel places in the text, each read on from batch to batch."""

    def __init__(self, architecture: Stateful, passes: Passes, recipe: Recipe) -> None:
        self._passes, self._unroll = passes, recipe.unroll
        self._genres = (None, *architecture.genres)
        self._first_states = np.array([first_state(architecture, g) for g in self._genres])
        self._windows_of = lru_cache(1)(self._laid_out)
        windows = self._windows_of(0)[0]
        self.tokens = windows[:, 1:].ravel()
        self.size = int(np.clip(len(self.tokens) // _SHORTEST_LANE, 1, recipe.batch))
        self.steps_per_pass = max(1, len(windows) // self.size)

    def __getitem__(self, index: int) -> Batch:
        number, step = divmod(index, self.steps_per_pass)
        windows, goes_on, genres = self._windows_of(number)
        rows = (np.arange(self.size) * len(windows) // self.size + step) % len(windows)
        carry = (goes_on[rows, None] & (step > 0)).astype(np.float32)
        return Batch(windows[rows, :-1], windows[rows, 1:], carry, self._first_states[genres[rows]])

    def _laid_out(self, number: int) -> tuple[Ids, Mask, Ids]:
        """Every window of a pass, whether it goes on from the one before, and its genre.

        A passage is cut to whole windows, and each pass loses different ends.
        """
        passages, span = self._passes(number), self._unroll + 1
        whole = [passage for passage in passages if len(passage.tokens) >= span] or [
            passages[0]._replace(tokens=np.resize(passages[0].tokens, span))
        ]
        windows = [sliding_window_view(tokens, span)[:: self._unroll] for tokens, _ in whole]
        counts = list(map(len, windows))
        genres = [self._genres.index(genre) if genre in self._genres else 0 for _, genre in whole]
        goes_on = np.concatenate([np.arange(count) > 0 for count in counts])
        return np.concatenate(windows), goes_on, np.repeat(genres, counts)


class Windows:
    """For a windowed network: every window of the text in a shuffled order, and the token after."""

    def __init__(self, architecture: Windowed, passes: Passes, recipe: Recipe, seed: int) -> None:
        self.tokens = np.concatenate([passage.tokens[1:] for passage in passes(0)])
        self._window = architecture.window
        self._order = np.random.default_rng(seed).permutation(len(self.tokens))
        self.size = recipe.batch
        self.steps_per_pass = max(1, len(self.tokens) // self.size)

    def __getitem__(self, index: int) -> Batch:
        starts = self._order.take(index * self.size + np.arange(self.size), mode="wrap")
        windows = self.tokens.take(starts[:, None] + np.arange(self._window + 1), mode="wrap")
        nothing = np.zeros((self.size, 1), np.float32)
        return Batch(windows[:, :-1], windows[:, -1:], nothing, nothing)


def batches_for(
    architecture: Architecture, passes: Passes, recipe: Recipe, seed: int
) -> Lanes | Windows:
    if isinstance(architecture, Stateful):
        return Lanes(architecture, passes, recipe)
    return Windows(architecture, passes, recipe, seed)
