import random

import pytest
from corpora import SPRING_VIEW, TOWER
from hypothesis import given
from hypothesis import strategies as st

from inkwright.engines.poem.prosody.books import find_book
from inkwright.engines.poem.prosody.chart import chart, summary
from inkwright.engines.poem.prosody.checker import check, check_lines
from inkwright.models.errors import InkwrightError

# The four schemes as the textbooks give them, for five characters.
SCHEMES = [
    "仄仄平平仄 平平仄仄平 平平平仄仄 仄仄仄平平 仄仄平平仄 平平仄仄平 平平平仄仄 仄仄仄平平",
    "仄仄仄平平 平平仄仄平 平平平仄仄 仄仄仄平平 仄仄平平仄 平平仄仄平 平平平仄仄 仄仄仄平平",
    "平平平仄仄 仄仄仄平平 仄仄平平仄 平平仄仄平 平平平仄仄 仄仄仄平平 仄仄平平仄 平平仄仄平",
    "平平仄仄平 仄仄仄平平 仄仄平平仄 平平仄仄平 平平平仄仄 仄仄仄平平 仄仄平平仄 平平仄仄平",
]


def spelled(patterns):
    """A nonsense poem with the given tones, rhyming in 七阳."""
    rhymes = iter("光香霜陽鄉黃堂郎")
    lines = [line.translate(str.maketrans("平仄", "山月")) for line in patterns]
    return [line[:-1] + next(rhymes) if line[-1] == "山" else line for line in lines]


def faults(text):
    return [(fault.line, fault.position, fault.name) for fault in check(text).faults]


@st.composite
def textbook_patterns(draw):
    lines = draw(st.sampled_from(SCHEMES)).split()[: draw(st.sampled_from([4, 8]))]
    if draw(st.booleans()):
        lines = [draw(st.sampled_from("平仄")) + "平仄"[line[1] == "平"] + line for line in lines]
    return lines


@given(textbook_patterns())
def test_every_textbook_scheme_passes(patterns):
    verdict = check_lines(spelled(patterns))
    assert verdict.regulated
    assert verdict.scheme.name.startswith(patterns[0][1])


@given(textbook_patterns(), st.data())
def test_a_wrong_second_tone_is_found_where_it_is(patterns, data):
    index = data.draw(st.integers(0, len(patterns) - 1))
    line = patterns[index]
    patterns[index] = line[0] + "平仄"[line[1] == "平"] + line[2:]
    found = check_lines(spelled(patterns)).faults
    assert [(fault.line, fault.position) for fault in found] == [(index + 1, 2)]


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        ("仄仄平平仄 仄平仄仄平 平平平仄仄 仄仄仄平平", [(2, 2, "孤平")]),
        ("仄仄平平仄 仄平平仄平 平平平仄仄 仄仄仄平平", []),
        ("仄仄平平仄 平平仄仄平 平平平仄仄 仄仄平平平", [(4, 3, "三平尾")]),
        ("仄仄平平仄 平平仄仄平 平平仄平仄 仄仄仄平平", []),
        ("仄仄平仄仄 平平平仄平 平平平仄仄 仄仄仄平平", []),
        ("仄仄平仄仄 平平仄仄平 平平平仄仄 仄仄仄平平", [(1, 4, "出律")]),
        ("仄仄平平仄 平平仄仄平 仄仄平平仄 平平仄仄平", [(3, 2, "失粘")]),
        ("仄仄平平仄 平平仄仄平 平平平仄仄 平平仄仄平", [(4, 2, "失對")]),
    ],
    ids=["孤平", "自救", "三平尾", "特拗", "对句救", "unrescued", "失粘", "失对"],
)
def test_each_fault_is_named_and_each_rescue_accepted(patterns, expected):
    assert faults(" ".join(spelled(patterns.split()))) == expected


def test_rhyme_faults():
    assert faults(TOWER.replace("楼", "山")) in ([(2, 5, "出韻")], [(4, 5, "出韻")])
    assert faults(SPRING_VIEW.replace("金", "心")) == [(6, 5, "重韻")]
    assert faults("春眠不觉晓，处处闻啼鸟。夜来风雨声，花落知多少。") == [(2, 5, "仄韻")]


