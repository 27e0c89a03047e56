"""平水韵: each character's tones and rhyme groups."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from inkwright.engines.poem.script import standard_form, to_script
from inkwright.engines.poem.tables import read_table
from inkwright.models.errors import InkwrightError

# Tones are bits, so that a character with two readings is their union.
LEVEL, OBLIQUE = 1, 2  # 平, 仄
EITHER = LEVEL | OBLIQUE

# A first line may borrow its rhyme from a neighbouring group (邻韵).
_NEIGHBOURS = "東冬江 江陽 支微齊 支佳灰 齊佳灰 魚虞 真文元 元寒刪先 蕭肴豪 歌麻 佳麻 庚青蒸 覃鹽咸"


class Group(NamedTuple):
    """A rhyme group (韵部). One without a name stands for a tone whose group is not known."""

    tone_name: str  # 平, 上, 去, 入, or 仄 for any of the last three
    name: str  # 一東

    @property
    def tone(self) -> int:
        return LEVEL if self.tone_name == "平" else OBLIQUE

    def neighbours(self, other: "Group") -> bool:
        pair = {self.name[-1], other.name[-1]}
        return any(pair <= set(family) for family in _NEIGHBOURS.split())


class Reading(NamedTuple):
    group: Group
    derived: bool  # Shown by the corpus, and not listed in the rhyme book.
    usual: bool  # The checker accepts every reading; the writer keeps to the usual ones.


def readings(character: str, traditional: bool = True) -> list[Reading]:
    """Unless the text is known to be `traditional`, 发 may be either 發 or 髮."""
    found = _table().get(standard_form(character), [])
    if traditional:
        return found
    return found + [
        reading for source in _sources().get(character, "") for reading in _table()[source]
    ]


def usual_readings(standard: str) -> list[Reading]:
    """For a character that is in the model's script already."""
    return [reading for reading in _table().get(standard, []) if reading.usual]


def tones(found: Iterable[Reading]) -> int:
    """A character that the table lacks cannot be faulted, so it counts as either tone."""
    return sum({reading.group.tone for reading in found}) or EITHER


def rhyme_groups(found: Iterable[Reading], tone: int = LEVEL) -> set[Group]:
    return {r.group for r in found if r.group.name and r.group.tone == tone}


@cache
def level_groups() -> list[Group]:
    return [group for group, *_ in _rows() if group.name and group.tone == LEVEL]


@cache
def rhyme_mask(groups: frozenset[Group]) -> int:
    """Level groups as a bit mask, in the order of `level_groups`."""
    return sum(1 << level_groups().index(group) for group in groups)


def find_group(wanted: str) -> Group:
    """From a group's name (十一真, 上平一东, 阳韵) or any character that rhymes in it."""
    name = "".join(wanted.split())
    if len(name) > 1:
        name = name.removesuffix("韵").removesuffix("韻").lstrip("上下平声聲")
    for group in level_groups():
        plain = to_script(group.name, "simplified")
        if to_script(name, "simplified") in (plain, plain[-1]):
            return group
    found = readings(name) if len(name) == 1 else []
    level = [reading for reading in found if rhyme_groups([reading])]
    if level:
        return max(level, key=lambda reading: reading.usual).group
    if found and tones(found) == OBLIQUE:
        raise InkwrightError(
            "{name} has an oblique tone, and these forms rhyme on a level one.", name=name
        )
    raise InkwrightError("Give rhyme as a level-tone group, like 一东, or a character, like 风.")


def _rows() -> list[tuple[Group, str, str, str]]:
    cells = read_table("prosody/rhymes.tsv")
    return [
        (Group(tone, name), listed, derived, rare) for tone, name, listed, derived, rare in cells
    ]


@cache
def _table() -> dict[str, list[Reading]]:
    table = defaultdict(list)
    for group, listed, derived, seldom in _rows():
        for character in listed + derived:
            table[character].append(Reading(group, character in derived, character not in seldom))
    return dict(table)


@cache
def _sources() -> dict[str, str]:
    """The traditional characters behind each simplified one."""
    sources: dict[str, str] = defaultdict(str)
    characters = "\n".join(_table())  # Kept apart, or neighbours would be converted as words.
    for character, plain in zip(characters, to_script(characters, "simplified"), strict=True):
        if plain != character:
            sources[plain] += character
    return dict(sources)
