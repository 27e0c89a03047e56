"""Setting a poem on paper: columns from right to left, with its title before and a seal after."""

import io
import textwrap
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from inkwright.engines.poem.picture.glyphs import drawable, font
from inkwright.engines.poem.script import to_script
from inkwright.models.verse.layout import lines_of

_PAPER, _RULE, _INK, _PALE_INK, _VERMILION = "#f3ead6", "#d4b09a", "#26211d", "#77695c", "#b5352a"
_SEAL = "墨匠"  # Inkwright
# Where the usual reading today is seldom the one that verse means.
_IN_VERSE = dict(zip("还长了着的都地得", "huán cháng liǎo zhuó dì dū dì dé".split(), strict=True))
_LONGEST_COLUMN, _MOST_COLUMNS = 12, 12
# In pixels.
_GLYPH, _TITLE_GLYPH, _PINYIN_GLYPH, _SEAL_GLYPH = 76, 52, 23, 38
_ROW, _PINYIN_ROW, _COLUMN, _MARGIN, _PADDING = 92, 26, 124, 64, 40


def draw_poem(title: str, text: str, with_pinyin: bool) -> bytes:
    """A PNG. A long poem is set in tiers, one below another."""
    lines = map(drawable, lines_of(text.replace("\n", "")))
    columns = [part for line in lines for part in textwrap.wrap(line, _LONGEST_COLUMN)]
    tiers = -(-len(columns) // _MOST_COLUMNS)
    across = -(-len(columns) // tiers)
    row = _ROW + _PINYIN_ROW * with_pinyin
    depth = max(row * max(map(len, columns)), (_TITLE_GLYPH + 10) * len(title)) + 2 * _PADDING
    size = (across + 2) * _COLUMN + 2 * _MARGIN, tiers * depth + 2 * _MARGIN
    sheet = _paper().resize(size, Image.Resampling.BILINEAR)
    pen, right = ImageDraw.Draw(sheet), size[0] - _MARGIN
    _rule(pen, size, across + 2, tiers, depth)

    top = _MARGIN + _PADDING
    _column(pen, drawable(title), right - _COLUMN // 2, top, _TITLE_GLYPH + 10, _TITLE_GLYPH)
    for number, column in enumerate(columns):
        tier, place = divmod(number, across)
        x, y = right - (place + 1) * _COLUMN - _COLUMN // 2, top + tier * depth
        if with_pinyin:
            _column(pen, _pinyin(column), x, y - _ROW // 2 + 4, row, _PINYIN_GLYPH, _PALE_INK)
        _column(pen, column, x, y + _PINYIN_ROW // 2 * with_pinyin, row, _GLYPH)
    _stamp(pen, _MARGIN + _COLUMN // 2, size[1] - top)

    file = io.BytesIO()
    sheet.save(file, "PNG", compress_level=1)
    return file.getvalue()


def _column(
    pen: ImageDraw.ImageDraw,
    cells: Sequence[str],
    x: int,
    top: int,
    row: int,
    size: int,
    colour: str = _INK,
) -> None:
    for index, cell in enumerate(cells):
        pen.text((x, top + index * row + row // 2), cell, colour, font(size), anchor="mm")


def _rule(
    pen: ImageDraw.ImageDraw, size: tuple[int, int], columns: int, tiers: int, depth: int
) -> None:
    """The red lines of writing paper (朱丝栏), in a double frame."""
    right, bottom = size[0] - _MARGIN, size[1] - _MARGIN
    pen.rectangle((_MARGIN - 10, _MARGIN - 10, right + 10, bottom + 10), None, _RULE, 4)
    for x in range(_MARGIN, _MARGIN + columns * _COLUMN + 1, _COLUMN):
        pen.line((x, _MARGIN, x, bottom), _RULE, 2)
    for y in range(_MARGIN, _MARGIN + tiers * depth + 1, depth):
        pen.line((_MARGIN, y, right, y), _RULE, 2)


def _stamp(pen: ImageDraw.ImageDraw, x: int, bottom: int) -> None:
    half, top = _SEAL_GLYPH * 3 // 4, bottom - len(_SEAL) * _SEAL_GLYPH - 24
    pen.rounded_rectangle((x - half, top, x + half, bottom), 8, _VERMILION)
    pen.rounded_rectangle((x - half + 4, top + 4, x + half - 4, bottom - 4), 5, None, _PAPER)
    _column(pen, _SEAL, x, top + 11, _SEAL_GLYPH, _SEAL_GLYPH, _PAPER)


def _pinyin(line: str) -> list[str]:
    from pypinyin import Style, lazy_pinyin  # Its dictionaries are large, and seldom wanted.

    # Its words, which settle a character with two readings, are in simplified script.
    plain = to_script(line, "simplified")
    modern = lazy_pinyin(plain, Style.TONE, errors=_blanks)
    return list(map(_IN_VERSE.get, plain, modern))


def _blanks(unread: str) -> Any:
    return [""] * len(unread)


@cache
def _paper() -> Image.Image:
    """Cloudy, as rice paper is, and darker toward its edges."""
    clouds = np.random.default_rng(0).normal(0, 1.6, (48, 48))
    edges = np.linspace(-1, 1, 48) ** 4
    shade = clouds - 7 * (edges + edges[:, None])
    colour = np.array(Image.new("RGB", (48, 48), _PAPER)) + shade[..., None] * [0.8, 1, 1.4]
    return Image.fromarray(colour.clip(0, 255).astype(np.uint8))
