"""Prose as a plain run of words, and the runs by which a training text is known again."""

import re
from collections.abc import Iterable, Iterator, Sequence

from inkwright.engines.text.matching import IDEOGRAPH, LETTER

# Any twelve words of the training text hold one whole run of eight that starts at a multiple of
# five, so a fifth of the runs is enough to rule out every quotation of twelve.
RUN, _STRIDE = 8, 5

WORD = re.compile(f"[{IDEOGRAPH}]|{LETTER}+")
_LETTERS = re.compile(f"{LETTER}*")
_NUMBER = re.compile(r"\d+")


def words_of(text: str) -> list[str]:
    return WORD.findall(text.casefold())


def unfinished_word(text: str) -> str:
    """The last word of `text`, if one more letter would still join it."""
    backwards = _LETTERS.match(text[::-1])
    return backwards[0][::-1] if backwards else ""


def spaced(words: Iterable[str]) -> str:
    """With a space on both sides of every word, a search finds whole words only."""
    return f" {' '.join(words)} "


def without_numbers(run: str) -> str:
    """All numbers are fingerprinted alike, or a guess at one could be confirmed."""
    return _NUMBER.sub("0", run)


def fingerprint_runs(paragraphs: Sequence[str]) -> Iterator[str]:
    words = words_of(without_numbers("\n".join(paragraphs)))
    return (spaced(words[at : at + RUN]) for at in range(0, len(words) - RUN + 1, _STRIDE))
