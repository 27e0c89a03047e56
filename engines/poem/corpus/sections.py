"""Parting rows into sections: some headings, and the blocks of verse under them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from statistics import median_low

from inkwright.engines.corpus.reader import Extract
from inkwright.engines.corpus.rows import blocks_of, ends_a_sentence, share
from inkwright.engines.corpus.skips import Skips
from inkwright.engines.corpus.wrapping import wrapping_of
from inkwright.engines.poem.corpus.commentary import without_commentary
from inkwright.engines.poem.corpus.titles import STOP, Title, cells_of, is_byline, split_title
from inkwright.engines.poem.verse import NOTE, is_clean, is_couplets, lengths_of, unadorned
from inkwright.han import HAN_RUN
from inkwright.language import say

_SPACED_OUT = re.compile(r"(?:\S ){3,}\S")  # As for a tokenizer that splits at spaces.
_LABEL = re.compile(
    r"[【\[]?(?:(?P<title>[词詞曲]牌名?|[题題]目|[标標诗詩][题題]|[诗詩篇]名)"
    r"|(?P<byline>作者|[诗詩词詞]人|朝代|年代|[诗詩][体體]|[体體]裁|[类類]型)"
    r"|[词詞诗詩正原]文|[内內]容)(?:[】\]:：]\s*)+"
)
_TITLE_FIRST = re.compile(
    r"[^，。]{1,20}[·•・]|\d.*(?:--|——)\w{2,4}$|(?:\W{0,2}\d*\W?)《.*》.{0,12}$"
)
_NARROWEST_MARGIN = 20
_SURE_ENDS = ":：》|.、"  # Of a title or a number, in a file that has few in its rows.
_MOST_HEADINGS = 3
_SHORTEST_COUPLET = 10
_LONGEST_ROW = 10_000


class Byline(str):
    """A row that its label declares not to be verse or a title."""


@dataclass(slots=True)
class Section:
    headings: list[str] = field(default_factory=list)
    blocks: list[list[str]] = field(default_factory=list)
    key: str = ""
    is_record: bool = False

    @property
    def rows(self) -> list[str]:
        return [row for block in self.blocks for row in block]


class SectionSplitter:
    """It learns a file's habits from `sample`, its first rows."""

    def __init__(self, sample: Sequence[str], skips: Skips) -> None:
        self._skips = skips
        unseen = Skips()  # These rows are counted when they are read.
        kept = list(without_commentary(map(closed_up, sample), unseen))
        self._has_labels = share(map(_LABEL.match, filter(None, kept))) > 0.2
        rows = [self._unlabelled(row, unseen) for row in kept]
        parted = [split_title(row[:_LONGEST_ROW]) for row in rows if type(row) is str and row]
        stopped = [(head, verse) for head, verse in parted if STOP.search(verse)]
        size = sum(len(verse) for _, verse in parted)
        self.is_punctuated = 2 * sum(len(verse) for _, verse in stopped) > size
        verses = stopped if self.is_punctuated else parted
        self._has_titles_in_rows = share(head for head, _ in verses) > 0.5
        self._has_closed_rows = share(STOP.match(unadorned(row)[-1:]) for _, row in verses) > 0.45
        self._may_wrap = self._has_closed_rows or wrapping_of(rows).evidence > 0.8
        in_long_rows = sum(len(verse) for _, verse in parted if len(lengths_of(verse)) > 2)
        self._has_spaced_lines = not self.is_punctuated and 2 * in_long_rows > size
        blocks = [(block, _regular_places(block)) for block in blocks_of(rows)]
        in_runs = sum(len(block[place]) for block, places in blocks for place in places)
        self._is_regular = in_runs > 0.6 * size
        starts = [min(places) for _, places in blocks if places]
        self._usual_headings = min(median_low(starts or [0]), _MOST_HEADINGS)
        # Without any of these, a title looks just like a line.
        self.can_tell_titles = self.is_punctuated or self._has_spaced_lines or self._is_regular

    def sections(self, extract: Extract) -> Iterator[Section]:
        title = [Title(extract.title)] if extract.title else []
        section = Section([*title], key=extract.key, is_record=extract.is_record)
        for block in blocks_of(self._rows(extract.rows)):
            is_new_block = True
            for headings, verse in self._parts(block, bool(title)):
                if headings and section.blocks:
                    yield section
                    section = Section([*title])
                section.headings += headings
                if verse and (is_new_block or not section.blocks):
                    section.blocks.append([])
                if verse:
                    section.blocks[-1].append(verse)
                    is_new_block = False
        if section.blocks or section.headings:
            yield section

    def _rows(self, raw: list[str]) -> list[str]:
        rows: list[str] = []
        was_cut = False
        for row in without_commentary(map(closed_up, raw), self._skips):
            if was_cut and len(rows[-1]) < _LONGEST_ROW and STOP.search(row):
                rows[-1] += row
            else:
                rows.append(self._unlabelled(row, self._skips))
            was_cut = self._may_wrap and type(rows[-1]) is str and _is_cut_short(row, rows[-1])
        return rows

    def _unlabelled(self, row: str, skips: Skips) -> str:
        if not (label := _LABEL.match(row)):
            return row
        if label.lastgroup and "。" in row and not self._has_labels:
            return row  # A poem whose title happens to be such a word.
        if label["byline"]:
            return Byline(row)
        skips.add(say("labels"), label[0])
        rest = row[label.end() :]
        return Title(rest) if label["title"] else rest

    def _parts(self, block: list[str], has_title: bool) -> Iterator[tuple[list[str], str]]:
        """The headings of each row, and its verse."""
        regular, above = self._bare_verse(block)
        may_have_title, is_mid_sentence = not has_title, False
        for place, row in enumerate(block):
            if type(row) is not str:
                yield self._declared(row), ""
                continue
            head, verse = split_title(row) if len(row) < _LONGEST_ROW else ("", row)
            if head and not self._has_titles_in_rows:
                is_whole_poem = not has_title and not is_mid_sentence and is_couplets(verse)
                if head.rstrip()[-1:] not in _SURE_ENDS or not (may_have_title or is_whole_poem):
                    head, verse = "", row
            if place in above or (
                place not in regular and self._is_heading(row, verse, is_mid_sentence)
            ):
                yield cells_of(row), ""
            else:
                may_have_title, is_mid_sentence = False, verse.endswith(("，", ",", "、"))
                yield cells_of(head) if head else [], verse

    def _bare_verse(self, block: list[str]) -> tuple[set[int], set[int]]:
        """In a block without stops, the places of its regular verse and of the headings above."""
        if self._has_spaced_lines or any(STOP.search(row) for row in block[-2:]):
            return set(), set()
        regular = _regular_places(block)
        if self.is_punctuated or not self._is_regular:
            return regular, {0} if any(map(is_byline, block[1:2])) else set()
        if not regular and len(block) <= _MOST_HEADINGS:
            return regular, set(range(len(block)))
        starts = [place for place in regular if place - 1 not in regular]
        above = {start - n for start in starts for n in range(1, self._usual_headings + 1)}
        return regular, {*above, *range(self._usual_headings)} - regular

    def _declared(self, row: str) -> list[str]:
        if isinstance(row, Byline):
            self._skips.add(say("authors and other headings"), row)
            return [""]
        return [row] if isinstance(row, Title) else cells_of(row)

    def _is_heading(self, row: str, verse: str, is_mid_sentence: bool) -> bool:
        if is_clean(verse) or len(verse) > _LONGEST_ROW:
            return False
        if self.is_punctuated and len(row) < _SHORTEST_COUPLET and HAN_RUN.fullmatch(row):
            return not is_mid_sentence
        plain = unadorned(verse).strip()
        if not plain or is_byline(row):
            return not (is_mid_sentence or (NOTE.fullmatch(row) and row[0] in "(（"))
        lengths = lengths_of(verse)
        if not self.can_tell_titles:
            return "《" in row
        if _TITLE_FIRST.match(row) and (len(lengths) < 4 or not ends_a_sentence(plain)):
            return not is_couplets(verse)
        if is_mid_sentence or (len(lengths) > 1 and set(lengths) in ({5}, {7})):
            return False
        if not self.is_punctuated:
            return self._has_spaced_lines and len(lengths) <= 2 and verse == row
        # A title with a comma passes for verse, but it does not end as a sentence.
        is_open = self._has_closed_rows and plain[-1].isalnum() and len(lengths) < 4
        return is_open or not STOP.search(plain)


def closed_up(row: str) -> str:
    stripped = row.strip()
    return type(row)(stripped[::2] if _SPACED_OUT.fullmatch(stripped) else stripped)


def _is_cut_short(row: str, so_far: str) -> bool:
    """Whether a margin has broken it within a line of verse."""
    if len(row) < _NARROWEST_MARGIN or not row[-1].isalpha() or "。" not in so_far:
        return False
    return not (STOP.match(unadorned(row)[-1:]) or is_couplets(split_title(so_far)[1]))


def _regular_places(block: list[str]) -> set[int]:
    """Of the rows in runs of four lines or more of one length. An odd line above is a title."""
    regular: set[int] = set()
    shapes = enumerate(lengths_of(row[:_LONGEST_ROW]) for row in block)
    for (lengths, has_several), run in groupby(shapes, lambda s: (set(s[1]), len(s[1]) > 1)):
        rows = list(run)
        lines = sum(len(shape) for _, shape in rows)
        if len(lengths) == 1 and min(lengths) >= 4 and lines >= 4:
            is_odd = lines % 2 == 1 and not has_several
            regular.update(place for place, _ in rows[is_odd:])
    return regular
