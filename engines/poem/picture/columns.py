"""From a poem's text to its glyphs, line by line, and from lines to columns."""

import re
from collections.abc import Sequence

from inkwright.engines.poem.picture.brush import Glyph
from inkwright.engines.poem.prosody.pinyin import pinyin

_PHRASE = re.compile(r"([^\s，。、？！；]+)([，。、？！；]?)")

Glyphs = list[Glyph]


def read_stanzas(stanzas: Sequence[str], with_pinyin: bool) -> list[list[Glyphs]]:
    """Each stanza's lines. A 、 is a stop within a line."""
    phrases = [_PHRASE.findall(stanza) for stanza in stanzas]
    every = [phrase for stanza in phrases for phrase, _ in stanza]
    sounds = iter(pinyin(every) if with_pinyin else ([""] * len(phrase) for phrase in every))
    read = []
    for stanza in filter(None, phrases):
        lines: list[Glyphs] = [[]]
        for phrase, mark in stanza:
            *glyphs, last = map(Glyph, phrase, next(sounds))
            lines[-1] += [*glyphs, last._replace(mark=mark)]
            if mark != "、":
                lines.append([])
        read.append([line for line in lines if line])
    return read


def unmarked(line: Glyphs) -> Glyphs:
    return [glyph._replace(mark="") for glyph in line]


def wrapped(line: Glyphs, depth: int) -> list[Glyphs]:
    return [line[start : start + depth] for start in range(0, len(line), depth)]


def packed(lines: Sequence[Glyphs], depth: int) -> list[Glyphs]:
    """A column holds as much of one sentence as it can, in whole lines."""
    columns: list[Glyphs] = []
    for line in lines:
        if columns and columns[-1][-1].mark == "，" and len(columns[-1]) + len(line) <= depth:
            columns[-1] = columns[-1] + line
        else:
            columns += wrapped(line, depth)
    return columns
