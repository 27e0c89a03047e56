"""A PDF's text layer. It has only lines and their places, so gaps and indents are put back."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from inkwright.engines.corpus.skips import Skips
from inkwright.language import say

_LINE = re.compile(r"\S[^\r\n]*")
_NUMBER = re.compile(r"\d+")
_HYPHENATION = re.compile("[\x02\ufffe]")  # PDFium's mark where it has mended a divided word.
_GAP = 1.3  # Times the usual distance between lines.
_INDENT = 8  # Points.
_FEWEST_RUNNING_HEADS = 3


class _Line(NamedTuple):
    text: str
    left: float
    bottom: float


def pdf_text(data: bytes, skips: Skips) -> str:
    import pypdfium2

    with pypdfium2.PdfDocument(data) as document:
        pages = _without_running_heads([list(_lines(page)) for page in document], skips)
    steps = Counter(round(a.bottom - b.bottom) for page in pages for a, b in pairwise(page))
    common = (step for step, count in steps.items() if step > 0 and 10 * count > steps.total())
    usual_step = min(common, default=12)
    heights = [line.bottom for page in pages for line in page]
    top, foot = max(heights, default=0) + usual_step, min(heights, default=0)
    rows, above = [], top
    for page in filter(None, pages):
        margin = min(line.left for line in page)
        for line in page:
            rows += [""] * (above - line.bottom > _GAP * usual_step)
            rows.append("  " * (line.left > margin + _INDENT) + line.text)
            above = line.bottom
        above += top - foot  # Room that is left at the foot of a page counts as a gap too.
    return "\n".join(rows) + "\n"


def _lines(page: Any) -> Iterator[_Line]:
    layer = page.get_textpage()
    last = layer.count_chars() - 1
    for line in _LINE.finditer(layer.get_text_range()):
        left, bottom, *_ = layer.get_charbox(min(line.start(), last), loose=True)
        yield _Line(_HYPHENATION.sub("", line[0]), left, bottom)
    page.close()


def _without_running_heads(pages: list[list[_Line]], skips: Skips) -> list[list[_Line]]:
    """A page's highest or lowest line, if it recurs at that height but for its numbers."""

    def look(line: _Line) -> tuple[str, int]:
        return _NUMBER.sub("0", line.text.strip()), round(line.bottom)

    def edges(page: list[_Line]) -> set[_Line]:
        by_height = sorted(page, key=lambda line: line.bottom)
        return {*by_height[:1], *by_height[-1:]}

    seen = Counter(look(line) for page in pages for line in edges(page))
    for page in pages:
        for line in edges(page):
            is_running = seen[look(line)] >= max(_FEWEST_RUNNING_HEADS, len(pages) / 4)
            if is_running or line.text.strip().isdigit():
                skips.add(say("page numbers and running heads"), line.text)
                page.remove(line)
    return pages
