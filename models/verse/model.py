"""A poem network together with its vocabulary."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from inkwright.models.arrays import Ids, log_softmax
from inkwright.models.folder import load_weights, save_weights
from inkwright.models.verse.batches import EncodedPoems
from inkwright.models.verse.layout import lines_of
from inkwright.models.verse.network import Architecture, Network
from inkwright.models.verse.vocabulary import UNKNOWN, Vocabulary

UNKNOWN_CHARACTERS = 20_000  # How many characters share the unknown token's probability.

_DESCRIPTION = "network.json"
_PER_TOKEN_WEIGHTS = ("embedding", "output", "output_bias")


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
        known, architecture = len(self.vocabulary), self.network.architecture
        rows: Ids = np.arange(len(vocabulary))
        rows[known:] = UNKNOWN
        per_token = _PER_TOKEN_WEIGHTS + (() if architecture.embedding else ("input0",))
        weights = {
            name: tensor[rows] if name in per_token else tensor.copy()
            for name, tensor in self.network.weights.items()
        }
        if "output_bias" in weights:
            weights["output_bias"][known:] -= math.log(len(vocabulary) - known + 1)
        return VerseModel(Network(architecture, weights), vocabulary)

    def total_loss(self, poems: EncodedPoems) -> float:
        """Summed negative log-likelihood, by the full softmax with no masks."""
        total = 0.0
        for members in poems.grouped(tokens=2_000):
            batch = poems.batch(members)
            features = self.network.forward(batch.cues).features[batch.scored.ravel()]
            targets = batch.targets[batch.scored]
            logits = self.network.output_layer().logits(features)
            chosen = log_softmax(logits)[np.arange(len(targets)), targets]
            total -= float(chosen.sum(dtype=np.float64))
            total += int((targets == UNKNOWN).sum()) * math.log(UNKNOWN_CHARACTERS)
        return total

    def perplexity(self, poems: Sequence[str]) -> float:
        """Punctuation and the end mark add to the loss, but only characters share it out."""
        characters = sum(len(line) for poem in poems for line in lines_of(poem))
        return math.exp(self.total_loss(EncodedPoems(poems, self.vocabulary)) / characters)
