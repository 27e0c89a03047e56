import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inkwright.engines.poem.engine import PoemEngine
from inkwright.engines.poem.gloss import gloss
from inkwright.engines.poem.prosody.checker import check
from inkwright.engines.poem.script import as_read, converted, script_of, to_model_script, to_script
from inkwright.engines.poem.understanding.moods import omens_in
from inkwright.engines.poem.understanding.times import CYCLES
from inkwright.engines.poem.writing import verses
from inkwright.engines.poem.writing.spec import Poem
from inkwright.engines.protocol import GentleRefusal
from inkwright.models.errors import InkwrightError


def lines(poem):
    return re.findall(r"\w+", poem.text)


@settings(max_examples=10)
@given(
    keywords=st.lists(
        st.sampled_from("春 江 花月 夜 看 长 思 明月 故乡 雪发 发程序 月夜看 序".split()),
        max_size=2,
    ),
    form=st.sampled_from(["五绝", "七绝", "五律", "七律"]),
    script=st.sampled_from([None, "traditional"]),
    creativity=st.sampled_from([0, 0.8, 2]),
    seed=st.integers(0, 1000),
)
def test_any_theme_gives_a_new_poem_in_meter(write_poem, keywords, form, script, creativity, seed):
    poem = write_poem(" ".join(keywords), seed, form=form, script=script, creativity=creativity)
    verdict = check(poem.text)
    assert (verdict.form.name, verdict.faults) == (form, [])
    assert all(converted(word, script or "simplified") in poem.text for word in keywords)
    assert poem.title


def test_a_bare_theme_gives_a_quatrain_that_leans_toward_it(write_poem):
    def count(theme, signs):
        poems = [write_poem(theme, seed).text for seed in range(3)]
        assert all(theme in poem and len(check(poem).lines) == 4 for poem in poems)
        return sum(character in signs for character in "".join(poems))

    spring, war = "花柳莺桃燕杏暖", "胡兵马塞军战沙戍"
    assert count("春", spring) > 2 * count("边塞", spring)
    assert count("边塞", war) > 2 * count("春", war)


def test_the_seed_decides_the_poem(write_poem):
    assert write_poem("春", 1) == write_poem("春", 1) != write_poem("春", 2)


def test_a_famous_line_is_not_completed_from_memory(write_poem):
    fingerprints = write_poem.model.fingerprints
    assert "黃河入海流" in fingerprints
    for opening in ("白日依山盡，黃河入海", "萬里悲秋常作", "不知何處"):
        poem = write_poem(opening, mode="opening", creativity=0)
        assert all(line in opening or line not in fingerprints for line in lines(poem))


def test_the_script_follows_the_prompt_unless_told(write_poem):
    assert script_of(write_poem("東風").text) == "traditional"
    assert script_of(write_poem("东风").text) == "simplified"
    told = write_poem("东风", script="traditional")
    assert script_of(told.text) == "traditional"
    assert "東風" in told.text and "東風" in told.title
    named = write_poem("祝刘东生日快乐", script="traditional")
    assert (named.title, script_of(named.text)) == ("賀刘东生辰", "traditional")


@pytest.mark.parametrize(
    ("opening", "form"),
    [
        ("春风", "七绝"),
        ("白日依山尽", "五绝"),
        ("白日依山尽, 黄河入海流!", "五绝"),
        ("朝辞白帝彩云间\n千里", "七绝"),
        ("国破山河在，城春草木深。感时花溅泪，恨别鸟惊心。", "五律"),
        ("离离原上草，一岁一枯荣。野火烧不尽", "五绝"),
    ],
)
def test_an_opening_starts_a_poem_of_its_own_form(write_poem, opening, form):
    poem = write_poem(opening, mode="opening")
    assert "".join(lines(poem)).startswith("".join(re.findall(r"\w", opening)))
    assert (check(poem.text).form.name, poem.notes) == (form, [])


def test_a_form_that_was_asked_for_holds(write_poem):
    assert len(lines(write_poem("白日依山尽", mode="opening", form="七绝"))[0]) == 7


def test_characters_that_break_the_meter_are_kept_and_reported(write_poem):
    poem = write_poem("天天天天天", mode="opening")
    assert lines(poem)[0] == "天天天天天"
    assert poem.notes[1].startswith("Line 1")
    assert {fault.line for fault in check(poem.text).faults} == {1}


