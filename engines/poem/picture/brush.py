"""What every picture is made with: paper, columns of characters, inscriptions and the seal."""

import io
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from inkwright.engines.poem.picture.font import drawable, font

PAPER, INK, PALE_INK, VERMILION = "#f3ead6", "#26211d", "#77695c", "#b5352a"
# In pixels.
VERSE_SIZE, INSCRIPTION_SIZE, _PINYIN_SIZE, _SEAL_SIZE = 76, 36, 23, 38
_ROW, _PINYIN_ROW, _LEADING, _SEAL_HEIGHT = 92, 26, 10, 100
SEAL_ROOM = _SEAL_HEIGHT + 16  # With a gap under the signature.
_SEAL = "墨匠"  # Inkwright
# A word of an alphabet, which lies on its side in a column; or any one other character.
_WORD = re.compile(r"[!-\u052f\u1e00-\u1eff’]{1,16}|\S| ")
_UPRIGHT = str.maketrans("，。、：；！？（）《》「」“”", "︐︒︑︓︔︕︖︵︶︽︾﹁﹂﹁﹂")


class Glyph(NamedTuple):
    character: str
    pinyin: str = ""
    mark: str = ""  # The punctuation after it, if it is to be shown.
    is_red: bool = False


def row_height(with_pinyin: bool) -> int:
    return _ROW + _PINYIN_ROW * with_pinyin


def write_column(
    sheet: Image.Image,
    glyphs: Sequence[Glyph],
    x: int,
    top: int,
    with_pinyin: bool,
    pale: str = PALE_INK,
) -> None:
    pen, row = ImageDraw.Draw(sheet), row_height(with_pinyin)
    for index, glyph in enumerate(glyphs):
        y = top + index * row + (row + _PINYIN_ROW * with_pinyin) // 2
        colour = VERMILION if glyph.is_red else INK
        pen.text((x, y), drawable(glyph.character), colour, font(VERSE_SIZE), "mm")
        if with_pinyin:
            pen.text((x, y - _ROW // 2 - 9), glyph.pinyin, pale, font(_PINYIN_SIZE), "mm")
        if glyph.mark:  # 句读, as a reader adds it in red: a ring for a full stop, else a dot.
            is_full, centre = (
                glyph.mark not in "，、",
                (x + VERSE_SIZE // 2 + 9, y + VERSE_SIZE // 2),
            )
            pen.circle(centre, 6 if is_full else 4, None if is_full else VERMILION, VERMILION, 2)


def inscription(text: str, size: int, depth: int) -> list[Image.Image]:
    """Any short text as masks of columns, the first first, none of them deeper than `depth`."""
    columns: list[list[Image.Image]] = []
    for word in _words(" ".join(text.split()), size):
        if not columns or sum(other.height for other in columns[-1]) + word.height > depth:
            columns.append([])
        columns[-1].append(word)
    return [Image.fromarray(np.concatenate([*map(np.asarray, column)])) for column in columns]


def inscribe(sheet: Image.Image, column: Image.Image, x: int, top: int, colour: str = INK) -> None:
    sheet.paste(colour, (x - column.width // 2, top), column)


def stamp(sheet: Image.Image, x: int, bottom: int) -> None:
    pen, half, top = ImageDraw.Draw(sheet), _SEAL_SIZE * 3 // 4, bottom - _SEAL_HEIGHT
    pen.rounded_rectangle((x - half, top, x + half, bottom), 8, VERMILION)
    pen.rounded_rectangle((x - half + 4, top + 4, x + half - 4, bottom - 4), 5, None, PAPER)
    for index, character in enumerate(_SEAL):
        y = top + 30 + index * _SEAL_SIZE
        pen.text((x, y), character, PAPER, font(_SEAL_SIZE), "mm")


def paper(size: tuple[int, int], colour: str = PAPER) -> Image.Image:
    return _swatch(colour).resize(size, Image.Resampling.BILINEAR)


def as_png(sheet: Image.Image) -> bytes:
    file = io.BytesIO()
    sheet.save(file, "PNG", compress_level=1)
    return file.getvalue()


def _words(text: str, size: int) -> Iterator[Image.Image]:
    side = size + _LEADING
    for word in _WORD.findall(drawable(text.translate(_UPRIGHT))):
        lies = word < "\u2000" and word != "·"
        length = round(font(size).getlength(word)) + 1 if lies else side
        mask = Image.new("L", (length, side))
        ImageDraw.Draw(mask).text((length / 2, side / 2), word, 255, font(size), "mm")
        yield mask.transpose(Image.Transpose.ROTATE_270) if lies else mask


@cache
def _swatch(colour: str) -> Image.Image:
    """Cloudy, as rice paper is, and darker toward its edges."""
    clouds = np.random.default_rng(0).normal(0, 1.6, (48, 48))
    edges = np.linspace(-1, 1, 48) ** 4
    shade = clouds - 7 * (edges + edges[:, None])
    pixels = np.array(Image.new("RGB", (48, 48), colour)) + shade[..., None] * [0.8, 1, 1.4]
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
