"""From a poem's text to its cells, line by line, and from lines to columns."""

import re
from collections.abc import Sequence

from inkwright.engines.poem.picture.brush import Cell
from inkwright.engines.poem.prosody.pinyin import pinyin

_PHRASE = re.compile(r"([^\s，。、？！；]+)([，。、？！；]?)")

Line = list[Cell]


def read_stanzas(stanzas: Sequence[str], with_pinyin: bool) -> list[list[Line]]:
    """Each stanza's lines. A 、 is a stop within a line."""
    phrases = [_PHRASE.findall(stanza) for stanza in stanzas]
    every = [phrase for stanza in phrases for phrase, _ in stanza]
    sounds = iter(pinyin(every) if with_pinyin else ([""] * len(phrase) for phrase in every))
    read = []
    for stanza in filter(None, phrases):
        lines: list[Line] = [[]]
        for phrase, mark in stanza:
            *cells, last = map(Cell, phrase, next(sounds))
            lines[-1] += [*cells, last._replace(mark=mark)]
            lines += [[]] * (mark != "、")
        read.append([line for line in lines if line])
    return read


def unmarked(line: Line) -> Line:
    return [cell._replace(mark="") for cell in line]


def wrapped(line: Line, depth: int) -> list[Line]:
    return [line[start : start + depth] for start in range(0, len(line), depth)]


def packed(lines: Sequence[Line], depth: int) -> list[Line]:
    """A column holds as much of one sentence as it can, in whole lines."""
    columns: list[Line] = []
    for line in lines:
        if columns and columns[-1][-1].mark == "，" and len(columns[-1]) + len(line) <= depth:
            columns[-1] = columns[-1] + line
        else:
            columns += wrapped(line, depth)
    return columns
