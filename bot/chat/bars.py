"""A stacked bar chart. Matplotlib alone would take longer than `/stats` may."""

import io
import math
from collections.abc import Mapping, Sequence
from itertools import cycle

from PIL import Image, ImageDraw, ImageFont

_COLOURS = ["#b5352a", "#3d6585", "#c99a3c", "#5c8a62", "#85609a"]
_TEXT, _GRID = "#444444", "#e2e2e2"
_SIZE, _LEFT, _TOP, _RIGHT, _BOTTOM = (840, 320), 72, 48, 812, 284
_LABEL_EVERY = 7


def draw_bars(labels: Sequence[str], series: Mapping[str, Sequence[int]]) -> bytes:
    chart = Image.new("RGB", _SIZE, "white")
    pen, font = ImageDraw.Draw(chart), ImageFont.load_default(15)
    tallest = max([1, *map(sum, zip(*series.values(), strict=True))])
    step = _round_step(tallest)
    marks = range(0, tallest + step, step)
    scale, width = (_BOTTOM - _TOP) / marks[-1], (_RIGHT - _LEFT) / len(labels)
    for mark in marks:
        pen.line((_LEFT, _BOTTOM - mark * scale, _RIGHT, _BOTTOM - mark * scale), _GRID)
        pen.text((_LEFT - 8, _BOTTOM - mark * scale), f"{mark:,}", _TEXT, font, "rm")
    for index in range(len(labels) - 1, -1, -_LABEL_EVERY):
        pen.text((_LEFT + (index + 0.5) * width, _BOTTOM + 8), labels[index], _TEXT, font, "mt")

    tops, legend = [float(_BOTTOM)] * len(labels), float(_LEFT)
    for (name, counts), colour in zip(series.items(), cycle(_COLOURS)):
        pen.rectangle((legend, 16, legend + 12, 28), colour)
        pen.text((legend + 18, 22), name, _TEXT, font, "lm")
        legend += 42 + pen.textlength(name, font)
        for index, count in enumerate(counts):
            if count:
                left, top = _LEFT + index * width + 2, tops[index] - count * scale
                pen.rectangle((left, top, left + width - 5, tops[index]), colour)
                tops[index] = top
    file = io.BytesIO()
    chart.save(file, "PNG", compress_level=1)
    return file.getvalue()


def _round_step(tallest: int) -> int:
    """1, 2 or 5 times a power of ten, for five grid lines at most."""
    power: int = 10 ** max(0, math.floor(math.log10(tallest / 5)))
    return next(power * factor for factor in (1, 2, 5, 10) if 5 * power * factor >= tallest)
