"""The poem networks that can be trained, and how."""

from pydantic import BaseModel

from inkwright.models.fitting import Schedule
from inkwright.models.verse.cells import CellName
from inkwright.models.verse.exercises import Shares
from inkwright.models.verse.network import Architecture
from inkwright.models.verse.optimizers import OptimizerName


class Recipe(BaseModel, frozen=True, extra="forbid"):
    schedule: Schedule
    optimizer: OptimizerName = "adam"
    shards: int = 2  # Parts of a batch, worked on two at a time. A small corpus gets fewer.
    shard_tokens: int  # A shard always has at least one poem.
    shortlist: int = 0  # Classes that a sampled softmax adds to the targets; 0 scores them all.
    clip: float = 1.0  # The greatest norm of the mean gradient; 0 for no limit.
    table_rate: float = 1.0  # How much faster look-up tables learn: each row is seldom used.
    weight_decay: float = 0
    dropout: float = 0
    shares: Shares = Shares()


class Preset(BaseModel, frozen=True, extra="forbid"):
    architecture: Architecture
    characters: int
    least_count: int = 2  # Rarer characters stay unknown, so that the unknown mark is learned.
    recipe: Recipe


def _small(cell: CellName) -> Preset:
    return Preset(
        architecture=Architecture(cell=cell, layers=(128, 128), embedding=64),
        characters=6000,
        recipe=Recipe(
            schedule=Schedule(learning_rate=0.004, passes=30),
            shard_tokens=400,
            shortlist=500,
            table_rate=4,
            dropout=0.1,
        ),
    )


_ALL_TASKS = Shares(
    free=0.04, both_ways=0.2, roles=0.7, title=0.55, keywords=0.4, given=0.25, couplets=0.3
)

PRESETS = {
    "default": Preset(
        architecture=Architecture(cell="lstm", layers=(512, 512), embedding=384, feed_forward=1024),
        characters=8000,
        recipe=Recipe(
            schedule=Schedule(learning_rate=0.004, passes=20, decay=0.85),
            optimizer="muon",
            shards=24,
            shard_tokens=2000,
            shortlist=1000,
            table_rate=1.25,
            weight_decay=0.17,
            dropout=0.12,
            shares=_ALL_TASKS,
        ),
    ),
    "quick": Preset(
        architecture=Architecture(cell="lstm", layers=(256,), embedding=128, feed_forward=256),
        characters=8000,
        recipe=Recipe(
            schedule=Schedule(learning_rate=0.008, passes=12, decay=0.85),
            optimizer="muon",
            shard_tokens=1000,
            shortlist=400,
            table_rate=2,
            weight_decay=0.05,
            shares=_ALL_TASKS,
        ),
    ),
    "classic": Preset(
        architecture=Architecture(cell="tanh", layers=(100,), biases=False),
        characters=6000,
        least_count=1,
        recipe=Recipe(
            schedule=Schedule(learning_rate=0.002, passes=100, decay=0, report_every=100),
            optimizer="sgd",
            shards=1,
            shard_tokens=1,
            clip=0,
        ),
    ),
    "small-rnn": _small("tanh"),
    "small-gru": _small("gru"),
    "small-lstm": _small("lstm"),
}


def fine_tuning(architecture: Architecture) -> Recipe:
    is_residual = bool(architecture.feed_forward)
    return Recipe(
        schedule=Schedule(learning_rate=0.0005 if is_residual else 0.0015, passes=3),
        shard_tokens=900,
        shortlist=1000,
        table_rate=3,
        dropout=0.2,
        shares=_ALL_TASKS if is_residual else Shares(),
    )