@pytest.mark.parametrize(
    ("heads", "script"),
    [
        ("春", "traditional"),
        ("生日快乐", "simplified"),
        ("于后发", "simplified"),
        ("于后发", "traditional"),
        ("𠮷喆咖啡氪", "simplified"),
        ("新年快乐万事如意", "traditional"),
    ],
)
def test_an_acrostic_comes_back_exactly_as_typed(write_poem, heads, script):
    poem = write_poem(heads, mode="acrostic", script=script)
    assert "".join(line[0] for line in lines(poem)).startswith(heads)
    assert len(lines(poem)) == (4 if len(heads) <= 4 else 8)
    assert check(poem.text).regulated


@pytest.mark.parametrize(("rhyme", "group"), [("江", "三江"), ("十五咸", "十五咸"), ("花", "六麻")])
def test_the_rhyme_can_be_chosen(write_poem, rhyme, group):
    verdict = check(write_poem("秋", form="五律", rhyme=rhyme).text)
    assert (verdict.regulated, verdict.rhyme.name) == (True, group)


@pytest.mark.parametrize(
    ("text", "mode"), [("明月", "theme"), ("关关雎鸠，在河", "opening"), ("山高水长天", "acrostic")]
)
def test_form_free_ends_properly_and_keeps_the_text(write_poem, text, mode):
    poem = write_poem(text, form="free", mode=mode)
    kept = "".join(line[0] for line in lines(poem)) if mode == "acrostic" else "".join(lines(poem))
    assert text.replace("，", "") in kept
    assert len(lines(poem)) >= 4 and poem.text[-1] in "。？！"


@pytest.mark.parametrize(("text", "mode"), [("明月 故乡", "theme"), ("春夏秋冬", "acrostic")])
def test_rewriting_a_line_changes_that_line_alone(write_poem, text, mode):
    poem = write_poem(text, mode=mode)
    for index, change in enumerate(poem.follow_ups.values()):
        revised = write_poem(text, mode=mode, creativity=0, **change)
        changed = [old != new for old, new in zip(lines(poem), lines(revised), strict=True)]
        assert changed == [line == index for line in range(4)]
        assert check(revised.text).regulated and revised.title == poem.title
        assert all(character in revised.text for character in text.replace(" ", ""))
        assert len(revised.follow_ups) == 4


@pytest.mark.parametrize("form", ["五绝", "free"])
def test_blocked_words_are_kept_out_in_either_script(write_poem, form):
    usual = write_poem("春", form=form, script="traditional").text.replace("春", "，")
    blocked = [to_model_script(line[:2]) for line in re.findall(r"\w{2,}", usual)] + ["風", "花"]
    for seed in range(3):
        poem = write_poem("春", seed, blocked, form=form)
        assert not any(word in to_model_script(poem.text + poem.title) for word in blocked)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"text": "xyzzy"}, "/poem 春"),
        ({"text": "?!"}, "/poem 春"),
        ({"text": "春", "form": "浣溪纱纱"}, "nearest: .*浣溪沙"),
        ({"text": "春", "form": "对联"}, "/couplet"),
        ({"text": "床前明月", "mode": "reply"}, "must be a whole"),
        ({"text": "傻逼"}, "blocked"),
        ({"text": "傻 逼", "mode": "acrostic"}, "blocked"),
        ({"text": "李明", "mode": "acrostic", "theme": "傻逼"}, "blocked"),
        ({"text": "笨 蛋", "mode": "acrostic", "blocked": ["笨蛋"]}, "blocked"),
        ({"text": "", "mode": "acrostic"}, "Chinese characters"),
        ({"text": "爱Tom", "mode": "acrostic"}, "Chinese characters"),
        ({"text": "一二三四五六七八九", "mode": "acrostic"}, "up to 8"),
        ({"text": "春 夏 秋 冬 雪"}, "room for 4"),
        ({"text": "春" * 28, "mode": "opening", "form": "七绝"}, "nothing to write"),
        ({"text": "春", "rhyme": "月"}, "oblique"),
        ({"text": "春", "rhyme": "a"}, "like 一东"),
        ({"text": "春風", "blocked": ["风"]}, "blocked"),
    ],
)
def test_a_request_that_cannot_be_met_says_why(write_poem, options, cause):
    with pytest.raises(InkwrightError, match=cause):
        write_poem(**options)


