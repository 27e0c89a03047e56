"""The measures that every detector takes of a text's rows."""

from collections.abc import Iterable, Iterator
from itertools import groupby

SENTENCE_MARKS = ".!?…。！？।؟"

_OPENERS = " \t\"'“‘(_*"
_CLOSERS = "\"'”’」』)）]*_ "


def blocks_of(rows: Iterable[str]) -> Iterator[list[str]]:
    """The runs of rows between blank ones."""
    return (list(run) for is_text, run in groupby(rows, bool) if is_text)


def ends_a_sentence(row: str, other_marks: str = "") -> bool:
    return row.rstrip(_CLOSERS).endswith((*SENTENCE_MARKS, *other_marks))


def is_capitalised(row: str) -> bool:
    return row.lstrip(_OPENERS)[:1].isupper()


def share(answers: Iterable[object]) -> float:
    """How many of them are true, from 0 to 1."""
    truths = [bool(answer) for answer in answers]
    return sum(truths) / len(truths) if truths else 0
