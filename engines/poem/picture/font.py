"""The font, and making sure that it has every character of a picture."""

from functools import cache
from pathlib import Path

from PIL import ImageFont

from inkwright.engines.poem.script import standard_form, to_script
from inkwright.han import is_in_main_block
from inkwright.models.errors import InkwrightError

_FILE = Path(__file__).with_name("LXGWWenKai-Regular.ttf")
_NEVER_A_GLYPH = "\U0010ffff"


@cache
def font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_FILE, size, layout_engine=ImageFont.Layout.BASIC)


def drawable(text: str) -> str:
    """`text`, with another form of any character that the font lacks."""
    return "".join(map(_drawable, text))


def _drawable(character: str) -> str:
    if is_in_main_block(character):
        return character
    standard = standard_form(character)
    for form in (character, standard, to_script(standard, "simplified")):
        if bytes(font(16).getmask(form)) != bytes(font(16).getmask(_NEVER_A_GLYPH)):
            return form
    raise InkwrightError(
        "The font has no {character}, so this cannot be drawn.", character=character
    )