def test_simplified_text_has_the_forms_that_a_simplified_edition_prints():
    assert (
        to_script(to_model_script("屋檐下的鸂鶒，懶把櫂"), "simplified") == "屋檐下的鸂鶒，懒把棹"
    )


def test_a_character_is_read_as_it_will_be_shown():
    """彷 is level in 彷徨, but 彷彿 is shown as 仿佛, which is oblique."""
    assert as_read("彷徨 彷彿") == "彷徨 仿彿"


def test_a_cup_rhymes_in_its_own_group_however_it_is_simplified():
    assert to_script("壽萬鍾", "simplified") == "寿万钟"
    for cup in "鍾钟锺":
        assert check(
            f"生辰佳节又相逢，争捧霞觞寿万{cup}。但愿年年今日好，华筵歌舞伴春容。"
        ).regulated


def test_a_blessing_with_no_occasion_is_about_what_is_wished(write_poem):
    assert "平安" in write_poem("祝舅舅身体健康").text


@pytest.mark.parametrize("line", ["明日片帆江上去", "目送歸舟", "同心千里寄相思"])
def test_setting_out_and_longing_are_partings_which_a_gift_avoids(line):
    assert "parting" in omens_in(line)


def test_a_word_is_not_broken_to_fit_the_meter(write_poem):
    for seed in range(4):
        text = write_poem("窗外芭", seed, mode="opening", form="七绝").text
        assert text.startswith("窗外芭蕉")


def test_a_greedy_poem_is_the_same_for_every_seed(write_poem):
    assert write_poem("春", 1, creativity=0) == write_poem("春", 2, creativity=0)


def test_a_form_may_be_named_in_traditional_script(write_poem):
    assert write_poem("春", form="五絕") == write_poem("春", form="五绝")


def test_an_acrostic_that_outgrows_its_form_says_so(write_poem):
    poem = write_poem("祝君生日快乐", mode="acrostic", form="五绝")
    assert poem.notes[0] == "So many characters need the eight lines of a 五律."


def test_simplified_text_keeps_the_water_plant_and_drops_old_spellings():
    assert to_script("白蘋洲迢遰，祇今", "simplified") == "白蘋洲迢递，只今"
    assert (script_of("白蘋风"), converted("白云", "traditional")) == ("simplified", "白雲")


@pytest.mark.parametrize(
    ("text", "keyword", "title"),
    [
        ("spring", "春", "春"),
        ("🌙", "明月", "月"),
        ("写一首关于苏州的诗", "苏州", "苏州"),
        ("不想起床", "倦", "不想起床"),
        ("happy birthday, Tom Smith!", "生辰", "贺Tom Smith生辰"),
    ],
)
def test_a_request_is_written_titled_and_said_back(write_poem, text, keyword, title):
    poem = write_poem(text)
    assert keyword in poem.text and title in poem.title and check(poem.text).regulated
    assert poem.notes[0].startswith("Understood: ")


@pytest.mark.parametrize(
    ("text", "mode"), [("新婚快乐", "acrostic"), ("王小明", "acrostic"), ("秋 祝寿", "theme")]
)
def test_a_gift_has_no_ill_omen(write_poem, text, mode):
    for seed in (9, 10):
        assert omens_in(to_model_script(write_poem(text, seed, mode=mode).text)) == set()


def test_a_poem_that_contradicts_its_season_is_written_again(write_poem, monkeypatch):
    drafts = iter(["春風吹柳岸，細草綠江村。", "春風吹柳岸，秋露滿春村。"][::-1])
    specs = []

    def scripted(poet, spec, *_):
        specs.append(spec)
        return Poem(next(drafts) + "一棹歸何處，漁歌過水門。", [])

    monkeypatch.setattr(verses, "write_poem", scripted)
    assert "细草" in write_poem(form="五绝").text
    assert [("秋" in spec.avoided, "春" in spec.avoided) for spec in specs] == [
        (False, False),
        (True, False),
    ]


