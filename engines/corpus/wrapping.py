"""Telling rows that were broken at a margin from those that a writer ended, and rejoining them."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from inkwright.engines.corpus.rows import SENTENCE_MARKS, ends_a_sentence, is_capitalised, share
from inkwright.han import HAN

_UNSPACED = re.compile(f"[{HAN}\u3000-\u30ff\uff00-\uffef]")  # Chinese and Japanese.
_SENTENCE_MARK = re.compile(f"[{SENTENCE_MARKS}]")
_FIRST_WORD = re.compile(f"[^\\s{HAN}\u3000-\u30ff]*")
_SLACK = 0.8  # Of the width: in print, rows of one width differ in their number of letters.
_WIDTHS_IN_BYTES = range(30, 400)
_ROWS_A_SENTENCE = 15


class Wrapping(NamedTuple):
    width: int = 0
    evidence: float = 0  # The share of unfinished rows that had no room for the next word.

    def is_full(self, row: str, following: str) -> bool:
        word = _FIRST_WORD.match(following.lstrip())
        return len(row) + 1 + (word.end() if word else 0) > _SLACK * self.width


def wrapping_of(rows: Sequence[str]) -> Wrapping:
    """Wrapped rows break in mid-sentence, near one width. Verse starts its rows with capitals."""
    pairs = [(row, following) for row, following in pairwise(rows) if row and following]
    unfinished = [pair for pair in pairs if not ends_a_sentence(pair[0], ":：，；")]
    run_on = [(row, following) for row, following in unfinished if not is_capitalised(following)]
    sentences = sum(len(_SENTENCE_MARK.findall(row)) for row in rows)
    if 4 * len(run_on) <= len(pairs) or _ROWS_A_SENTENCE * sentences < len(pairs):
        return Wrapping()
    wide = sorted((row for row, _ in run_on), key=len)[len(run_on) * 9 // 10]
    if len(wide.encode()) not in _WIDTHS_IN_BYTES:
        return Wrapping()
    return Wrapping(len(wide), share(Wrapping(len(wide)).is_full(*pair) for pair in run_on))


def joined(rows: Iterable[str]) -> str:
    """With a space between rows, except in Chinese or after a hyphen."""
    pieces = []
    for row in filter(None, map(str.strip, rows)):
        is_tight = _UNSPACED.match(row[-1]) or (row[-1] in "-—" and row[-2:-1].isalpha())
        pieces += [row, "" if is_tight else " "]
    return "".join(pieces[:-1])
