import math
import random
import re

import pytest
from corpora import SPRING_VIEW, TOWER
from hypothesis import given, settings
from hypothesis import strategies as st

from inkwright.engines.poem.checking import CheckEngine, CheckOptions
from inkwright.engines.poem.prosody.books import find_book
from inkwright.engines.poem.prosody.chart import as_json, chart, description, summary
from inkwright.engines.poem.prosody.checker import check
from inkwright.engines.poem.prosody.forms import find_template
from inkwright.engines.poem.prosody.judging import judge
from inkwright.engines.protocol import Request
from inkwright.language import speaking
from inkwright.models.errors import InkwrightError

# The four schemes as the textbooks give them, for five characters.
SCHEMES = [
    "仄仄平平仄 平平仄仄平 平平平仄仄 仄仄仄平平 仄仄平平仄 平平仄仄平 平平平仄仄 仄仄仄平平",
    "仄仄仄平平 平平仄仄平 平平平仄仄 仄仄仄平平 仄仄平平仄 平平仄仄平 平平平仄仄 仄仄仄平平",
    "平平平仄仄 仄仄仄平平 仄仄平平仄 平平仄仄平 平平平仄仄 仄仄仄平平 仄仄平平仄 平平仄仄平",
    "平平仄仄平 仄仄仄平平 仄仄平平仄 平平仄仄平 平平平仄仄 仄仄仄平平 仄仄平平仄 平平仄仄平",
]
DREAM = "昨夜雨疏风骤，浓睡不消残酒。试问卷帘人，却道海棠依旧。知否，知否？应是绿肥红瘦。"
SILK = (
    "一曲新词酒一杯，去年天气旧亭台。夕阳西下几时回？"
    "无可奈何花落去，似曾相识燕归来。小园香径独徘徊。"
)
LANTERNS = (
    "去年元夜时，花市灯如昼。月上柳梢头，人约黄昏后。"
    "今年元夜时，月与灯依旧。不见去年人，泪湿春衫袖。"
)
WOODS = (
    "平林漠漠烟如织，寒山一带伤心碧。暝色入高楼，有人楼上愁。"
    "玉阶空伫立，宿鸟归飞急。何处是归程？长亭更短亭。"
)
WEST_RIVER = (
    "明月别枝惊鹊，清风半夜鸣蝉。稻花香里说丰年，听取蛙声一片。"
    "七八个星天外，两三点雨山前。旧时茅店社林边，路转溪桥忽见。"
)
ZITHER = (
    "善鼓云和瑟，常闻帝子灵。冯夷空自舞，楚客不堪听。苦调凄金石，清音入杳冥。"
    "苍梧来怨慕，白芷动芳馨。流水传潇浦，悲风过洞庭。曲终人不见，江上数峰青。"
)
# In meter today, though 国 and 竹 were oblique, and 声 and 青 did not rhyme.
MODERN = "小院晚来风，修竹带雨声。故国千里远，梦绕万山青。"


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
    verdict = check("。".join(spelled(patterns)))
    assert verdict.regulated
    assert verdict.scheme.name.startswith(patterns[0][1])


