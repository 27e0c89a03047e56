import math

import pytest

from inkwright.engines.poem.couplet import CoupletEngine
from inkwright.engines.poem.prosody.checker import check
from inkwright.engines.protocol import Request
from inkwright.models.errors import InkwrightError


@pytest.fixture
def write_couplet(write_poem):
    def write(text="", **options):
        request = Request(CoupletEngine.options(text=text, **options), 0, math.inf)
        return CoupletEngine().generate(write_poem.model, request)

    return write


@pytest.mark.parametrize(
    "upper", ["明月", "海阔凭鱼跃", "上联：書山有路勤為徑", "松风，竹影伴琴韵"]
)
def test_an_upper_line_is_answered_by_the_lower_alone(write_couplet, upper):
    couplet, upper = write_couplet(upper), upper.removeprefix("上联：")
    assert couplet.lead == f"{upper}\n" and couplet.notes == []
    assert list(map(len, couplet.text.split("，"))) == list(map(len, upper.split("，")))
    assert set(couplet.text) & set(upper) <= {"，"}
    assert check(f"{upper}\n{couplet.text}", "对联").regulated


@pytest.mark.parametrize(
    "asked", [{"theme": "new year"}, {"text": "春节"}, {"text": "写一副春联"}, {"text": "wedding"}]
)
def test_a_theme_gets_both_lines_and_a_glad_one_red_paper(write_couplet, asked):
    couplet = write_couplet(**asked)
    assert couplet.lead == "" and list(map(len, couplet.text.split())) == [7, 7]
    assert check(couplet.text, "对联").regulated and couplet.details["is_red"]


@pytest.mark.parametrize(
    ("text", "starts"), [("藏头对联 王小明", ("小", "明")), ("五言对联 猫", ("", ""))]
)
def test_a_request_in_words_is_not_taken_for_an_upper_line(write_couplet, text, starts):
    lines = write_couplet(text).text.split()
    assert all(map(str.startswith, lines, starts))
    assert list(map(len, lines)) == [5 if "五言" in text else 7] * 2


def test_a_quiet_couplet_is_drawn_on_plain_paper(write_couplet):
    couplet = write_couplet("竹影扫阶尘不动")
    assert not couplet.details["is_red"]
    assert CoupletEngine().picture(couplet, False, "赠小明", "阿强").startswith(b"\x89PNG")


def test_an_upper_line_that_ends_on_a_level_tone_is_kept_and_reported(write_couplet):
    assert write_couplet("天高任鸟飞").notes[0] == "Your characters bend the meter."


@pytest.mark.parametrize(
    ("text", "cause"), [("你是傻逼", "blocked"), ("春风Tom到", "Chinese"), ("山" * 40, "commas")]
)
def test_a_line_that_cannot_be_answered_says_why(write_couplet, text, cause):
    with pytest.raises(InkwrightError, match=cause):
        write_couplet(text)
