import io

import numpy as np
import pytest
from corpora import SPRING_VIEW, TOWER
from PIL import Image

from inkwright.engines.poem.picture.font import drawable, font
from inkwright.engines.poem.picture.pair import draw_couplet
from inkwright.engines.poem.picture.scroll import draw_poem
from inkwright.engines.poem.script import to_script
from inkwright.models.errors import InkwrightError


def as_pixels(png):
    return np.array(Image.open(io.BytesIO(png)))


def pixels(text, title="登樓", with_pinyin=False):
    return as_pixels(draw_poem(title, text, with_pinyin))


def where_it_differs(changed):
    rows, columns = np.nonzero((pixels(TOWER) != pixels(changed)).any(axis=2))
    return columns.mean(), rows.mean()


def test_columns_run_downward_and_from_right_to_left():
    first, second, next_line = (where_it_differs(TOWER.replace(c, "一")) for c in "白日黄")
    assert first[0] == pytest.approx(second[0], abs=15) and first[1] < second[1] - 60
    assert first[1] == pytest.approx(next_line[1], abs=15) and first[0] > next_line[0] + 60


LONG_SONG = "\n\n".join(["江南好，风景旧曾谙。日出、江花红胜火，" * 8] * 2)


@pytest.mark.parametrize("text", [TOWER, SPRING_VIEW * 5, LONG_SONG, "好。", "字" * 200 + "。"])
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


def is_vermilion(picture):
    return (picture == (0xB5, 0x35, 0x2A)).all(axis=2)


def test_an_acrostics_heads_are_red():
    plain, marked = (as_pixels(draw_poem("", TOWER, False, heads)) for heads in (0, 2))
    rows, columns = np.nonzero(is_vermilion(marked) & ~is_vermilion(plain))
    assert np.ptp(rows) < 92 and 124 < np.ptp(columns) < 2 * 124


def test_stanzas_are_set_apart():
    assert pixels(TOWER.replace("。", "。\n\n", 1)).shape[1] == pixels(TOWER).shape[1] + 124
    stanza = "明月几时有，把酒问青天。" * 8
    assert pixels(f"{stanza}\n\n{stanza}").shape[0] > 1.7 * pixels(stanza).shape[0]


@pytest.mark.parametrize("words", ["赠小明", "For Zoë, with love", "祝你生日快乐，" * 8, "x" * 60])
def test_inscriptions_fit_left_of_the_verse(words):
    plain = pixels(TOWER, "").astype(int)
    signed = as_pixels(draw_poem("", TOWER, False, 0, words, words[:30])).astype(int)
    is_ink, verse = signed.sum(axis=2) < 200, plain.shape[1] - 64 - 124
    assert is_ink[:, :-verse].sum() > 200
    assert is_ink[:, -verse:].sum() == pytest.approx((plain.sum(axis=2) < 200).sum(), rel=0.02)
    assert is_ink.sum() == is_ink[70:-70, 70:-70].sum()


def test_a_couplet_hangs_with_its_upper_line_on_the_right():
    def pair(upper="海阔凭鱼跃", lower="天高任鸟飞", **options):
        return as_pixels(draw_couplet(upper, lower, False, **options)).astype(int)

    def side(changed):
        return np.nonzero((changed != pair()).any(axis=2))[1].mean() / changed.shape[1]

    assert side(pair(lower="天高任雁飞")) < 0.5 < side(pair(upper="水阔凭鱼跃"))
    assert side(pair(signature="王勃")) < 0.5 < side(pair(dedication="先生雅正"))
    redness = [np.mean(p[..., 0] - p[..., 1] > 100) for p in (pair(), pair(is_red=True))]
    assert redness[0] < 0.02 and redness[1] > 0.3
