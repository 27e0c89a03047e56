"""A couplet as a pair of hanging scrolls, with its upper line on the right."""

from math import ceil
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from inkwright.engines.poem.picture import brush
from inkwright.engines.poem.picture.columns import Glyphs, read_stanzas, unmarked, wrapped

_WALL, _ROD, _GOLD = "#ddd8cf", "#4a3225", "#e9c46a"
_LONGEST_COLUMN = 13
# In pixels.
_COLUMN, _SIDE_COLUMN, _PADDING, _SILK, _HEAD, _FOOT, _MARGIN = 112, 50, 44, 20, 110, 70, 80


class _Mounting(NamedTuple):
    paper: str
    silk: str
    pale_ink: str
    is_flecked: bool = False  # With gold (洒金), which would look like tone marks beside pinyin.


_PLAIN = _Mounting(brush.PAPER, "#8fa09a", brush.PALE_INK)
_RED = _Mounting("#d23b2b", "#8e1f18", "#ffe9b8")  # For the New Year (春联).


def draw_couplet(
    upper: str,
    lower: str,
    with_pinyin: bool,
    is_red: bool = False,
    dedication: str = "",
    signature: str = "",
) -> bytes:
    """A PNG. A long couplet takes several columns, which run inward on both scrolls (龙门对)."""
    mounting = _RED._replace(is_flecked=not with_pinyin) if is_red else _PLAIN
    halves = [
        unmarked([glyph for line in half for glyph in line])
        for half in read_stanzas([upper, lower], with_pinyin)
    ]
    longest = max(map(len, halves))
    across = ceil(longest / _LONGEST_COLUMN)
    deep = ceil(longest / across)
    room = max(deep, 4) * brush.row_height(with_pinyin)
    signing = room - brush.SEAL_ROOM
    dedications = brush.inscription(dedication, brush.INSCRIPTION_SIZE, room)
    signatures = brush.inscription(signature, brush.INSCRIPTION_SIZE, signing)
    side = max(len(dedications), len(signatures), 1) * _SIDE_COLUMN + 24
    size = across * _COLUMN + 2 * side, room + 2 * _PADDING

    def scroll(columns: list[Glyphs]) -> Image.Image:
        sheet = _paper(size, mounting)
        for place, column in enumerate(columns):
            x = side + place * _COLUMN + _COLUMN // 2
            brush.write_column(sheet, column, x, _PADDING, with_pinyin, mounting.pale_ink)
        return sheet

    right, left = scroll(wrapped(halves[0], deep)[::-1]), scroll(wrapped(halves[1], deep))
    for place, part in enumerate(dedications):
        brush.inscribe(right, part, size[0] - 44 - place * _SIDE_COLUMN, _PADDING)
    top = _PADDING + signing - max((part.height for part in signatures), default=0)
    for place, part in enumerate(reversed(signatures)):
        brush.inscribe(left, part, 44 + place * _SIDE_COLUMN, top)
    brush.stamp(left, 44, _PADDING + room)

    hung = size[0] + 2 * _SILK
    wall = brush.paper((2 * hung + 3 * _MARGIN, size[1] + _HEAD + _FOOT + 2 * _MARGIN), _WALL)
    _hang(wall, left, _MARGIN, mounting)
    _hang(wall, right, hung + 2 * _MARGIN, mounting)
    return brush.as_png(wall)


def _paper(size: tuple[int, int], mounting: _Mounting) -> Image.Image:
    sheet = brush.paper(size, mounting.paper)
    pen, flecks = ImageDraw.Draw(sheet), size[0] * size[1] // 1500 * mounting.is_flecked
    for x, y, radius in np.random.default_rng(0).random((flecks, 3)) * (*size, 1.6):
        pen.circle((x, y), 0.4 + radius, _GOLD)
    return sheet


def _hang(wall: Image.Image, sheet: Image.Image, left: int, mounting: _Mounting) -> None:
    """On silk, between a stave with its cord and a roller."""
    pen, right = ImageDraw.Draw(wall), left + sheet.width + 2 * _SILK
    top, bottom, middle = _MARGIN, wall.height - _MARGIN, (left + right) // 2
    pen.line((left + 50, top, middle, top - 44, right - 50, top), _ROD, 2)
    pen.rectangle((left, top, right, bottom), mounting.silk)
    pen.rounded_rectangle((left - 2, top - 4, right + 2, top + 8), 4, _ROD)
    pen.rounded_rectangle((left - 18, bottom - 10, right + 18, bottom + 12), 8, _ROD)
    wall.paste(sheet, (left + _SILK, top + _HEAD))
