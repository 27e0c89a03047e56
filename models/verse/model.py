"""A poem network together with its vocabulary."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from inkwright.models.arrays import Ids, Tensors
from inkwright.models.folder import save_weights, stored_weights
from inkwright.models.verse.batches import Batch, batch_of, form_only, grouped
from inkwright.models.verse.folded import FoldedNetwork
from inkwright.models.verse.layout import is_even, lines_of
from inkwright.models.verse.losses import cross_entropy
from inkwright.models.verse.network import Architecture, Network
from inkwright.models.verse.panels import in_panels
from inkwright.models.verse.residual import ResidualNetwork
from inkwright.models.verse.stacked import StackedNetwork
from inkwright.models.verse.vocabulary import UNKNOWN, Vocabulary

UNKNOWN_CHARACTERS = 20_000  # How many characters share the unknown token's probability.

_DESCRIPTION = "network.json"
_UNEVEN_SHARE = 0.02  # Of a corpus: with fewer uneven poems, they are strays.


class _Description(BaseModel):
    architecture: Architecture
    characters: str
    knows_uneven_lines: bool = False


def network_type(architecture: Architecture) -> type[Network]:
    return ResidualNetwork if architecture.feed_forward else StackedNetwork


@dataclass(frozen=True)
class VerseModel:
    network: Network
    vocabulary: Vocabulary
    knows_uneven_lines: bool = False  # Whether it has read such verse as 词.

    @classmethod
    def load(cls, folder: Path, for_writing: bool = False) -> "VerseModel":
        """One `for_writing` is laid out for a few poems at a time, and cannot be trained."""
        described = _Description.model_validate_json((folder / _DESCRIPTION).read_bytes())
        architecture = described.architecture
        kind, weights = network_type(architecture), stored_weights(folder)
        if for_writing:
            kind = FoldedNetwork if kind is ResidualNetwork else kind
            weights = (
                (name, in_panels(tensor) if kind.is_multiplied(architecture, name) else tensor)
                for name, tensor in weights
            )
        network = kind(architecture, dict(weights))
        return cls(network, Vocabulary(described.characters), described.knows_uneven_lines)

    def save(self, folder: Path) -> None:
        described = _Description(
            architecture=self.network.architecture,
            characters=self.vocabulary.characters,
            knows_uneven_lines=self.knows_uneven_lines,
        )
        (folder / _DESCRIPTION).write_text(described.model_dump_json(), "utf-8")
        save_weights(folder, self.network.weights)

    def with_vocabulary(self, vocabulary: Vocabulary) -> "VerseModel":
        """A copy with a longer vocabulary, whose new characters start out as rare unknowns."""
        known = len(self.vocabulary)
        rows: Ids = np.arange(len(vocabulary))
        rows[known:] = UNKNOWN
        per_token = self.network.per_token(self.network.architecture)
        weights = {
            name: tensor[rows] if name in per_token else tensor.copy()
            for name, tensor in self.network.weights.items()
        }
        if "output_bias" in weights:
            weights["output_bias"][known:] -= math.log(len(vocabulary) - known + 1)
        return replace(self.with_weights(weights), vocabulary=vocabulary)

    def having_read(self, poems: Sequence[str]) -> "VerseModel":
        uneven = sum(not is_even(poem) for poem in poems) >= _UNEVEN_SHARE * len(poems)
        return replace(self, knows_uneven_lines=self.knows_uneven_lines or uneven)

    def with_weights(self, weights: Tensors) -> "VerseModel":
        return replace(self, network=type(self.network)(self.network.architecture, weights))

    def scoring_batch(self, poems: Sequence[str], members: Ids) -> Batch:
        from_end = self.network.reads_all_cues
        return batch_of([form_only(poems[index], self.vocabulary, from_end) for index in members])

    def loss(self, batch: Batch) -> float:
        """Summed negative log-likelihood, by the full softmax with no masks."""
        features = self.network.forward(batch.cues).features[batch.scored.ravel()]
        targets = batch.targets[batch.scored]
        loss, _ = cross_entropy(self.network.output_layer().logits(features), targets)
        return loss + int((targets == UNKNOWN).sum()) * math.log(UNKNOWN_CHARACTERS)

    def total_loss(self, poems: Sequence[str]) -> float:
        def loss_of(members: Ids) -> float:
            return self.loss(self.scoring_batch(poems, members))

        with ThreadPoolExecutor(2) as pool:
            return sum(pool.map(loss_of, grouped(poems, tokens=2_000)))

    def perplexity(self, poems: Sequence[str]) -> float:
        """Punctuation and the end mark add to the loss, but only characters share it out."""
        characters = sum(len(line) for poem in poems for line in lines_of(poem))
        return math.exp(self.total_loss(poems) / characters)
