"""The names of the ways in which documents stand in a text."""

from collections.abc import Iterable, Iterator
from itertools import groupby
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


def blocks_of(rows: Iterable[str]) -> Iterator[list[str]]:
    """The runs of rows between blank ones."""
    return (list(run) for is_text, run in groupby(rows, bool) if is_text)


def share(answers: Iterable[object]) -> float:
    """How many of them are true, from 0 to 1."""
    truths = [bool(answer) for answer in answers]
    return sum(truths) / len(truths) if truths else 0
