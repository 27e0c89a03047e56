"""Project Gutenberg's books, each between a header and a licence."""

import re

from inkwright.engines.corpus.skips import Skips
from inkwright.language import say

_START = re.compile(
    r"(\*(?:\*\* ?START OF TH\w+ PROJECT GUTENBERG[^*]{0,400}\*+|END\* ?THE SMALL PRINT.*))"
)
_END = re.compile(r"\n(?=(?:\*{3} ?END OF TH\w+|End of(?: the| this)?) Project Gutenberg)", re.I)
_LONGEST_LICENCE = 40_000


def books_in(text: str, skips: Skips) -> list[str]:
    """There are none if `text` is not Project Gutenberg's."""
    header, *rest = _START.split(text)
    if not rest and _END.search(text):  # Someone has cut off the header, and left the licence.
        header, rest = "", ["", text]
    books, wrappers = [], [header] if rest else []
    for start, book in zip(rest[::2], rest[1::2], strict=True):
        story, *licence = _END.split(book, maxsplit=1)
        books.append(story)
        wrappers[-1] += start
        wrappers.append("".join(licence))
    for wrapper in filter(str.strip, wrappers):
        skip = skips.lose if len(wrapper) > _LONGEST_LICENCE else skips.add
        skip(say("Project Gutenberg's header and licence"), wrapper)
    return books
