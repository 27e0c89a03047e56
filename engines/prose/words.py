"""Prose as a plain run of words, and the runs that must not be written."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from inkwright.models.fingerprints import Fingerprints

LONGEST_REPEAT = 4

# Any twelve words of the training text hold one whole run of eight that starts at a multiple of
# five, so a fifth of the runs is enough to rule out every quotation of twelve.
_RUN, _STRIDE = 8, 5

_IDEOGRAPH = "\u3040-\u30ff\u3400-\u9fff"  # Each counts as a word.
WORD = re.compile(f"[{_IDEOGRAPH}]|[^\\W_{_IDEOGRAPH}]+")
_UNFINISHED_WORD = re.compile(f"(?<![^\\W_{_IDEOGRAPH}])[^\\W_{_IDEOGRAPH}]+\\Z")

# Slurs of old books, which lists of present-day abuse leave out.
_PERIOD_WORDS = (
    "blackamoor chinaman chinamen coolie darkey darkie darky gipsies gipsy gypsies gypsy half-breed"
    " hottentot injun jewess kaffir mulatto negress negroes piccaninnies piccaninny pickaninnies"
    " pickaninny redskin sambo savages squaw"
)


def words_of(text: str) -> list[str]:
    return WORD.findall(text.casefold())


def split_unfinished(text: str) -> tuple[str, str]:
    """The text before its last word, and that word, if one more letter would still join it."""
    match = _UNFINISHED_WORD.search(text)
    return (text[: match.start()], match[0]) if match else (text, "")


def spaced(words: Iterable[str]) -> str:
    """With a space on both sides of every word, a search finds whole words only."""
    return f" {' '.join(words)} "


def fingerprint_runs(paragraphs: Sequence[str]) -> Iterator[str]:
    words = words_of("\n".join(paragraphs))
    return (spaced(words[at : at + _RUN]) for at in range(0, len(words) - _RUN + 1, _STRIDE))


class WordRules:
    def __init__(self, fingerprints: Fingerprints, blocked: Sequence[str]) -> None:
        self._fingerprints = fingerprints
        self._own = tuple(_phrases(blocked))

    def forbid_last(self, text: str) -> bool:
        """Whether the last word of `spaced` text is blocked, or ends a repeat or a quotation."""
        recent = text.rsplit(maxsplit=_RUN)[-_RUN:]
        endings = [spaced(recent[-count:]) for count in range(1, len(recent) + 1)]
        if text.endswith(self._own) or not blocked_everywhere().isdisjoint(endings):
            return True
        if len(last := recent[-1]) > 1 and recent[-2:] == [last, last]:  # A stutter.
            return True
        if len(endings) > LONGEST_REPEAT and endings[LONGEST_REPEAT] in text[:-1]:
            return True
        return len(endings) == _RUN and endings[-1] in self._fingerprints


def has_any(text: str, phrases: Sequence[str]) -> bool:
    words = spaced(words_of(text))
    return any(phrase in words for phrase in _phrases(phrases))


def _phrases(phrases: Iterable[str]) -> frozenset[str]:
    found = filter(None, map(words_of, phrases))
    return frozenset(spaced([*w[:-1], w[-1] + plural]) for w in found for plural in ("", "s"))


@cache
def blocked_everywhere() -> frozenset[str]:
    listing = distribution("badwords-py").locate_file("badwords/resource/words/en.txt")
    # Disguised spellings ("a$$") would fall apart into innocent words.
    listed = re.findall(r"^[A-Za-z -]{3,}$", Path(str(listing)).read_text("utf-8"), re.MULTILINE)
    return _phrases([*listed, *_PERIOD_WORDS.split()])
