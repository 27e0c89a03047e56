"""What can be asked of the poem engine."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field
from pydantic.json_schema import SkipJsonSchema

from inkwright.engines.poem.prosody.books import Book
from inkwright.engines.poem.prosody.forms import find_form
from inkwright.engines.poem.script import Script
from inkwright.engines.protocol import Options
from inkwright.engines.traits import PictureOptions
from inkwright.models.errors import InkwrightError

FREE = "free"


@dataclass(frozen=True)
class Phrase:
    """Characters of the user's, which the poem gives back as typed."""

    typed: str
    line: int
    column: int = 0


class Revision(BaseModel, frozen=True):
    """A finished poem of which one line is to be written again."""

    title: str
    lines: list[str]
    own: list[Phrase]  # These stay, even in that line.
    line: int
    tune: str = ""


def _form_name(typed: str) -> str:
    if typed.strip().lower() in (FREE, "自由", "自由体", "自由體"):
        return FREE
    form = find_form(typed)
    if form.template().genre == "couplet":
        raise InkwrightError("Couplets have a command of their own: /couplet.")
    return form.name


BookOption = Annotated[
    Book | None,
    Field(description="Which sounds rhyme: the old ones, as by default, or today's Mandarin"),
]
ScriptOption = Annotated[
    Script | None, Field(description="Which Chinese characters to use: by default, as you typed")
]


class PoemOptions(Options, frozen=True):
    text: str = Field(
        default="",
        max_length=200,
        description="What it is about, in Chinese or English: 春, missing home, 祝妈妈生日快乐",
    )
    form: Annotated[str, AfterValidator(_form_name)] = Field(
        default="七绝",
        max_length=100,
        description="Its shape: four lines (绝), eight (律), a song's tune such as 浣溪沙, or free",
    )
    mode: Literal["theme", "opening", "acrostic", "reply"] = Field(
        default="theme",
        description="Your text is the subject, the opening, the lines' heads, or a poem to answer",
    )
    theme: str | None = Field(
        default=None,
        max_length=200,
        description="What an acrostic, an opening or a reply should be about",
    )
    script: ScriptOption = None
    book: BookOption = None
    rhyme: str | None = Field(
        default=None,
        max_length=10,
        description="A character to rhyme with, or a rhyme group such as 一东",
    )
    revision: SkipJsonSchema[Revision | None] = None  # Set by a follow-up, never typed.


class CoupletOptions(Options, frozen=True):
    text: str = Field(
        default="", max_length=200, description="The upper line in Chinese, to be answered"
    )
    theme: str | None = Field(
        default=None,
        max_length=200,
        description="What it is about, in Chinese or English. With no upper line, both are written",
    )
    script: ScriptOption = None
    book: BookOption = None


class InscriptionOptions(PictureOptions, frozen=True):
    dedication: str = Field(
        default="", max_length=24, title="Dedication", description="Whom the picture is for"
    )
    signature: str = Field(
        default="", max_length=12, title="Signature", description="Whom the picture is from"
    )
