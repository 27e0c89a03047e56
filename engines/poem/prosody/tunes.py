"""The tunes (词牌) of tunes.tsv, whose header explains its notation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import accumulate

from inkwright.engines.poem.prosody.template import (
    Cell,
    Line,
    Passage,
    Pattern,
    Rhyme,
    Scheme,
    Template,
)
from inkwright.engines.poem.prosody.tones import EITHER, LEVEL, OBLIQUE
from inkwright.engines.poem.tables import read_table

_LINE = re.compile(
    r"(?P<patterns>[PZXpz'/]+)(?P<rhyme>\d*)(?:=(?P<repeated>\d+))?(?P<parallel>&?)(?P<stanza>\|?)"
)
_PRESCRIBED = {"P": LEVEL, "Z": OBLIQUE, "X": EITHER, "p": LEVEL, "z": OBLIQUE}
_ACCEPTED = _PRESCRIBED | {"p": EITHER, "z": EITHER}


@dataclass(frozen=True)
class Tune:
    names: Sequence[str]  # Its own, then its aliases, in simplified script.
    traditional_names: Sequence[str]
    pinyin: Sequence[str]  # Of each name, as wan-xi-sha.
    usual: Sequence[str]  # For each name, the index of the variant that it mostly means.
    notations: Sequence[str]  # One for each variant (体), the most used first.

    @cached_property
    def lengths(self) -> list[list[int]]:
        """Of each variant's lines, for a search that does not need their templates."""
        bare = (re.sub(r"/\S+|[^PZXpz ]", "", notation) for notation in self.notations)
        return [list(map(len, notation.split())) for notation in bare]

    def variant(self, index: int | None = None, alias: int = 0) -> Template:
        """Under one of its names, and by default the variant that is usual under that name."""
        notation = self.notations[int(self.usual[alias]) if index is None else index]
        return _template(self.names[alias], self.traditional_names[alias], notation)


@cache
def tunes() -> list[Tune]:
    """The most used first."""
    rows = read_table("prosody/tunes.tsv")
    return [
        Tune(names.split(), traditional.split(), pinyin.split(), usual.split(), notations)
        for names, traditional, pinyin, usual, *notations in rows
    ]


@lru_cache(512)
def _template(name: str, traditional_name: str, notation: str) -> Template:
    written = list(_LINE.finditer(notation))
    lines, passages, rhymes = [], [], []
    repeats: dict[Cell, Cell] = {}
    for number, found in enumerate(written):
        first, *others = found["patterns"].split("/")
        *stops, length = accumulate(map(len, first.split("'")))
        letters = first.replace("'", "")
        patterns = [Pattern([_PRESCRIBED[letter] for letter in letters])]
        patterns += [
            Pattern([_ACCEPTED[letter] for letter in licence], is_plain=False)
            for licence in (others if letters.isupper() else [letters, *others])
        ]
        is_full_stop = found["rhyme"] or found["stanza"] or found is written[-1]
        lines.append(Line(length, "。" if is_full_stop else "，", tuple(stops)))
        passages.append(Passage.of([number], patterns))
        rhymes.append(Rhyme(int(found["rhyme"]), patterns[0].tones[-1]) if found["rhyme"] else None)
        for back in range(1, int(found["repeated"] or 0) + 1):
            source = number - 1, lines[-2].length - back
            repeats[number, length - back] = repeats.get(source, source)
    return Template(
        name=name,
        traditional_name=traditional_name,
        genre="ci",
        lines=tuple(lines),
        schemes=(Scheme("", tuple(passages), tuple(rhymes)),),
        stanzas=(0, *(n + 1 for n, found in enumerate(written) if found["stanza"])),
        parallels=tuple((n - 1, n) for n, found in enumerate(written) if found["parallel"]),
        repeats=repeats,
    )
