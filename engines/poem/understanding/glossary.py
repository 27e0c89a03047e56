"""What people ask for, in Chinese, English or emoji, and how classical verse says it.

A row of `glossary/*.tsv` has, between tabs:

1. Chinese headwords in simplified script, of which the first names the subject.
2. English headwords and emoji, between commas. Each means the first Chinese one, unless it
   says otherwise: moose=麋鹿.
3. Imagery in the model's script. The first word stands in the poem for a modern headword.
4. Tags, if any: see `Entry`.
5. For an occasion, its title, with {} where the person goes.
"""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

from inkwright.engines.poem.tables import read_table


class Entry(NamedTuple):
    field: str  # The name of its table: "animals", "feelings".
    chinese: tuple[str, ...]
    english: tuple[tuple[str, str], ...]  # Each with the Chinese for it.
    imagery: tuple[str, ...]
    # Seasons and hours (times.py); "glad" or an ill omen (moods.py); "person" for one who can be
    # given a poem; "romance"; "wish" for what suits any occasion; "blessing" for wishing well;
    # "setting" for an hour or a day, which is seldom what a sentence is about.
    tags: frozenset[str] = frozenset()
    title: str = ""


@cache
def entries() -> list[Entry]:
    names = sorted(file.name for file in files(__package__).joinpath("glossary").iterdir())
    return [
        _entry(name.removesuffix(".tsv"), *row)
        for name in names
        for row in read_table(f"understanding/glossary/{name}")
    ]


@cache
def by_chinese() -> dict[str, Entry]:
    return {word: entry for entry in entries() for word in entry.chinese}


def _entry(
    field: str, chinese: str, english: str, imagery: str, tags: str = "", title: str = ""
) -> Entry:
    name = chinese.partition(" ")[0]
    phrases = [phrase.partition("=") for phrase in english.split(",") if phrase]
    return Entry(
        field,
        tuple(chinese.split()),
        tuple((own, meant or name) for own, _, meant in phrases),
        tuple(imagery.split()),
        frozenset(tags.split()),
        title,
    )
