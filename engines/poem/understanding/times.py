"""Keeping a poem to one season and one hour."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache, cached_property

from inkwright.engines.poem.tables import read_table


@dataclass(frozen=True)
class Cycle:
    """The seasons, or the hours. A word can belong to several: 梅 to winter and to spring."""

    times: frozenset[str]

    def named(self, tags: Iterable[Collection[str]], words: Iterable[str]) -> frozenset[str]:
        """The times that suit all of these. If they disagree, all that any of them names."""
        named = [found for own in tags if (found := self.times.intersection(own))]
        named += [found for word in words for found in self._mentioned(word)]
        return self.times.intersection(*named) or frozenset().union(*named)

    def unfitting_words(self, allowed: frozenset[str]) -> set[str]:
        return {word for word, times in self._words.items() if not times & allowed}

    def mended(self, poem: str, allowed: frozenset[str]) -> frozenset[str]:
        """`allowed`, or if the poem contradicts itself, the one time that it has most of."""
        mentioned = self._mentioned(poem)
        if self.times.intersection(*mentioned):
            return allowed
        return frozenset([max(sorted(allowed), key=lambda t: sum(t in m for m in mentioned))])

    def _mentioned(self, text: str) -> list[frozenset[str]]:
        found = map(self._words.__getitem__, self._pattern.findall(text))
        return [times for times in found if times != self.times]

    @cached_property
    def _words(self) -> dict[str, frozenset[str]]:
        return {word: times for times, words in _rows() if times <= self.times for word in words}

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile("|".join(sorted(self._words, key=len, reverse=True)))


SEASONS = Cycle(frozenset(["spring", "summer", "autumn", "winter"]))
HOURS = Cycle(frozenset(["dawn", "day", "dusk", "night"]))
CYCLES = SEASONS, HOURS


@cache
def _rows() -> list[tuple[frozenset[str], list[str]]]:
    rows = read_table("understanding/times.tsv")
    return [(frozenset(times.split()), words.split()) for times, words in rows]
