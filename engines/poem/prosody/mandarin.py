"""How characters are read today, and which reading a word calls for."""

from functools import cache
from typing import NamedTuple

from inkwright.engines.poem.prosody.book import USAGES, Usage
from inkwright.engines.poem.prosody.tones import LEVEL, OBLIQUE
from inkwright.engines.poem.tables import read_table


class Syllable(NamedTuple):
    pinyin: str  # With its tone mark.
    final: str  # 韵母
    tone: int  # The first and second tones are level, and so is the neutral one.


@cache
def homophones() -> list[tuple[Syllable, Usage, str]]:
    """Each syllable, with the characters that have it as their usual reading, and so on."""
    return [
        (syllable, usage, characters)
        for syllable, columns in _rows()
        for usage, characters in zip(USAGES, columns, strict=False)
    ]


def syllables(character: str) -> list[tuple[Syllable, Usage]]:
    """The usual one first."""
    return _by_character().get(character, [])


def called_for(line: str, column: int) -> Syllable | None:
    """The reading of a character in a simplified line, if the word that it is in decides it."""
    before, after = line[max(column - 1, 0) : column + 1], line[column : column + 2]
    # Words go in twos from the start of a line, and only its last three characters may go 1 + 2.
    words = [before] if column % 2 else [after]
    words += [after if column % 2 else before] * (column >= len(line) - 2 or len(line) > 7)
    found = (_by_word().get(f"{line[column]}:{word}") for word in words)
    return next(filter(None, found), None)


@cache
def _rows() -> list[tuple[Syllable, list[str]]]:
    return [
        (Syllable(pinyin, final, OBLIQUE if tone in "34" else LEVEL), columns)
        for pinyin, final, tone, *columns in read_table("prosody/pinyin.tsv")
    ]


@cache
def _by_character() -> dict[str, list[tuple[Syllable, Usage]]]:
    table: dict[str, list[tuple[Syllable, Usage]]] = {}
    for syllable, usage, characters in sorted(homophones(), key=lambda row: USAGES.index(row[1])):
        reading = syllable, usage
        for character in characters:
            table.setdefault(character, []).append(reading)
    return table


@cache
def _by_word() -> dict[str, Syllable]:
    return {word: syllable for syllable, columns in _rows() for word in columns[-1].split()}
