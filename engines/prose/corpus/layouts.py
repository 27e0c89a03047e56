"""Detecting how a text's paragraphs, stanzas or speeches stand, and parting them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from inkwright.engines.corpus.layouts import Fit, Layout
from inkwright.engines.corpus.rows import (
    blocks_of,
    ends_a_clause,
    ends_a_sentence,
    is_capitalised,
    share,
)
from inkwright.engines.corpus.wrapping import Wrapping, joined, wrapping_of

LAYOUTS: list[Layout] = ["lines", "wrapped", "verse", "play"]
LONGEST_VERSE_LINE = 90

_SPEAKER = re.compile(r"\s*(?:[^\W\d][\w.'-]*(?: [\w.'-]+){0,2}[:：]|[A-Z][A-Z .'-]{1,30})")
_LONGEST_NAME = 50
_SURELY_WRAPPED, _PERHAPS_WRAPPED = 0.8, 0.65
_MOST_STANZA_LINES = 150
_ENDING_A_CLAUSE = 0.15  # Of rows. In English verse, it is a third or more.


class LayoutParser:
    """It takes its measure of a text from `sample`, a stretch of its rows."""

    def __init__(self, sample: Sequence[str]) -> None:
        self._sample = sample
        self._wrapping = wrapping_of(["" if _is_speaker(row) else row for row in sample])

    def detect(self, is_whole_corpus: bool) -> Fit:
        rows = list(filter(None, self._sample))
        speakers = [row.strip() for row in rows if _is_speaker(row)]
        if 10 * len(speakers) > len(rows) and len(speakers) >= 2 * len(set(speakers)):
            return Fit("play")
        unwrapped: Layout = "verse" if _is_verse(self._sample, is_whole_corpus) else "lines"
        if self._wrapping.evidence >= _SURELY_WRAPPED:
            return Fit("wrapped")
        return Fit(unwrapped, "wrapped" if self._wrapping.evidence >= _PERHAPS_WRAPPED else None)

    def documents(self, layout: Layout, rows: list[str]) -> Iterator[str]:
        if layout == "lines":
            yield from filter(None, rows)
        elif layout == "play":
            is_wrapped = self._wrapping.evidence >= _PERHAPS_WRAPPED
            yield from map(joined if is_wrapped else "\n".join, _speeches(rows))
        elif layout == "verse":
            for first, *rest in blocks_of(rows):
                has_title = rest and first.isupper() and not rest[0].isupper()
                yield from [first, "\n".join(rest)] if has_title else ["\n".join([first, *rest])]
        else:
            for block in blocks_of(rows):
                yield from _paragraphs(block, self._wrapping)


def _is_speaker(row: str) -> bool:
    is_label = len(row) < _LONGEST_NAME and _SPEAKER.fullmatch(row)
    return bool(is_label) and not row.split()[-1].islower()


def _is_verse(sample: Sequence[str], is_whole_corpus: bool) -> bool:
    """Short rows that seldom end a sentence. Unless they end in commas, it takes stanzas too."""
    blocks, rows = list(blocks_of(sample)), list(filter(None, sample))
    stanzas = [b for b in blocks if len(b) > 1 and median(map(len, b)) <= LONGEST_VERSE_LINE]
    if share(map(ends_a_clause, rows)) < _ENDING_A_CLAUSE:  # Each may be a text of its own.
        has_gaps = len(blocks) > 2 or not is_whole_corpus
        stanzas = [block for block in stanzas if has_gaps and len(block) <= _MOST_STANZA_LINES]
    in_stanzas = sum(len(row) for stanza in stanzas for row in stanza)
    return 2 * in_stanzas > sum(map(len, rows)) and _seldom_end_sentences(rows)


def _seldom_end_sentences(rows: list[str]) -> bool:
    return share(map(ends_a_sentence, rows)) < 0.75


def _speeches(rows: list[str]) -> Iterator[list[str]]:
    speech: list[str] = []
    for row in rows:
        has_only_a_name = len(speech) == 1 and _is_speaker(speech[0])
        # A line of verse may end in a colon too, but it does not follow straight on a name.
        is_name = _is_speaker(row) and not has_only_a_name
        if speech and (is_name or not (row or has_only_a_name)):
            yield speech
            speech = []
        speech += [row] * bool(row)
    if speech:
        yield speech


def _paragraphs(block: list[str], wrapping: Wrapping) -> Iterator[str]:
    """A paragraph ends at a gap, an indent or a short row. A poem among them keeps its lines."""
    if _is_poem(block, wrapping):
        yield "\n".join(block)
        return
    start, margin = 0, min(map(_indent, block))
    for end, (row, following) in enumerate(pairwise(block), 1):
        is_short = not wrapping.is_full(row, following)
        is_new = _indent(following) > margin and (is_short or ends_a_sentence(row, ":："))
        is_title_next = len(following) < 0.7 * wrapping.width and following[-1].isalpha()
        is_new = is_new or (is_title_next and ends_a_sentence(row) and is_capitalised(following))
        if is_new or (is_short and not following.lstrip()[0].islower()):
            yield joined(block[start:end])
            start = end
    yield joined(block[start:])


def _is_poem(block: list[str], wrapping: Wrapping) -> bool:
    indents = set(map(_indent, block))
    if min(indents) and len(indents) > 3:  # It has a shape of its own.
        return True
    is_short = share(not wrapping.is_full(*pair) for pair in pairwise(block)) > 0.7
    are_lines = _seldom_end_sentences(block) and share(map(is_capitalised, block)) > 0.7
    return are_lines and (is_short or min(indents) > 0)


def _indent(row: str) -> int:
    return len(row) - len(row.lstrip())
