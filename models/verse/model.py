"""A poem network together with its vocabulary."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from inkwright.models.arrays import Ids
from inkwright.models.folder import load_weights, save_weights
from inkwright.models.verse.batches import EncodedPoems
from inkwright.models.verse.layout import lines_of
from inkwright.models.verse.losses import cross_entropy
from inkwright.models.verse.network import Architecture, Network
from inkwright.models.verse.panels import in_panels
from inkwright.models.verse.vocabulary import UNKNOWN, Vocabulary

UNKNOWN_CHARACTERS = 20_000  # How many characters share the unknown token's probability.

_DESCRIPTION = "network.json"


class _Description(BaseModel):
    architecture: Architecture
    characters: str


@dataclass(frozen=True)
class VerseModel:
    network: Network
    vocabulary: Vocabulary

    @classmethod
    def load(cls, folder: Path) -> "VerseModel":
        described = _Description.model_validate_json((folder / _DESCRIPTION).read_bytes())
        network = Network(described.architecture, load_weights(folder))
        return cls(network, Vocabulary(described.characters))

    def save(self, folder: Path) -> None:
        described = _Description(
            architecture=self.network.architecture, characters=self.vocabulary.characters
        )
        (folder / _DESCRIPTION).write_text(described.model_dump_json(), "utf-8")
        save_weights(folder, self.network.weights)

    def with_vocabulary(self, vocabulary: Vocabulary) -> "VerseModel":
        """A copy with a longer vocabulary, whose new characters start out as rare unknowns."""
        known = len(self.vocabulary)
        rows: Ids = np.arange(len(vocabulary))
        rows[known:] = UNKNOWN
        weights = {
            name: tensor[rows] if name in self._per_token else tensor.copy()
            for name, tensor in self.network.weights.items()
        }
        if "output_bias" in weights:
            weights["output_bias"][known:] -= math.log(len(vocabulary) - known + 1)
        return VerseModel(Network(self.network.architecture, weights), vocabulary)

    @cached_property
    def network_in_panels(self) -> Network:
        """For running forward a few poems at a time."""
        tables = {*self._per_token, "place"}
        weights = {
            name: tensor if name in tables or tensor.ndim == 1 else in_panels(tensor)
            for name, tensor in self.network.weights.items()
        }
        return Network(self.network.architecture, weights)

    @property
    def _per_token(self) -> set[str]:
        """The weights that have a row for each token."""
        first = "embedding" if self.network.architecture.embedding else "input0"
        return {first, "output", "output_bias"}

    def total_loss(self, poems: EncodedPoems) -> float:
        """Summed negative log-likelihood, by the full softmax with no masks."""

        def loss_of(members: Ids) -> float:
            batch = poems.batch(members)
            features = self.network.forward(batch.cues).features[batch.scored.ravel()]
            targets = batch.targets[batch.scored]
            loss, _ = cross_entropy(self.network.output_layer().logits(features), targets)
            return loss + int((targets == UNKNOWN).sum()) * math.log(UNKNOWN_CHARACTERS)

        with ThreadPoolExecutor(2) as pool:
            return sum(pool.map(loss_of, poems.grouped(tokens=2_000)))

    def perplexity(self, poems: Sequence[str]) -> float:
        """Punctuation and the end mark add to the loss, but only characters share it out."""
        characters = sum(len(line) for poem in poems for line in lines_of(poem))
        return math.exp(self.total_loss(EncodedPoems(poems, self.vocabulary)) / characters)
