"""The continuation networks that can be trained, and how."""

from pydantic import BaseModel

from inkwright.models.fitting import Schedule
from inkwright.models.prose.architectures import Architecture, CellName, Stateful, Windowed

OTHER_GENRE = "other"
GENRES = ("scifi", "mystery", "fantasy", "horror", "adventure", "romance", "everyday", OTHER_GENRE)


class Recipe(BaseModel, frozen=True, extra="forbid"):
    schedule: Schedule
    batch: int  # Windows a step.
    unroll: int = 32  # Tokens in a stateful network's training window.
    look_back: int = 480  # The pointer's places before it. What it learns holds for more.
    shortlist: int = 0  # Classes that a sampled softmax adds to the targets; 0 scores them all.
    table_rate: float = 1  # Multiplies the learning rate of the tables with a row for each token.
    table_epsilon: float = 1e-7  # Adam's. A larger one leaves alone the rows of absent tokens.
    table_decay: float = 0
    orthogonalise: int = 0  # Newton-Schulz steps of the Muon optimizer; 0 uses Adam.
    weight_decay: float = 0
    dropout: bool = True  # At the architecture's rate.
    # The share of the change in the weights that is kept. On a small corpus, going too far and
    # coming part of the way back does better than going gently.
    kept: float = 1


class Preset(BaseModel, frozen=True, extra="forbid"):
    architecture: Architecture
    tokens: int
    swaps_names: bool = False  # Given enough books to draw names from.
    recipe: Recipe


def _small(cell: CellName) -> Preset:
    return Preset(
        architecture=Stateful(
            cell=cell, layers=(128, 128), embedding=64, feedforward=128, dropout=0.1
        ),
        tokens=1024,
        recipe=Recipe(schedule=Schedule(learning_rate=0.005, passes=30), batch=16, table_rate=5),
    )


PRESETS = {
    "default": Preset(
        architecture=Stateful(
            layers=(512,) * 4, embedding=384, feedforward=1536, dropout=0.1, genres=GENRES
        ),
        tokens=8192,
        swaps_names=True,
        recipe=Recipe(
            schedule=Schedule(learning_rate=0.003, passes=30, decay=0.8),
            batch=384,
            unroll=96,
            look_back=960,
            table_rate=4,
            table_decay=0.02,
            orthogonalise=5,
            weight_decay=0.2,
        ),
    ),
    "quick": Preset(
        architecture=Stateful(layers=(256,), embedding=160, feedforward=512),
        tokens=4096,
        recipe=Recipe(
            schedule=Schedule(learning_rate=0.01, passes=12, decay=0.8),
            batch=64,
            shortlist=200,
            table_rate=3.5,
            orthogonalise=4,
            weight_decay=0.05,
        ),
    ),
    "classic": Preset(
        architecture=Windowed(window=20, embedding=32, filters=32, layers=(256,), dropout=0.2),
        tokens=10_000,
        recipe=Recipe(schedule=Schedule(learning_rate=0.001, passes=30, decay=0), batch=128),
    ),
    "small-rnn": _small("simple"),
    "small-gru": _small("gru"),
    "small-lstm": _small("lstm"),
}

FINE_TUNING = Recipe(
    schedule=Schedule(learning_rate=0.0004, passes=2),
    batch=32,
    table_rate=12,
    table_epsilon=1e-5,
    orthogonalise=4,
    dropout=False,
    kept=0.7,
)
NEW_LANGUAGE = Recipe(
    schedule=Schedule(learning_rate=0.001, passes=4), batch=32, shortlist=400, table_rate=32
)