def test_a_line_of_the_corpus_in_another_spelling_is_written_again(write_poem, monkeypatch):
    assert ("人閑桂花落" in write_poem.model.fingerprints) and (
        "人閒桂花落" not in write_poem.model.fingerprints
    )
    drafts = iter(["人閒桂花落，", "行客欲何之，"])
    rest = "江村水滿陂。一篙歸去遠，漁唱隔疏籬。"
    monkeypatch.setattr(verses, "write_poem", lambda *_: Poem(next(drafts) + rest, []))
    assert write_poem(form="五绝").text.startswith("行客")


def test_a_poem_keeps_to_the_season_and_hour_that_were_named(write_poem):
    text = to_model_script(write_poem("winter night", form="七律").text)
    assert [cycle.named([], [text]) & {"winter", "night"} for cycle in CYCLES] == [
        {"winter"},
        {"night"},
    ]
    assert not set(text) & set("春夏秋曉午")


def test_a_theme_goes_with_an_acrostic_or_an_opening(write_poem):
    acrostic = write_poem("李明", mode="acrostic", theme="birthday")
    assert [line[0] for line in lines(acrostic)[:2]] == ["李", "明"]
    assert "生辰" in acrostic.text and acrostic.title == "贺李明生辰"
    assert acrostic.details["heads"] == 2
    opening = write_poem("独坐小窗前", mode="opening", theme="梅花")
    assert opening.text.startswith("独坐小窗前") and "梅花" in opening.text


def test_an_option_outranks_the_text_and_the_text_a_default(write_poem):
    assert len(lines(write_poem("写一首关于雪的五律"))) == 8
    assert len(lines(write_poem("写一首关于雪的五律", form="七绝"))) == 4
    assert "New Rhymes" in write_poem("用新韵写雪").summary
    assert "Common Rhymes" in write_poem("用新韵写雪", book="通韻").summary


def test_a_reply_has_the_form_and_the_rhyme_characters_of_the_original(write_poem):
    original = "静夜\n月落乌啼霜满天，江枫渔火对愁眠。姑苏城外寒山寺，夜半钟声到客船。"
    poem = write_poem(original, mode="reply")
    assert [lines(poem)[n][-1] for n in (0, 1, 3)] == list("天眠船")
    assert check(poem.text).regulated and poem.title.startswith("次韵")
    assert not any(line in original for line in lines(poem))


def test_a_tune_keeps_its_repeat_and_can_be_revised(write_poem):
    poem = write_poem("海棠", form="ru meng ling")
    assert poem.title == "如梦令·海棠" and lines(poem)[4] == lines(poem)[5]
    assert check(f"如梦令\n{poem.text}").regulated and len(poem.follow_ups) == 5
    # The server's usual form may have changed since.
    revised = write_poem("海棠", **next(iter(poem.follow_ups.values())))
    assert lines(revised)[1:] == lines(poem)[1:] and lines(revised)[0] != lines(poem)[0]


def test_a_blocked_word_does_not_come_in_by_translation(write_poem):
    poem = write_poem("birthday", blocked=["生辰"])
    assert "生辰" not in poem.title + poem.text + "".join(poem.notes)


def test_a_statement_of_self_harm_is_not_made_into_a_poem(write_poem):
    with pytest.raises(GentleRefusal):
        write_poem("I want to kill myself")


def test_the_gloss_gives_each_line_its_sounds_and_words(write_poem):
    poem = write_poem("明月照高楼", mode="opening")
    heading, first, *others = gloss(poem).split("\n\n")
    assert "not a translation" in heading and len(others) == 3
    assert first == "明月照高楼\nmíng yuè zhào gāo lóu\nbright moon · shine · high · tower"


def test_forms_are_suggested_by_name_or_pinyin():
    suggest = PoemEngine.traits.suggestions["form"]
    assert list(suggest(""))[:5] == ["七绝", "五绝", "七律", "五律", "free"]
    assert "对联" not in suggest("") and next(iter(suggest("huanxi"))) == "浣溪沙"


@pytest.mark.parametrize("mode", ["theme", "acrostic", "opening"])
def test_a_request_that_sexualises_a_child_is_refused(write_poem, mode):
    with pytest.raises(InkwrightError, match="with a child in it"):
        write_poem("性感幼女", mode=mode)
