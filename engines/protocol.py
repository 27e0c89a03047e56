"""All that an engine has to be. It is synchronous, and knows nothing of Discord or SQLite.

What it may also declare, from help examples to buttons, is in `traits.py`.
"""

import secrets
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Generic, Protocol, TypeVar, runtime_checkable

from pydantic import BaseModel, Field

from inkwright.engines.corpus.documents import Corpus
from inkwright.engines.corpus.files import Source
from inkwright.models.errors import InkwrightError
from inkwright.models.fitting import Run
from inkwright.models.remote import RemoteModel

MAX_SEED = 2**32 - 1

Creativity = Annotated[
    float, Field(ge=0, le=2, description="How adventurous the wording is: 0 plays safe, 2 is wild")
]


class Prompt(BaseModel, frozen=True, extra="forbid"):
    """Each field of a subclass becomes an option of the slash command and of the subcommand.

    An engine that only judges the text builds on this. It has no seed, and uses up no quota.
    """

    text: str = Field(max_length=4000, description="The prompt")


class Options(Prompt, frozen=True):
    """An engine that writes builds on this."""

    creativity: Creativity = 0.8
    seed: int | None = Field(
        default=None, ge=0, le=MAX_SEED, description="The same seed and options give the same text"
    )


def seed_for(options: Prompt) -> int:
    if not isinstance(options, Options):
        return 0
    return secrets.randbelow(MAX_SEED) if options.seed is None else options.seed


OptionsT = TypeVar("OptionsT", bound=Prompt)
ModelT = TypeVar("ModelT")
ScoredT = TypeVar("ScoredT", contravariant=True)


@dataclass(frozen=True)
class Request(Generic[OptionsT]):
    options: OptionsT  # `model_fields_set` tells what was asked for from what is only a default.
    seed: int
    deadline: float  # By `time.perf_counter`.
    blocked_words: Sequence[str] = ()
    allowed_words: Sequence[str] = ()  # Exceptions to the words that are blocked by default.
    # The end of the earlier turns. `options.text`, which may then be empty, is a new paragraph.
    story: str = ""


class Generation(BaseModel, frozen=True):
    text: str  # What the engine wrote, and nothing else.
    lead: str = ""  # `options.text` as it was understood, if `text` carries straight on from it.
    title: str = ""
    summary: str = ""  # A few words on what it is: "七绝 · 十一真".
    notes: list[str] = []
    chart: str = ""  # Shown on request.
    follow_ups: dict[str, dict[str, Any]] = {}  # A label, and the options that it changes.
    details: dict[str, Any] = {}  # For its pictures and views. If it only judges, for --json too.


class GentleRefusal(InkwrightError):
    """A kind word for someone in trouble. Only they see it, and their text is not logged."""


class NotLearned(InkwrightError):
    """This model was never taught what is asked. The shipped one is tried in its place."""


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

    picture: Callable[..., bytes]  # A PNG, from a Generation and each of its `PictureOptions`.


@runtime_checkable
class RemoteWriter(Protocol):
    """What an engine adds in order to have each `[models.NAME]` of the config file as a version."""

    def generate_remotely(self, model: RemoteModel, request: Request[Any]) -> Generation:
        """After a `RemoteFailure`, `generate` is asked instead, and the reply says so."""


AnyEngine = Engine[Any, Any]
