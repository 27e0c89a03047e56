"""The four rhyme books: 平水韵 and 词林正韵 of the old sounds, 新韵 and 通韵 of today's."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Annotated, Literal, cast, get_args

from pydantic import BeforeValidator

from inkwright.engines.poem.prosody import mandarin
from inkwright.engines.poem.prosody.book import (
    Group,
    Reading,
    RhymeBook,
    Source,
    Usage,
    unless_rare,
)
from inkwright.engines.poem.prosody.template import Template
from inkwright.engines.poem.prosody.tones import MARKS
from inkwright.engines.poem.prosody.usage import likely_tones
from inkwright.engines.poem.script import to_script
from inkwright.engines.poem.tables import read_table
from inkwright.models.errors import InkwrightError

BookName = Literal["平水韵", "词林正韵", "新韵", "通韵"]
BOOK_NAMES: tuple[BookName, ...] = get_args(BookName)

_SPELLINGS: dict[BookName, str] = {
    "平水韵": "平水韵?|[旧古诗]韵|pingshui(yun)?",
    "词林正韵": "词林(正韵)?|词韵|cilin(zhengyun)?",
    "新韵": "(中华)?新声?韵|xinyun",
    "通韵": "(中华)?通韵|tongyun",
}
# 邻韵: within each set, a first line may borrow its rhyme.
_NEIGHBOURS = "東冬江 江陽 支微齊 支佳灰 齊佳灰 魚虞 真文元 元寒刪先 蕭肴豪 歌麻 佳麻 庚青蒸 覃鹽咸"
_SPLIT_BY_CILIN = ("九佳", "十灰", "十三元")
# The groups of today's books, each with its finals. ü is v.
_FINALS = {
    "新韵": "一麻 a ia ua, 二波 o e uo, 三皆 ie ve, 四開 ai uai, 五微 ei uei, 六豪 ao iao,"
    " 七尤 ou iou, 八寒 an ian uan van, 九文 en in uen vn, 十唐 ang iang uang,"
    " 十一庚 eng ing ueng ong iong, 十二齊 i er v, 十三支 -i, 十四姑 u",
    "通韵": "一啊 a ia ua, 二喔 o uo, 三鵝 e ie ve, 四衣 i -i, 五烏 u, 六迂 v, 七哀 ai uai,"
    " 八欸 ei uei, 九熬 ao iao, 十歐 ou iou, 十一安 an ian uan van, 十二恩 en in uen vn,"
    " 十三昂 ang iang uang, 十四英 eng ing ueng, 十五雍 ong iong, 十六兒 er",
}
MODERN_BOOKS = tuple(_FINALS)


def book_named(name: str) -> BookName | None:
    plain = to_script("".join(name.split()), "simplified").lower()
    return next((book for book, names in _SPELLINGS.items() if re.fullmatch(names, plain)), None)


# The type of an option that takes a book by any of its names.
Book = Annotated[BookName, BeforeValidator(lambda name: book_named(str(name)) or name)]


def find_book(name: str | None = None, template: Template | None = None) -> RhymeBook:
    """By default, 词林正韵 for a tune and 平水韵 for anything else."""
    if not name:
        return _book("词林正韵" if template and template.genre == "ci" else "平水韵")
    if book := book_named(name):
        return _book(book)
    raise InkwrightError("Give book as one of {books}.", books="、".join(BOOK_NAMES))


@cache
def _book(name: BookName) -> RhymeBook:
    if name in _FINALS:
        groups = [group.split() for group in _FINALS[name].split(",")]
        of_final = {final: group for group, *finals in groups for final in finals}
        rows = sorted(mandarin.homophones(), key=lambda row: [*of_final, ""].index(row[0].final))
        entries = [
            (Reading(_modern_group(of_final, syllable), usage), characters)
            for syllable, usage, characters in rows
        ]
        return RhymeBook(name, entries, narrow=partial(_as_read_today, of_final))
    if name == "词林正韵":
        return RhymeBook(name, _old_entries(by_part=True), narrow=_as_poets_read)
    old = list(_old_entries(by_part=False))
    families = {reading.group.family[-1:]: reading.group.family for reading, _ in old}
    neighbours = [[families[last] for last in near] for near in _NEIGHBOURS.split()]
    return RhymeBook(name, old, neighbours, _as_poets_read)


def _old_entries(by_part: bool) -> Iterator[tuple[Reading, str]]:
    """词林正韵 gathers the groups of 平水韵, or halves of them, into nineteen parts."""
    for tone, name, family, part, usage, source, characters in read_table("prosody/pingshui.tsv"):
        reading = Reading(Group(tone, name, family), cast(Usage, usage), cast(Source, source))
        if not by_part:
            yield reading, characters
            continue
        tone = tone if tone in "平入" else "仄"
        yield reading._replace(group=Group(tone, part, part)), characters
        # A 词 may keep to one whole group instead, as 晏殊 rhymes 杯 with 台.
        if family in _SPLIT_BY_CILIN and usage != "rare":
            yield Reading(Group(tone, family, family), "occasional", reading.source), characters


def _as_poets_read(found: Sequence[Reading], line: str, column: int) -> list[Reading]:
    likely = likely_tones(line, column)
    fitting = [reading for reading in found if reading.group.tone & likely]
    # A word can bring in a rare tone, but a rare group never stands in for a common one.
    common = {reading.group.tone for reading in fitting if reading.usage != "rare"}
    return [r for r in fitting if r.usage != "rare" or r.group.tone not in common]


def _as_read_today(
    of_final: Mapping[str, str], found: Sequence[Reading], line: str, column: int
) -> list[Reading]:
    if syllable := mandarin.called_for(line, column):
        return [reading for reading in found if reading.group == _modern_group(of_final, syllable)]
    return unless_rare(found, line, column)


def _modern_group(of_final: Mapping[str, str], syllable: mandarin.Syllable) -> Group:
    name = of_final.get(syllable.final, "")
    return Group(MARKS[syllable.tone], name, name)
