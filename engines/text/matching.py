"""Finding listed words and phrases in a text, however they are disguised."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from inkwright.engines.text.folding import fold
from inkwright.han import HAN

IDEOGRAPH = f"\u3040-\u30ff{HAN}"  # Written with no spaces, so each counts as a word.
LETTER = f"[^\\W_{IDEOGRAPH}]"

_UNIT = re.compile(f"{LETTER}+|\\S")
_SPELLED = re.compile(f"{LETTER}+")
_INNER_HYPHEN = re.compile(r"(?<=\w)[-_](?=\w)")
_DIGIT_IN_WORD = re.compile(r"[013457](?:(?<=[a-z].)[013457]*|(?<![0-9].)[013457]*(?=[a-z]))")
_AS_LETTERS = str.maketrans("013457", "oieast")
_WORD_END = "(?![0-9a-z])"
_ANY_GAP = r"[\W_]*"
_GAP_WITHIN_A_CLAUSE = r"(?:[^\w.,;:!?]|_|[.,;:!?](?=\w))*"
_SHORTEST_PLURAL, _SHORTEST_SPACED_OUT = 3, 4  # Letters. "Hi" is not in "his", nor "US" in "u s".


class Matcher:
    """Words that are spelled match whole, or with a plural ending: "ass" is not in "class".

    Chinese matches anywhere, whatever spaces or marks stand between its characters. Symbols and
    emoji in an entry must be there in the text.
    """

    def __init__(self, entries: Iterable[str], standing_alone: Iterable[str] = ()) -> None:
        """Chinese entries in `standing_alone` match only with no other character touching them."""
        # Most words of a text neither begin nor end an entry. So the patterns are filed by their
        # first unit, and compiled only when it is met.
        self._sources: dict[str, list[str]] = {}
        self._patterns: dict[str, re.Pattern[str]] = {}
        self._last_units: set[str] = set()
        for entry in entries:
            self._file(entry, "{}")
        for entry in standing_alone:
            self._file(entry, f"(?<![{HAN}]){{}}(?![{HAN}])")

    def find(self, text: str, start: int = 0) -> str | None:
        """The first match that ends after `text[:start]`, as it is folded."""
        return next((found[0] for found in self.matches(text, start)), None)

    def matches(self, text: str, start: int = 0) -> Iterator[re.Match[str]]:
        """Each match that ends after `text[:start]`. Its span is in `fold(text)`."""
        if self._last_units.isdisjoint(_units_from(text, start)):
            return
        plain, earliest = _undisguised(text), len(fold(text[:start]))
        for unit in _UNIT.finditer(plain):
            if unit[0] in self._sources:
                found = self._pattern(unit[0]).match(plain, unit.start())
                if found and found.end() > earliest:
                    yield found

    def is_entry(self, text: str) -> bool:
        """Whether the whole of `text` is one match."""
        return self.find(text) == _undisguised(text)

    def _file(self, entry: str, frame: str) -> None:
        units = _UNIT.findall(_INNER_HYPHEN.sub(" ", _undisguised(entry)))
        for spelling in _spellings(units) if units else ():
            self._sources.setdefault(spelling[0], []).append(frame.format(_source(spelling)))
            self._last_units.add(spelling[-1])

    def _pattern(self, first: str) -> re.Pattern[str]:
        if first not in self._patterns:
            longest_first = sorted(self._sources[first], key=len, reverse=True)
            self._patterns[first] = re.compile("|".join(longest_first))
        return self._patterns[first]


def _undisguised(text: str) -> str:
    return _DIGIT_IN_WORD.sub(lambda digits: digits[0].translate(_AS_LETTERS), fold(text))


def _units_from(text: str, start: int) -> list[str]:
    """From the word that `start` falls in."""
    return _UNIT.findall(_undisguised(text[text.rfind(" ", 0, start + 1) + 1 :]))


def _spellings(units: list[str]) -> Iterator[list[str]]:
    """As given, in the plural, and letter by letter."""
    yield units
    *before, last = units
    if last.isascii() and last.isalpha() and len(last) >= _SHORTEST_PLURAL:
        yield [*before, last + ("es" if last.endswith(("s", "x", "z", "ch", "sh")) else "s")]
    if not before and last.isalpha() and len(last) >= _SHORTEST_SPACED_OUT:
        yield list(last)


def _source(units: list[str]) -> str:
    source = re.escape(units[0])
    for before, unit in pairwise(units):
        if not (before.isalnum() and unit.isalnum()):
            gap = r"\s*"
        else:
            gap = _GAP_WITHIN_A_CLAUSE if len(before) > 1 or len(unit) > 1 else _ANY_GAP
        source += _word_end(before) + gap + re.escape(unit)
    return source + _word_end(units[-1])


def _word_end(unit: str) -> str:
    return _WORD_END if _SPELLED.fullmatch(unit) else ""
