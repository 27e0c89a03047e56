"""A request to carry a story on: what is refused, and what a model is given."""

import re
from typing import Literal

from pydantic import Field

from inkwright.engines.prose.prompts import as_prose, without_marks
from inkwright.engines.protocol import Generation, Options, Request
from inkwright.engines.text.blocklist import Blocklist
from inkwright.engines.text.children import ChildGuard
from inkwright.engines.text.self_harm import refuse_self_harm
from inkwright.models.errors import InkwrightError

Genre = Literal["auto", "scifi", "mystery", "fantasy", "horror", "adventure", "romance", "everyday"]

_ELLIPSIS = re.compile(r"(?<![.…])(?:\.\.\.|\. \. \.|…|。。。)[.…]*$")


class ContinueOptions(Options, frozen=True):
    text: str = Field(max_length=4000, description="The story so far, such as: Alice is...")
    words: int = Field(default=60, ge=1, le=500, description="About how many words to add")
    genre: Genre = Field(default="auto", description="The kind of story")


class Scene:
    """The same for every model. Making one raises `InkwrightError` if the text is refused."""

    def __init__(self, request: Request[ContinueOptions]) -> None:
        options = request.options
        typed = without_marks(options.text)
        self.lead = _ELLIPSIS.sub("", typed).rstrip()
        self._ends_with_space = self.lead == typed != "" and options.text[-1].isspace()
        self.typed = as_prose(self.lead)
        self.story = f"{as_prose(request.story)}\n{self.typed}".strip()
        if not self.story:
            raise InkwrightError("Give the start of a story, like: Alice is...")
        self.words = options.words
        self.blocklist = Blocklist.of(request.blocked_words, request.allowed_words)
        self.guard = ChildGuard(self.story, is_romance=options.genre == "romance")
        refuse_self_harm(self.typed)
        self.guard.require_innocent(self.typed)
        # Marks can hide a word as it is typed, or be what is blocked.
        for text in {options.text, self.lead, self.typed}:
            self.blocklist.require_clean(text)
        is_unfit = options.genre == "romance" and self.guard.has_child
        self.genre = None if options.genre == "auto" or is_unfit else options.genre

    def continued(self, text: str, notes: list[str] | None = None) -> Generation:
        lead = self.lead
        if self._ends_with_space and text.startswith(" "):
            lead, text = f"{lead} ", text[1:]
        return Generation(text=text, lead=lead, notes=notes or [])