def test_a_first_line_with_two_readings_rhymes_if_it_can():
    poem = "朝辞白帝彩云间，千里江陵一日还。两岸猿声啼不住，轻舟已过万重山。"
    assert summary(check(poem)) == "七绝 · 平起首句入韵 · 十五删"


def test_only_the_first_line_may_borrow_a_neighbouring_rhyme():
    borrowed = "清明时节雨纷纷，路上行人欲断魂。借问酒家何处有，牧童遥指杏花村。"
    assert summary(check(borrowed)) == "七绝 · 平起首句入韵 · 十三元"
    assert check(borrowed).regulated
    assert faults(borrowed.replace("纷纷", "茫茫")) == [(1, 7, "出韻")]
    assert not check(borrowed.replace("村", "云")).regulated


@pytest.mark.parametrize(
    "pasted",
    [
        TOWER,
        "白日依山盡,黃河入海流.欲窮千里目,更上一層樓!",
        "白日依山尽、黄河入海流、欲穷千里目、更上一层楼",
        "白日依山尽 黄河入海流　欲穷千里目/更上一层楼",
        "白日依山尽黄河入海流欲穷千里目更上一层楼",
        "登鹳雀楼\r\n王之涣\r\n\r\n白日依山尽\r\n黄河入海流\r\n欲穷千里目\r\n更上一层楼\r\n",
        "题鹳雀楼上\n白日依山尽\n黄河入海流\n欲穷千里目\n更上一层楼",
        "《登鹳雀楼》\n[唐] 王之涣\n白日依山尽，黄河入海流。\n欲穷千里目，更上一层楼",
        f"登鹳雀楼 王之涣 {TOWER}",
        f"《登鹳雀楼》王之涣 {TOWER}",
        f"登鹳雀楼 作者：王之涣 {TOWER}",
        f"登鹳雀楼:{TOWER}",
        f"登鹳雀楼，王之涣，{TOWER}",
        f"登楼，有怀\n王之涣\n{TOWER}",
        f"{TOWER}——王之涣",
        f"{TOWER}\n王之涣",
        "白日依山尽\n黄河入海流。\n欲穷千里目\n更上一层楼。",
        "白日依山尽，黄河入海流：欲穷千里目，更上一层楼。",
        "登鹳雀楼\n王之涣\n白日依山尽、黄河入海流、欲穷千里目、更上一层楼",
        f"“{TOWER}”\n——王之涣",
        f"{TOWER} ——王之涣《登鹳雀楼》",
        "登鹳雀楼 王之涣 白日依山尽 黄河入海流 欲穷千里目 更上一层楼",
    ],
)
def test_a_poem_is_found_however_it_was_pasted(pasted):
    verdict = check(pasted)
    assert verdict.regulated
    assert verdict.lines[0].startswith("白日依山")


def test_the_chart_shows_tones_and_marks_two_readings():
    text = chart(check(SPRING_VIEW))
    assert text.startswith("五律 · 仄起首句不入韻 · 十二侵")
    assert "國破山河在　仄仄平平仄" in text
    assert "勝" in text.partition("two readings")[2]


def test_a_simplified_character_may_be_any_that_it_stands_for():
    assert check("白发悲花落，青云羡鸟飞。圣朝无阙事，自觉谏书稀。").regulated


@pytest.mark.parametrize(
    "uneven",
    [
        "昨夜雨疏风骤，浓睡不消残酒。试问卷帘人，却道海棠依旧。",
        TOWER + TOWER[:12],
        f"君不见，{TOWER}",
        f"{TOWER}归去来。",
        TOWER[:18],
    ],
)
def test_other_verse_gets_no_list_of_faults(uneven):
    verdict = check(uneven)
    assert (verdict.regulated, verdict.faults) == (False, [])
    assert "not one of these forms" in chart(verdict)


def test_shuffled_poems_fail():
    rng, characters = random.Random(0), [c for c in SPRING_VIEW if c not in "，。"]
    assert not any(check("".join(rng.sample(characters, 40))).regulated for _ in range(100))


@pytest.mark.parametrize("text", ["", "roses are red", "春" * 5000])
def test_what_cannot_be_judged_is_refused(text):
    with pytest.raises(InkwrightError):
        check(text)


@pytest.mark.parametrize("wanted", ["一东", "上平一東", "东韵", "風", "红"])
def test_a_rhyme_is_named_by_group_or_by_character(wanted):
    assert find_book().find_group(wanted).name == "一東"
