"""Telling a corpus's titles, authors and commentary from its verse. A row is a line of text."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from inkwright.engines.poem.verse import is_couplets, tidy, unadorned
from inkwright.han import HAN_RUN
from inkwright.models.verse.layout import lines_of

_STOP = re.compile(r"[，。？！；,.?!;．]")
_WIDE_STOP = re.compile("[，。？！；]")
_NUMBERING = re.compile(r"^\s*\d+\s*[.、．)]?\s*")
_SEPARATOR = re.compile(r"[:|》\t]\s*|(?<!曰)：\s*|(?<=\w)\s+")
_CELL_SEPARATOR = re.compile(_SEPARATOR.pattern + "|[,;]")  # Where the verse's own are wide.
_BYLINE = re.compile(r"^\W*(作者|朝代|[题題]目|[标標][题題])\s*[:：]|[·•・]|^\s*(—|--|#)|》\s*$")
_COMMENTARY = re.compile(
    r"\W*(?:(?:[注註][释釋解]?|(?:白[话話])?[译譯]文|翻[译譯]|[赏賞简簡解评評]析|[鉴鑒][赏賞]|[韵韻][译譯]"
    r"|[创創写寫]作背景|(?:作者|[诗詩]人)[简簡]介|[题題]解)及?)+(?:\W+|$)"
)
_FOOTNOTE = re.compile(r"(?:[①-⒛]|[\[(（〔]\d+[\])）〕])[^，。：]{1,12}：")
_PINYIN = re.compile(r"(?=[^\u3400-\u9fff]*[āáǎàēéěèīíǐìōóǒòūúǔù])[^\u3400-\u9fff]*")
_MOST_HEADINGS = 6


def without_title(row: str) -> str:
    """The verse of a row such as `title:poem`, `《title》author poem` or `title|author|poem`."""
    title, _, poem = row.partition(":")
    if poem.endswith("。") and not _STOP.search(title) and not _CELL_SEPARATOR.search(poem):
        return poem  # The usual case, and much the quickest.
    row = _NUMBERING.sub("", row)
    is_wide = bool(_WIDE_STOP.search(row))
    stop = (_WIDE_STOP if is_wide else _STOP).search(row)
    head = row[: stop.start()] if stop else row
    separators = (_CELL_SEPARATOR if is_wide else _SEPARATOR).finditer(head)
    cuts = [separator.end() for separator in islice(separators, _MOST_HEADINGS)]
    colons = [colon.end() for colon in re.finditer(":", row)][-2:]  # A title may have a comma.
    for cut in sorted({0, *cuts, *colons}):
        if is_couplets(row[cut:]):
            # 洛陽春日遊，寄故人杜甫:… is a title, even though it scans.
            return row[colons[-1] :] if colons and is_couplets(row[colons[-1] :]) else row[cut:]
    # The verse is uneven, or only a part. A space alone is then weak evidence of a title.
    is_long = len(lines_of(tidy(row))) > 4 and stop
    marks = ":：》|" if stop else ":：》"  # With no stops, bars part the lines themselves.
    cuts = [cut for cut in cuts if is_long or row[:cut].rstrip()[-1] in marks]
    return row[max([0, *cuts, *colons]) :]


def is_heading(row: str, punctuated: bool) -> bool:
    """Whether a row is a title or an author's name, in a text whose verse is `punctuated`."""
    verse = unadorned(without_title(row)).strip()
    if not HAN_RUN.search(verse) or (_BYLINE.search(row) and not verse.endswith("。")):
        return True
    return punctuated and not _STOP.search(verse)


def is_title_with_a_comma(block: list[str]) -> bool:
    """Such a row passes for verse, but it stands alone and does not end as a sentence."""
    return len(block) == 1 and block[0][-1].isalnum() and len(lines_of(tidy(block[0]))) < 4


def is_punctuated(rows: list[str]) -> bool:
    """Whether most of the text stands in rows that have punctuation."""
    stopped = sum(len(row) for row in rows if _STOP.search(without_title(row)))
    return 2 * stopped > sum(map(len, rows))


def unheaded(rows: list[str]) -> list[str]:
    """The rows of one poem, less any title and author above them."""
    for start in range(min(4, len(rows))):
        verse = [without_title(rows[start]), *rows[start + 1 :]]
        if is_couplets("\n".join(verse)):
            return verse
        if _STOP.match(unadorned(rows[start])[-1:]):
            break
    punctuated = is_punctuated(rows)
    start = next((n for n, row in enumerate(rows) if not is_heading(row, punctuated)), 0)
    return [*map(without_title, rows[start : start + 1]), *rows[start + 1 :]]


def without_commentary(rows: Iterable[str]) -> Iterator[str]:
    """Drop pinyin, and blank out footnotes and whatever a label such as 注释 opens or heads."""
    is_under_label = has_begun = False
    for row in rows:
        if label := _COMMENTARY.match(row):
            is_under_label, has_begun = label.end() == len(row), False
            yield ""
        elif _FOOTNOTE.match(row) or (is_under_label and row and not is_heading(row, True)):
            has_begun = True
            yield ""
        elif not _PINYIN.fullmatch(row):
            is_under_label = is_under_label and not (row or has_begun)
            yield row
