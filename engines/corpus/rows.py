"""The measures that every detector takes of a text's rows."""

from collections.abc import Iterable, Iterator
from itertools import groupby

SENTENCE_MARKS = ".!?…。！？।؟"

# Each language turns its quotation marks its own way: «so», »so« and „so“.
_OPENERS = " \t\xa0\u202f\"'“‘„‚«»‹›¿¡([_*"
_CLOSERS = " \xa0\u202f\"'”’“‘«»‹›」』)）]*_"


def blocks_of(rows: Iterable[str]) -> Iterator[list[str]]:
    """The runs of rows between blank ones."""
    return (list(run) for is_text, run in groupby(rows, bool) if is_text)


def ends_a_sentence(row: str, other_marks: str = "") -> bool:
    return row.rstrip(_CLOSERS).endswith((*SENTENCE_MARKS, *other_marks))


def ends_a_clause(row: str) -> bool:
    return row.rstrip(_CLOSERS).endswith(tuple(",;:，；：、"))


def is_capitalised(row: str) -> bool:
    return row.lstrip(_OPENERS)[:1].isupper()


def share(answers: Iterable[object]) -> float:
    """How many of them are true, from 0 to 1."""
    truths = [bool(answer) for answer in answers]
    return sum(truths) / len(truths) if truths else 0
