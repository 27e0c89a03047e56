import io

import numpy as np
import pytest
from corpora import SPRING_VIEW, TOWER
from PIL import Image

from inkwright.engines.poem.picture.glyphs import drawable, font
from inkwright.engines.poem.picture.scroll import draw_poem
from inkwright.engines.poem.script import to_script
from inkwright.models.errors import InkwrightError


def pixels(text, title="登樓", with_pinyin=False):
    return np.array(Image.open(io.BytesIO(draw_poem(title, text, with_pinyin))))


def where_it_differs(changed):
    rows, columns = np.nonzero((pixels(TOWER) != pixels(changed)).any(axis=2))
    return columns.mean(), rows.mean()


def test_columns_run_downward_and_from_right_to_left():
    first, second, next_line = (where_it_differs(TOWER.replace(c, "一")) for c in "白日黄")
    assert first[0] == pytest.approx(second[0], abs=15) and first[1] < second[1] - 60
    assert first[1] == pytest.approx(next_line[1], abs=15) and first[0] > next_line[0] + 60


@pytest.mark.parametrize("text", [TOWER, SPRING_VIEW * 5, "好。", "字" * 200 + "。"])
def test_any_poem_has_a_seal_and_keeps_its_ink_off_the_margins(text):
    picture = pixels(text, "祝老师身体健康啊", with_pinyin=True).astype(int)
    is_ink = picture.sum(axis=2) < 200
    assert is_ink.sum() == is_ink[70:-70, 70:-70].sum() > 0
    assert (picture[:, :200] == (0xB5, 0x35, 0x2A)).all(axis=2).sum() > 2000


def test_the_font_has_every_character_that_a_regulated_poem_can_use(write_poem):
    symbols = "".join(filter(str.isalpha, write_poem.model.choices))
    missing = bytes(font(8).getmask("\U0010ffff"))
    characters = set(drawable(symbols + to_script(symbols, "simplified")))
    assert [c for c in characters if bytes(font(8).getmask(c)) == missing] == []


def test_a_character_that_the_font_lacks_is_named():
    with pytest.raises(InkwrightError, match="\U00030000"):
        draw_poem("", "\U00030000毛。", False)