@given(textbook_patterns(), st.data())
def test_a_wrong_second_tone_is_found_where_it_is(patterns, data):
    index = data.draw(st.integers(0, len(patterns) - 1))
    line = patterns[index]
    patterns[index] = line[0] + "平仄"[line[1] == "平"] + line[2:]
    found = check("。".join(spelled(patterns))).faults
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
        f"登鹳雀楼 唐 王之涣 {TOWER}",
        f"《登鹳雀楼》唐代·王之涣\n{TOWER}\n注：鹳雀楼，在蒲州。",
        f"{TOWER}注释：①尽，消失。②穷，看尽。",
        f"{TOWER}\n2024年春，作于蒲州。",
        f"{TOWER}\n\n这是我最喜欢的一首，请大家指正。",
        f"2024年3月1日\n登鹳雀楼\n{TOWER}",
        "白日/依山/尽，黄河/入海/流。欲穷/千里/目，更上/一层/楼。",
        "登 鹳 雀 楼\n白 日 依 山 尽\n黄 河 入 海 流\n欲 穷 千 里 目\n更 上 一 层 楼",
        "白日、依山尽，黄河、入海流。欲穷千里目，更上一层楼。",
        "1. 白日依山尽\n2. 黄河入海流\n3. 欲穷千里目\n4. 更上一层楼",
        f"绝句\n{TOWER}",
        f"白雪\n{TOWER}",
        f"登鹳雀楼（其一）\n王之涣\n{TOWER}",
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
        "桃红复含宿雨，柳绿更带朝烟。\n花落家童未扫，莺啼山客犹眠。",
    ],
)
def test_other_verse_gets_no_list_of_faults(uneven):
    verdict = check(uneven)
    assert (verdict.regulated, verdict.faults) == (False, [])
    assert "not one of these forms" in chart(verdict)


def test_shuffled_poems_fail():
    rng, characters = random.Random(0), [c for c in SPRING_VIEW if c not in "，。"]
    assert not any(check("".join(rng.sample(characters, 40))).regulated for _ in range(100))


@pytest.mark.parametrize("text", ["", "roses are red", "春" * 5000, f"其一 {TOWER}" * 21])
def test_what_cannot_be_judged_is_refused(text):
    with pytest.raises(InkwrightError):
        check(text)


@pytest.mark.parametrize(
    ("pasted", "expected"),
    [
        (f"如梦令\n{DREAM}", "如梦令 · 第十二部"),
        (DREAM, "如梦令 · 第十二部"),
        ("".join(filter(str.isalpha, DREAM)), "如梦令 · 第十二部"),
        (f"忆仙姿·春晚 宋 李清照\n{DREAM}", "忆仙姿 · 第十二部"),
        (f"调寄如梦令\n酒醒之后，风雨已过，因作此篇。\n{DREAM}", "如梦令 · 第十二部"),
        (f"【浣溪沙】一曲新词酒一杯\n{SILK}", "浣溪沙 · 十灰"),
        (f"生查子·元夕\n{LANTERNS}", "生查子 · 第十二部"),
        (LANTERNS, "生查子 · 第十二部"),
        (WOODS, "菩萨蛮 · 第十七部、第十二部、第十一部"),
        (WEST_RIVER, "西江月 · 第七部"),
        (ZITHER, "五排 · 仄起首句不入韵 · 九青"),
        (f"排律\n{ZITHER}", "五排 · 仄起首句不入韵 · 九青"),
        (TOWER[:12], "对联"),
        ("上联：天增岁月人增寿\n下联：春满乾坤福满门\n横批：四季长安", "对联"),
        ("两鬓风霜，途次早行之客；一蓑烟雨，溪边晚钓之翁。", "对联"),
    ],
)
def test_a_form_is_named_or_recognised(pasted, expected):
    verdict = check(pasted)
    assert (summary(verdict), verdict.regulated) == (expected, True)


@pytest.mark.parametrize(
    ("pasted", "expected"),
    [
        ("如梦令\n" + DREAM.replace("残酒", "残醉"), [(2, 6, "出韻")]),
        ("如梦令\n" + DREAM.replace("海棠", "海日"), [(4, 4, "出律")]),
        (WOODS.replace("上愁", "上看"), [(4, 5, "出韻")]),
        (WEST_RIVER.replace("一片", "一阵"), [(4, 6, "出韻")]),
        (
            ZITHER.replace("流水传潇浦，悲风过洞庭", "悲风传远浦，流水过前庭"),
            [(9, 2, "失粘"), (11, 2, "失粘")],
        ),
        ("海阔凭鱼跃，天远任鸟飞", [(2, 2, "出律")]),
        ("海阔凭鱼跃，天高任海飞", [(2, 4, "重字")]),
        (TOWER.replace("入海", "入大海"), [(2, 3, "衍字")]),
        (TOWER.replace("千里", "千千里"), [(3, 4, "衍字")]),
        (
            "五绝\n" + TOWER.replace("千里目", "千里").replace("更上", "更更上"),
            [(3, 3, "脫字"), (4, 2, "衍字")],
        ),
        ("浣溪沙\n" + SILK.replace("旧亭台", "旧亭"), [(2, 7, "脫字")]),
    ],
)
def test_a_fault_in_any_form_is_found_where_it_is(pasted, expected):
    assert faults(pasted) == expected


