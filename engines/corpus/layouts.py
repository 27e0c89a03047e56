"""The names of the ways in which documents stand in a text."""

from typing import Literal, NamedTuple

from inkwright.language import say

Layout = Literal["lines", "blocks", "titled", "stanzas", "couplets", "wrapped", "verse", "play"]


class Fit(NamedTuple):
    """What a detector makes of a text."""

    layout: Layout
    rival: Layout | None = None  # One that fits about as well.


def described(layout: Layout) -> str:
    meanings = {
        "lines": say("one to a line"),
        "blocks": say("between blank lines or titles"),
        "titled": say("each block starts with its title"),
        "stanzas": say("all that is under a title is one poem"),
        "couplets": say("a couplet to a line, or to two"),
        "wrapped": say("paragraphs broken at a margin"),
        "verse": say("stanzas that keep their line breaks"),
        "play": say("speeches under their speakers' names"),
    }
    return f"{layout} ({meanings[layout]})"
