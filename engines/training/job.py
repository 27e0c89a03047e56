"""What a training process is asked to do, and what it says back, a JSON line at a time."""

import os
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from inkwright.engines.corpus.layouts import Layout
from inkwright.engines.protocol import MAX_SEED, AnyEngine
from inkwright.engines.running.registry import as_learner
from inkwright.language import Language, current_language
from inkwright.models.errors import InkwrightError
from inkwright.models.fitting import Progress

LOSS_CURVE = "loss.png"


class TrainingOptions(BaseModel, frozen=True, extra="forbid"):
    """Shared by `/retrain` and `inkwright train`, which both derive their options from it."""

    minutes: float = Field(
        default=2, ge=0.01, le=10_000, description="The longest that training may take"
    )
    steps: int | None = Field(
        default=None,
        ge=1,
        le=10**9,
        description="A budget in place of minutes: the same steps and seed give the same model",
    )
    seed: int = Field(default=0, ge=0, le=MAX_SEED, description="The seed of training's choices")
    preset: str | None = Field(
        default=None, max_length=40, description="Train this network from scratch, such as classic"
    )
    from_scratch: bool = Field(
        default=False, description="Start from random weights, not a trained model"
    )
    from_current: bool = Field(
        default=False, description="Build on the active model, not the shipped one"
    )
    field: str | None = Field(
        default=None,
        max_length=100,
        description="The column or field with the text, if that is unclear",
    )
    layout: Layout | None = Field(
        default=None, description="How the documents stand in the file, if that is unclear"
    )
    name: str | None = Field(default=None, max_length=40, description="A name for the new model")
    dry_run: bool = Field(default=False, description="Only report what the corpus holds")

    @property
    def is_fine_tuning(self) -> bool:
        return not self.from_scratch and self.preset is None

    def require_possible(self, engine: AnyEngine) -> None:
        presets = as_learner(engine).presets
        if self.preset not in (None, *presets):
            choices = ", ".join(presets)
            raise InkwrightError(
                "{name} should be one of {choices}.", name="preset", choices=choices
            )
        if self.from_current and not self.is_fine_tuning:
            raise InkwrightError("A preset or from_scratch cannot also build on the current model.")


def require_usable(output: Path) -> None:
    """Found out now, and not after hours of training."""
    nearest = next(path for path in (output, *output.absolute().parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InkwrightError("Cannot write to {output}: name another folder.", output=output)
    if any(output.glob("*")):
        raise InkwrightError("{output} is not empty: name a new folder.", output=output)


class ReadingLimits(BaseModel, frozen=True):
    """For a corpus that is small once compressed. A larger one gets more."""

    seconds: float = 17  # Of processor time.
    mib: float = 500


class Job(BaseModel, frozen=True):
    engine: str
    files: list[Path]
    max_bytes: int
    options: TrainingOptions
    version: str
    current: Path  # The model to beat.
    draft: Path  # Where to write the new one.
    checkpoints: Path | None = None
    resume: bool = False
    reading: ReadingLimits = ReadingLimits()
    language: Language = Field(default_factory=current_language)


class Found(BaseModel, frozen=True):
    kind: Literal["found"] = "found"
    documents: int
    unit: str
    characters: int
    layouts: list[Layout]
    titled: int
    skipped: dict[str, int]
    examples: dict[str, str]  # By the reasons of `skipped`.
    sample: str
    sample_title: str


class Note(BaseModel, frozen=True):
    kind: Literal["note"] = "note"
    message: str


class Stepped(BaseModel, frozen=True):
    kind: Literal["stepped"] = "stepped"
    progress: Progress


class Trained(BaseModel, frozen=True):
    kind: Literal["trained"] = "trained"
    measure: str
    before: float  # The current model's score on the held-out part.
    after: float
    sample_before: str
    sample_after: str
    checkpoint: Path | None  # To be removed once the model is safely stored.

    @property
    def is_better(self) -> bool:
        return self.after < self.before


class Refused(BaseModel, frozen=True):
    kind: Literal["refused"] = "refused"
    message: str


Event = Found | Note | Stepped | Trained | Refused
EVENTS: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="kind")])