def test_a_couplet_needs_the_same_pauses_in_both_halves():
    upper = "上联：两鬓风霜，途次早行之客\n"
    assert "same pauses" in chart(check(upper + "下联：一蓑烟雨溪边，晚钓之翁"))
    assert check(upper + "下联：一蓑烟雨，溪边晚钓之翁").regulated


def test_a_required_refrain_is_missed():
    refrain = "箫声咽，秦娥梦断秦楼月。秦楼月，年年柳色，灞陵伤别。"
    rest = "乐游原上清秋节，咸阳古道音尘绝。音尘绝，西风残照，汉家陵阙。"
    template = find_template("忆秦娥")
    lines = template.cut("".join(filter(str.isalpha, refrain + rest)))
    assert judge(lines, template, find_book(None, template)).regulated
    lines[2] = "关山雪"
    found = judge(lines, template, find_book(None, template)).faults
    assert [(fault.line, fault.name) for fault in found] == [(3, "失疊")]


def test_the_title_row_is_believed_and_an_option_overrules_it():
    assert faults(f"五律\n{LANTERNS}") == [(2, 5, "仄韻")]
    assert check(f"五律\n{LANTERNS}", form="shengzhazi").regulated
    assert "usually has 42 characters" in chart(check(f"浣溪沙\n{TOWER[:18]}"))
    assert "not the shape of 七律" in chart(check(f"七律·登楼\n{TOWER}"))


@pytest.mark.parametrize(
    ("title", "options", "book", "passes"),
    [
        ("春", {}, "平水韵", False),
        ("春（新韵）", {}, "新韵", True),
        ("五绝·春 中华新韵", {}, "新韵", True),
        ("春", {"usual_book": "新韵"}, "新韵", True),
        ("春(平水韵)", {"usual_book": "新韵"}, "平水韵", False),
        ("春（新韵）", {"book": "通韻"}, "通韵", True),
    ],
)
def test_the_book_is_chosen_and_always_named(title, options, book, passes):
    verdict = check(f"{title}\n{MODERN}", **options)
    assert verdict.regulated == passes
    assert chart(verdict).partition("\n")[0].endswith(book)


@pytest.mark.parametrize(
    ("poem", "expected", "named"),
    [
        ("夜深人不寐，孤灯照影寒。江湖多少事，独自倚阑干。", (1, 2, "失對"), "深（去声二十七沁）"),
        ("白日依山尽，黄河入夜寒。欲穷千里目，更上看云汉。", (4, 5, "出律"), "汉（平声十四寒）"),
        ("白日依山尽，黄河入海流。欲穷山万重，更上一层楼。", (3, 5, "出律"), "重（"),
    ],
)
def test_a_pass_that_needs_a_rare_reading_is_a_fault_that_names_it(poem, expected, named):
    assert faults(poem) == [expected]
    assert named in check(poem).faults[0].explanation


def test_a_character_outside_the_book_goes_by_todays_sound():
    assert faults(TOWER.replace("入海", "咖啡")) == [(2, 4, "出律")]
    text = chart(check("她看蝴蝶舞，烟雨满回梁"))
    assert "judged by today's sound: 她 蝴\n" in text + "\n"
    assert "not from the rhyme book" not in text


