"""What an engine may declare about how it is offered, as `traits = Traits(...)`.

Labels and examples are written in English, and are looked up as `say` looks messages up.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel, Field

from inkwright.engines.protocol import AnyEngine, Generation, Options


class PictureOptions(BaseModel, frozen=True, extra="forbid"):
    """`Illustrator.picture` gets the fields in order. A field's title labels its button or box."""

    pinyin: bool = Field(
        default=False, title="With pinyin", description="Put pinyin in the picture"
    )


@dataclass(frozen=True, kw_only=True)
class Traits:
    # The engine whose models and server settings it uses, and with which it is turned off.
    part_of: str | None = None
    # The options that a server may set a default for. If None, all that have a default.
    settings: Collection[str] | None = None

    # The language that it writes: /help begins with the engines that write the reader's.
    writes: Literal["en", "zh"] | None = None
    # For /help: options as they are typed, such as "text:spring", and what comes of them.
    examples: Mapping[str, str] = field(default_factory=dict)
    # A name in Discord's message menu, which makes any message its `text`.
    message_menu: str = ""
    # What to show for a choice, in place of its value.
    choice_labels: Mapping[str, str] = field(default_factory=dict)
    # By option: from what has been typed to values that would do, each with a hint or "".
    suggestions: Mapping[str, Callable[[str], Mapping[str, str]]] = field(default_factory=dict)

    # Whether a result is a turn that others carry on from: see `Request.story`.
    tells_stories: bool = False
    title_format: str = "{}"
    chart_label: str = "Details"
    # By the label of its button: more about a result, which is worked out when it is asked for.
    views: Mapping[str, Callable[[Generation], str]] = field(default_factory=dict)
    picture_options: type[PictureOptions] = PictureOptions


def traits_of(engine: AnyEngine) -> Traits:
    return getattr(engine, "traits", Traits())


def heading_of(engine: AnyEngine, generation: Generation) -> str:
    return generation.title and traits_of(engine).title_format.format(generation.title)


def only_judges(engine: AnyEngine) -> bool:
    return not issubclass(engine.options, Options)


def family_of(engine: AnyEngine) -> str:
    """The name under which its models and its settings are kept."""
    return traits_of(engine).part_of or engine.name
