"""Parting rows into sections: some headings, and the blocks of verse under them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from inkwright.engines.corpus.markup import Heading
from inkwright.engines.corpus.reader import Extract
from inkwright.engines.corpus.rows import blocks_of, ends_a_sentence, share
from inkwright.engines.corpus.skips import Skips
from inkwright.engines.poem.corpus.commentary import without_commentary
from inkwright.engines.poem.corpus.habits import (
    LONGEST_ROW,
    MOST_HEADINGS,
    Habits,
    ends_in_a_stop,
    even_places,
)
from inkwright.engines.poem.corpus.titles import STOP, Title, cells_of, is_byline, split_title
from inkwright.engines.poem.verse import NOTE, is_clean, is_couplets, lengths_of, unadorned
from inkwright.han import HAN_RUN
from inkwright.language import say

_SPACED_OUT = re.compile(r"(?:\S ){3,}\S")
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
_SHORTEST_COUPLET = 10


class Byline(str):
    """A row that is labelled as an author, a dynasty or the like."""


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
        self.habits = Habits([self._unlabelled(row, unseen) for row in kept])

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
            if was_cut and len(rows[-1]) < LONGEST_ROW and STOP.search(row):
                rows[-1] += row
            else:
                rows.append(self._unlabelled(row, self._skips))
            was_cut = self.habits.may_wrap and _is_cut_short(row, rows[-1])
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
        even, above = self._bare_verse(block)
        may_have_title, runs_on = not has_title, False
        for place, row in enumerate(block):
            if isinstance(row, Heading | Title | Byline):
                yield self._declared(row), ""
                continue
            head, verse = split_title(row) if len(row) < LONGEST_ROW else ("", row)
            if head and not self.habits.has_titles_in_rows:
                is_whole_poem = not has_title and not runs_on and is_couplets(verse)
                if head.rstrip()[-1:] not in _SURE_ENDS or not (may_have_title or is_whole_poem):
                    head, verse = "", row
            if place in above or (place not in even and self._is_heading(row, verse, runs_on)):
                yield cells_of(row), ""
            else:
                may_have_title, runs_on = False, verse.endswith(("，", ",", "、"))
                yield cells_of(head) if head else [], verse

    def _bare_verse(self, block: list[str]) -> tuple[set[int], set[int]]:
        """In a block without stops, the places of its even verse and of the headings above."""
        habits = self.habits
        if habits.has_spaces_for_stops or any(STOP.search(row) for row in block[-2:]):
            return set(), set()
        even = even_places(block)
        if habits.is_punctuated or not habits.has_even_lines:
            return even, {0} if any(map(is_byline, block[1:2])) else set()
        if not even and len(block) <= MOST_HEADINGS:
            return even, set(range(len(block)))
        starts = [place for place in even if place - 1 not in even]
        above = {start - n for start in starts for n in range(1, habits.usual_headings + 1)}
        return even, {*above, *range(habits.usual_headings)} - even

    def _declared(self, row: str) -> list[str]:
        if isinstance(row, Byline):
            self._skips.add(say("authors and other headings"), row)
            return [""]
        return [row] if isinstance(row, Title) else cells_of(row)

    def _is_heading(self, row: str, verse: str, runs_on: bool) -> bool:
        habits = self.habits
        if is_clean(verse) or len(verse) > LONGEST_ROW:
            return False
        if habits.is_punctuated and len(row) < _SHORTEST_COUPLET and HAN_RUN.fullmatch(row):
            return not runs_on
        plain = unadorned(verse).strip()
        if not plain or is_byline(row):
            return not (runs_on or (NOTE.fullmatch(row) and row[0] in "(（"))
        lengths = lengths_of(verse)
        if not habits.can_tell_titles:
            return "《" in row
        if _TITLE_FIRST.match(row) and (len(lengths) < 4 or not ends_a_sentence(plain)):
            return not is_couplets(verse)
        if runs_on or (len(lengths) > 1 and set(lengths) in ({5}, {7})):
            return False
        if not habits.is_punctuated:
            return habits.has_spaces_for_stops and len(lengths) <= 2 and verse == row
        # A title with a comma passes for verse, but it does not end as a sentence.
        is_open = habits.ends_rows_in_stops and plain[-1].isalnum() and len(lengths) < 4
        return is_open or not STOP.search(plain)


def closed_up(row: str) -> str:
    """Without a space after each character, as for a tokenizer. A `Heading` stays one."""
    stripped = row.strip()
    return type(row)(stripped[::2] if _SPACED_OUT.fullmatch(stripped) else stripped)


def _is_cut_short(row: str, so_far: str) -> bool:
    """Whether a margin has broken it within a line of verse."""
    if len(row) < _NARROWEST_MARGIN or not row[-1].isalpha() or "。" not in so_far:
        return False
    is_whole = ends_in_a_stop(row) or is_couplets(split_title(so_far)[1])
    return type(so_far) is str and not is_whole
