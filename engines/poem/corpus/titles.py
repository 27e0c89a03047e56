"""Titles and authors: parting them from the verse, and picking the title from among them."""

import re
from collections.abc import Sequence
from itertools import islice
from statistics import mode

from inkwright.engines.corpus.rows import share
from inkwright.engines.poem.prosody.forms import form_named
from inkwright.engines.poem.verse import is_clean, is_couplets
from inkwright.han import HAN, HAN_RUN

STOP = re.compile(r"[，。？！；,.?!;．]")

_WIDE_STOP = re.compile("[，。？！；]")
_NUMBERING = re.compile(r"\s*(?:\d+(?!\d*[年月])\s*[.、．)）]?\s*|[一二三四五六七八九十百]+、)")
_SEPARATOR = re.compile(r"[:|》\t]+\s*|(?<!曰)：\s*|(?<=\w)\s+")
_CELL_SEPARATOR = re.compile(_SEPARATOR.pattern + "|[,;]")  # Where the verse's own are wide.
_SPACED_LINES = re.compile(f"[{HAN}] +[{HAN}]")
_ORDINAL = "[其之]?[一二三四五六七八九十百〇]+"
_BETWEEN_CELLS = re.compile(rf"(?:[:：|\t,;\u3000]+| {{2,}}|--+|—+)(?!\s*{_ORDINAL}$)")
_VOLUME = re.compile(
    r"第?[\d一二三四五六七八九十百]+[筆笔首卷页頁]|卷[\d一二三四五六七八九十百_]+|[\W\d]*"
)
_DYNASTY = "(?:先秦|五代|南北朝|[两兩东東西南北初盛中晚]?[汉漢魏晋晉隋唐宋辽遼金元明清])[代朝]?"
_BYLINE = re.compile(
    rf"[\[(（〔【]{_DYNASTY}[\])）〕】].{{0,5}}|{_DYNASTY}(?:\s*[·•・ ]\s*.{{2,4}})?"
)
_MARKED = re.compile(
    r"(?P<volume>卷\S{1,9}\s*)?[《【](?P<title>[^《【】》]{1,200})[》】](?P<rest>.{0,20})"
)
_AUTHOR_AFTER = re.compile(rf"(.+?)[ ·•・（(]+(?!{_ORDINAL}\W?$)([{HAN}]{{2,3}})[）)]?")
_BULLETS = "∷◎○●◆◇★☆※▲△•*> "
_MOST_CELLS = 6


class Title(str):
    """A heading that is known to be the title."""


def split_title(row: str) -> tuple[str, str]:
    """What comes before the verse, and the verse, of `title:poem`, `《title》author poem`, etc."""
    if HAN_RUN.fullmatch(row):
        return "", row
    head, colon, verse = row.rpartition(":")
    is_last_title = "：" not in verse if not head else not STOP.search(head.partition(":")[2])
    if is_last_title and is_clean(verse):
        return head + colon, verse  # The usual case, and much the quickest.
    cut = _start_of_verse(row)
    return row[:cut], row[cut:]


def _start_of_verse(row: str) -> int:
    start = number.end() if (number := _NUMBERING.match(row)) else 0
    is_wide = bool(_WIDE_STOP.search(row))
    stop = (_WIDE_STOP if is_wide else STOP).search(row, start)
    end = stop.start() if stop else len(row)
    separators = (_CELL_SEPARATOR if is_wide else _SEPARATOR).finditer(row, start, end)
    cuts = [separator.end() for separator in islice(separators, _MOST_CELLS)]
    if not cuts and ":" not in row:
        return start
    colons = [row.rindex(":") + 1] if ":" in row else []  # A title may have a comma.
    for cut in sorted({start, *cuts, *colons}):
        if is_couplets(row[cut:]):
            return cut
    # The verse is uneven, or only a part, so its own first line must not pass for a title.
    marks = ":：》|\t" if stop else ":：》"
    sure = [cut for cut in cuts if row[:cut].rstrip(" ")[-1:] in marks]
    if stop and cuts and not _SPACED_LINES.search(row, end):
        sure += [cut for cut in cuts if row[cut - 1].isspace()]
    if stop and cuts and is_tune(row[start : cuts[0]]):
        sure += [cut for cut in cuts[:2] if cut - cuts[0] <= 4]
    return max([start, *sure, *(colons if is_wide or not cuts else [])])


def cells_of(heading: str) -> list[str]:
    """A heading's parts, such as its number, title and author."""
    heading = heading.removesuffix(":")
    if HAN_RUN.fullmatch(heading):
        return [heading]
    start = number.end() if (number := _NUMBERING.match(heading)) else 0
    if marked := _MARKED.fullmatch(heading, start):
        parts = [marked["volume"] or "", Title(marked["title"]), *cells_of(marked["rest"])]
    else:
        parts = [part.strip().lstrip(_BULLETS) for part in _BETWEEN_CELLS.split(heading[start:])]
    return [part for part in [heading[:start], *parts] if any(map(str.isalnum, part))]


def is_tune(title: str) -> bool:
    name = HAN_RUN.search(title)
    return bool(name and (form := form_named(name[0])) and form.tune)


def is_byline(cell: str) -> bool:
    return bool(_BYLINE.fullmatch(cell))


class TitlePicker:
    """Titles keep one place among a file's headings, and vary more than authors or volumes do."""

    def __init__(self, sample: Sequence[list[str]]) -> None:
        lasts = ("".join(cells[-1:]) for cells in sample if cells)
        self._ends_in_names = len(sample) > 1 and share(map(_AUTHOR_AFTER.fullmatch, lasts)) > 0.8
        candidates = list(filter(None, map(_candidates, map(self.with_author_apart, sample))))
        usual = mode(map(len, candidates)) if candidates else 1
        columns = list(zip(*(c[-usual:] for c in candidates if len(c) >= usual), strict=True))
        self._from_end = usual
        if len(columns) > 1:
            # The title mostly comes first, so another needs much better evidence.
            merits = [_merit(column) * (1 if n else 2) for n, column in enumerate(columns)]
            self._from_end -= merits.index(max(merits))

    def with_author_apart(self, cells: list[str]) -> list[str]:
        """Where every title has a name after it, that becomes a cell of its own."""
        last = cells[-1] if cells and self._ends_in_names else ""
        if not (found := _AUTHOR_AFTER.fullmatch(last)) or is_byline(last):
            return cells
        return [*cells[:-1], Title(found[1]), found[2]]

    def pick(self, cells: list[str]) -> str:
        if known := [cell for cell in cells if isinstance(cell, Title)]:
            return str(known[-1])
        if len(cells) == 1:
            return "" if _VOLUME.fullmatch(cells[0]) and not cells[0].isalpha() else cells[0]
        return "".join(_candidates(cells)[-self._from_end :][:1])


def _candidates(cells: list[str]) -> list[str]:
    return [cell for cell in cells if not (_VOLUME.fullmatch(cell) or is_byline(cell))]


def _merit(column: Sequence[str]) -> float:
    distinct = set(column)
    unlike_names = sum(len(cell) not in (2, 3) or is_tune(cell) for cell in distinct)
    return len(distinct) + 3 * unlike_names