@pytest.mark.parametrize("numbers", [("其一", "其二"), ("1.", "2."), ("（1）", "（2）")])
def test_each_poem_of_a_set_is_judged(numbers):
    one, two = numbers
    pasted = f"登楼二首（平水韵）\n王之涣\n{one}\n{TOWER}\n{two}\n{TOWER.replace('河', '水')}"
    verdict = check(pasted, usual_book="新韵")
    poems = as_json(verdict)["poems"]
    assert [(poem["regulated"], poem["book"]) for poem in poems] == [
        (True, "平水韵"),
        (False, "平水韵"),
    ]
    assert not verdict.regulated
    assert "水 should be level" in chart(verdict).partition("Poem 2")[2]


@pytest.mark.parametrize(
    ("poem", "expected"),
    [
        (TOWER, []),
        (TOWER.replace("更上", "日上"), [(4, 1, "重字")]),
        (TOWER.replace("黄河", "秋河"), [(2, 1, "擠韻")]),
        (TOWER.replace("更上", "只为"), []),
        (TOWER.replace("更上", "难为"), [(4, 2, "多音")]),
        ("白日依山尽，清江落照边。欲穷千里目，万死得生还。", [(4, 5, "多音")]),
        ("移舟泊烟渚，日暮客愁新。野旷天低树，江清月近人。", [(1, 1, "特拗")]),
        ("离离原上草，一岁一枯荣。野火烧不尽，春风吹又生。", [(3, 1, "對句相救")]),
        ("漠漠水田飞白鹭，阴浓夏木啭黄鹂", [(2, 1, "對仗")]),
        ("白日依山尽，何人不自怜", [(2, 4, "對仗")]),
    ],
)
def test_advice_is_not_a_fault(poem, expected):
    verdict = check(poem)
    assert verdict.regulated
    assert [(advice.line, advice.position, advice.name) for advice in verdict.advice] == expected


@pytest.mark.parametrize(
    ("poem", "cell"),
    [
        (TOWER.replace("河", "水"), (2, 2)),
        (SPRING_VIEW.replace("金", "錢"), (6, 5)),
        (TOWER.replace("黄河入", "大河入"), (2, 1)),
        ("如梦令\n" + DREAM.replace("残酒", "残醉"), (2, 6)),
    ],
)
def test_the_model_offers_three_characters_that_each_mend_the_fault(write_poem, poem, cell):
    request = Request(CheckOptions(text=poem), seed=0, deadline=math.inf)
    details = CheckEngine().generate(write_poem.model, request).details
    advice = details["advice"][0]
    assert (advice["line"], advice["position"], len(advice["replacements"])) == (*cell, 3)
    line, at = details["lines"][cell[0] - 1], cell[1] - 1
    for character in advice["replacements"]:
        assert check(poem.replace(line, line[:at] + character + line[at + 1 :])).regulated


def test_the_chart_reads_in_the_users_language():
    verdict = check(TOWER.replace("河", "水"))
    assert "Quatrain, 5 characters a line, first line unrhymed" in chart(verdict)
    assert "出律 (wrong tone)" in chart(verdict)
    assert "tune Ru Meng Ling" in description(check(DREAM))
    with speaking("zh-CN"):
        assert not re.search("[A-Za-z]", chart(check(TOWER.replace("河", "水"))))


@settings(max_examples=60, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            [*"山月，。；、 \n（）/", "其一", "如梦令", "上联：", "注：", "白日依山尽"]
        ),
        max_size=30,
    )
)
def test_any_paste_gets_a_chart_or_a_refusal(pieces):
    try:
        text = chart(check("".join(pieces)))
    except InkwrightError as refusal:
        text = str(refusal)
    assert text.strip()


def test_a_group_is_named_as_its_book_prints_it():
    (advice,) = check(TOWER.replace("更上", "难为")).advice
    assert "去声四寘" in advice.explanation
