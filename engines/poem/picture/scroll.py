"""Setting a poem on paper: columns from right to left, with its title before and a seal after."""

from math import ceil

from PIL import Image, ImageDraw

from inkwright.engines.poem.picture import brush
from inkwright.engines.poem.picture.columns import Glyphs, packed, read_stanzas, unmarked, wrapped

_RULE = "#d4b09a"
_LONGEST_COLUMN, _MOST_COLUMNS = 12, 12
# In pixels.
_TITLE_SIZE, _COLUMN, _MARGIN, _PADDING, _DEEPEST_TITLE = 52, 124, 64, 40, 800


def draw_poem(
    title: str,
    text: str,
    with_pinyin: bool,
    heads: int = 0,
    dedication: str = "",
    signature: str = "",
) -> bytes:
    """A PNG. A blank row in `text` parts stanzas, and the first `heads` lines start in red."""
    stanzas = read_stanzas(text.split("\n\n"), with_pinyin)
    for line in [line for stanza in stanzas for line in stanza][:heads]:
        line[0] = line[0]._replace(is_red=True)
    tiers = _tiers(stanzas)
    titles = brush.inscription(title, _TITLE_SIZE, _DEEPEST_TITLE)
    longest = max(len(column) for tier in tiers for column in tier)
    room = max([brush.row_height(with_pinyin) * max(longest, 4), *(t.height for t in titles)])
    depth, across = room + 2 * _PADDING, max(map(len, tiers))
    dedications = brush.inscription(dedication, brush.INSCRIPTION_SIZE, room)
    signatures = brush.inscription(signature, brush.INSCRIPTION_SIZE, room - brush.SEAL_ROOM)
    # Inscriptions (落款) are narrow, and stand two to a ruled column.
    before, after = max(len(titles), 1), (len(dedications) + max(len(signatures), 1) + 1) // 2
    columns = before + across + after
    sheet = brush.paper((columns * _COLUMN + 2 * _MARGIN, len(tiers) * depth + 2 * _MARGIN))
    _rule(sheet, after, len(tiers), depth)

    first, top = sheet.width - _MARGIN - _COLUMN // 2, _MARGIN + _PADDING
    for place, part in enumerate(titles):
        brush.inscribe(sheet, part, first - place * _COLUMN, top)
    for number, tier in enumerate(tiers):
        for place, column in enumerate(tier, before):
            x, y = first - place * _COLUMN, top + number * depth
            brush.write_column(sheet, column, x, y, with_pinyin)
    _sign(sheet, dedications, signatures, after * _COLUMN, room)
    return brush.as_png(sheet)


def _tiers(stanzas: list[list[Glyphs]]) -> list[list[Glyphs]]:
    """The columns of each tier. Stanzas stand side by side if they can, or else in tiers."""
    lines = [line for stanza in stanzas for line in stanza]
    is_even = len(set(map(len, lines))) == 1
    if is_even or len(lines) + len(stanzas) - 1 <= _MOST_COLUMNS:
        blocks = [
            [
                part
                for line in stanza
                for part in wrapped(unmarked(line) if is_even else line, _LONGEST_COLUMN)
            ]
            for stanza in stanzas
        ]
    else:
        blocks = [packed(stanza, _LONGEST_COLUMN) for stanza in stanzas]
    abreast = [column for block in blocks for column in (*block, [])][:-1]
    if len(abreast) <= _MOST_COLUMNS + 3 * (len(blocks) > 1):
        return [abreast]
    tiers = []
    for block in blocks:
        across = ceil(len(block) / ceil(len(block) / _MOST_COLUMNS))
        tiers += [block[start : start + across] for start in range(0, len(block), across)]
    return tiers


def _rule(sheet: Image.Image, unruled: int, tiers: int, depth: int) -> None:
    """The red lines of writing paper (朱丝栏), in a double frame."""
    pen, right, bottom = ImageDraw.Draw(sheet), sheet.width - _MARGIN, sheet.height - _MARGIN
    pen.rectangle((_MARGIN - 10, _MARGIN - 10, right + 10, bottom + 10), None, _RULE, 4)
    for x in (_MARGIN, *range(_MARGIN + unruled * _COLUMN, right + 1, _COLUMN)):
        pen.line((x, _MARGIN, x, bottom), _RULE, 2)
    for y in range(_MARGIN, _MARGIN + tiers * depth + 1, depth):
        pen.line((_MARGIN, y, right, y), _RULE, 2)


def _sign(
    sheet: Image.Image,
    dedications: list[Image.Image],
    signatures: list[Image.Image],
    width: int,
    room: int,
) -> None:
    """The dedication stands high, and the signature low, over the seal."""
    bottom, count = sheet.height - _MARGIN - _PADDING, len(dedications) + max(len(signatures), 1)
    places = [_MARGIN + width // 2 + 25 * (count - 1 - 2 * place) for place in range(count)]
    for x, part in zip(places, dedications, strict=False):
        brush.inscribe(sheet, part, x, bottom - room)
    top = bottom - brush.SEAL_ROOM - max((part.height for part in signatures), default=0)
    for x, part in zip(places[len(dedications) :], signatures, strict=False):
        brush.inscribe(sheet, part, x, top)
    brush.stamp(sheet, places[-1], bottom)
