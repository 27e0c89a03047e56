"""All that an engine has to be. It is synchronous, and knows nothing of Discord or SQLite."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Generic, Protocol, TypeVar, runtime_checkable

from pydantic import BaseModel, Field

from inkwright.engines.corpus.documents import Corpus
from inkwright.engines.corpus.files import Source
from inkwright.models.fitting import Run

MAX_SEED = 2**32 - 1

Creativity = Annotated[
    float, Field(ge=0, le=2, description="Sampling temperature: 0 is greedy, and 1 is free")
]


class Options(BaseModel, frozen=True, extra="forbid"):
    """Each field of a subclass becomes an option of the slash command and of the subcommand."""

    text: str = Field(max_length=4000, description="The prompt")
    creativity: Creativity = 0.8
    seed: int | None = Field(
        default=None, ge=0, le=MAX_SEED, description="The same seed and options give the same text"
    )


OptionsT = TypeVar("OptionsT", bound=Options)
ModelT = TypeVar("ModelT")
ScoredT = TypeVar("ScoredT", contravariant=True)


@dataclass(frozen=True)
class Request(Generic[OptionsT]):
    options: OptionsT  # `model_fields_set` tells what was asked for from what is only a default.
    seed: int
    deadline: float  # By `time.perf_counter`.
    blocked_words: Sequence[str] = ()


class Generation(BaseModel, frozen=True):
    text: str  # What the engine wrote, and nothing else.
    lead: str = ""  # The user's text, if `text` carries straight on from it.
    title: str = ""
    summary: str = ""  # A few words on what it is: "七绝 · 十一真".
    notes: list[str] = []
    chart: str = ""  # Shown on request.
    follow_ups: dict[str, dict[str, Any]] = {}  # A label, and the options that it changes.


class Engine(Protocol[OptionsT, ModelT]):
    name: str
    description: str
    options: type[OptionsT]
    shipped_model: Path

    def load(self, folder: Path) -> ModelT: ...

    def generate(self, model: ModelT, request: Request[OptionsT]) -> Generation:
        """Called from several threads at once. Raise `InkwrightError` to refuse."""


@dataclass(frozen=True)
class Lesson:
    corpus: Corpus
    training: list[str]
    held_out: list[str]
    base: Path | None  # The model to fine-tune; without one, `preset` is trained from scratch.
    preset: str
    run: Run


@runtime_checkable
class Learner(Protocol[ScoredT]):
    """What an engine adds in order to have `/retrain`, `train` and `eval`."""

    measure: str  # The name of its score, of which lower is better.
    presets: Collection[str]  # One of them is "default".

    def read(self, sources: Sequence[Source], field: str | None) -> Corpus: ...

    def train(self, lesson: Lesson, folder: Path) -> dict[str, Any]:
        """Write a model into the empty `folder`, and return an account for its manifest."""

    def score(self, model: ScoredT, documents: Sequence[str]) -> float: ...

    def evaluate(self, model: ScoredT, sources: Sequence[Source], field: str | None) -> float:
        """The score on whole files."""

    def sample_options(self, documents: Sequence[str]) -> dict[str, Any]:
        """Options that show what a model makes of this kind of text."""


@runtime_checkable
class Illustrator(Protocol):
    """What an engine adds in order to have a Picture button and `--picture`."""

    def picture(self, generation: Generation, with_pinyin: bool) -> bytes:
        """A PNG."""


AnyEngine = Engine[Any, Any]
