"""A small dictionary between the words of classical verse and English."""

from functools import cache

from inkwright.engines.poem.tables import read_table

_WRITABLE = 3_000  # A rarer character would be a poor subject, whatever it means.


@cache
def senses() -> dict[str, str]:
    """By a character or a word in the model's script, the commonest characters first."""
    tables = (read_table(f"understanding/{name}.tsv") for name in ("definitions", "senses"))
    return {word: sense for table in tables for word, sense in table}


def character_meaning(english: str) -> str:
    """The commonest character with this sense, or "" if there is none."""
    found = _by_sense()
    return found.get(english) or found.get(english.removesuffix("s"), "")


@cache
def _by_sense() -> dict[str, str]:
    common = list(senses().items())[:_WRITABLE]
    return {sense: character for character, sense in reversed(common)}
