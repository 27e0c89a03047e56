"""What can be asked of the poem engine."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field, field_validator
from pydantic.json_schema import SkipJsonSchema

from inkwright.engines.poem.script import Script
from inkwright.engines.protocol import Options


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


class PoemOptions(Options, frozen=True):
    text: str = Field(
        default="", max_length=200, description="A theme such as 春, an opening, or a name"
    )
    form: Literal["五绝", "七绝", "五律", "七律", "free"] = Field(
        default="七绝",
        description="Four lines (绝) or eight (律), of five characters or seven; or free",
    )
    mode: Literal["theme", "opening", "acrostic"] = Field(
        default="theme",
        description="Whether the text is a theme, the opening, or the heads of the lines",
    )
    script: Script | None = Field(default=None, description="By default, the script of your text")
    rhyme: str | None = Field(
        default=None,
        max_length=10,
        description="A rhyme group such as 一东, or a character to rhyme with",
    )
    revision: SkipJsonSchema[Revision | None] = None  # Set by a follow-up, never typed.

    @field_validator("form", mode="before")
    @classmethod
    def _in_either_script(cls, form: object) -> object:
        return form.replace("絕", "绝") if isinstance(form, str) else form
