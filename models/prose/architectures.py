"""The two kinds of continuation network, described without importing Keras."""

from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field

from inkwright.models.arrays import Floats
from inkwright.models.prose.tokenizers import Subwords, Words

CellName = Literal["simple", "gru", "lstm"]


class _Recurrent(BaseModel, frozen=True, extra="forbid"):
    cell: CellName = "lstm"
    layers: tuple[int, ...]
    embedding: int
    dropout: float = 0
    is_verse: bool = False  # Whether what it last learned from was in lines.


class Stateful(_Recurrent, frozen=True):
    """Reads a subword at a time and carries its state on. Input and output share an embedding."""

    kind: Literal["stateful"] = "stateful"
    feedforward: int  # The width of the layer that follows each recurrent one.
    pointer: bool = True  # See `pointer`.
    genres: tuple[str, ...] = ()  # What it can be told. The state ends in a flag for each.

    @property
    def window(self) -> int:
        return 1

    @property
    def states_per_layer(self) -> int:
        return 2 if self.cell == "lstm" else 1

    @property
    def state_size(self) -> int:
        return sum(self.layers) * self.states_per_layer + len(self.genres)

    @property
    def tokenizer(self) -> type[Subwords]:
        return Subwords


class Windowed(_Recurrent, frozen=True):
    """Reads the last few words afresh for each prediction, through a convolution and pooling."""

    kind: Literal["windowed"] = "windowed"
    window: int
    filters: int
    pointer: Literal[False] = False
    genres: tuple[()] = ()

    @property
    def state_size(self) -> int:
        return 1  # It carries nothing on, but an export cannot have an empty input.

    @property
    def tokenizer(self) -> type[Words]:
        return Words


Architecture = Annotated[Stateful | Windowed, Field(discriminator="kind")]


def first_state(architecture: Architecture, genre: str | None = None) -> Floats:
    """Before anything is read. A genre that the network does not know is as good as none."""
    state = np.zeros(architecture.state_size, np.float32)
    state[len(state) - len(architecture.genres) :] = [genre == g for g in architecture.genres]
    return state
