import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inkwright.engines.poem.prosody.checker import check
from inkwright.engines.poem.prosody.meter import FORMS
from inkwright.engines.poem.script import script_of, to_model_script, to_script
from inkwright.engines.poem.writing.keywords import leaning
from inkwright.models.errors import InkwrightError


def lines(poem):
    return re.findall(r"\w+", poem.text)


@settings(max_examples=40)
@given(
    keywords=st.lists(
        st.text("春江花月夜看思长明故乡雪发程序", min_size=1, max_size=3), max_size=2
    ),
    form=st.sampled_from(list(FORMS)),
    script=st.sampled_from([None, "traditional"]),
    creativity=st.sampled_from([0, 0.8, 2]),
    seed=st.integers(0, 1000),
)
def test_any_theme_gives_a_new_poem_in_meter(write_poem, keywords, form, script, creativity, seed):
    poem = write_poem(" ".join(keywords), seed, form=form, script=script, creativity=creativity)
    verdict = check(poem.text)
    assert (verdict.form.name, verdict.faults) == (form, [])
    assert all(keyword in poem.text for keyword in keywords)
    assert poem.title


def test_a_bare_theme_gives_a_quatrain_that_leans_toward_it(write_poem):
    def count(theme, signs):
        poems = [write_poem(theme, seed).text for seed in range(6)]
        assert all(theme in poem and len(check(poem).lines) == 4 for poem in poems)
        return sum(character in signs for character in "".join(poems))

    spring, war = "花柳莺桃燕杏暖", "胡兵马塞军战沙戍"
    assert count("春", spring) > 2 * count("边塞", spring)
    assert count("边塞", war) > 2 * count("春", war)


def test_a_season_leans_away_from_the_others(write_poem):
    spring, moon = (leaning([word], write_poem.model.themes) for word in ("春天", "月"))
    assert {character for character, pull in spring.items() if pull < 0} == set("夏秋冬")
    assert min(moon.values()) > 0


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
    assert "东风" in told.text and "东风" in told.title


def test_a_phrase_is_reduced_to_keywords_and_says_which(write_poem):
    poem = write_poem("请写一首关于在月亮下想念家乡的诗")
    keywords = poem.notes[0].removeprefix("Keywords: ").split("、")
    assert set(keywords) <= {"月亮", "想念", "家乡"}
    assert all(keyword in poem.text for keyword in keywords)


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


@pytest.mark.parametrize("heads", ["春", "生日快乐", "于后发", "𠮷喆咖啡氪", "新年快乐万事如意"])
@pytest.mark.parametrize("script", ["simplified", "traditional"])
def test_an_acrostic_comes_back_exactly_as_typed(write_poem, heads, script):
    poem = write_poem(heads, mode="acrostic", script=script)
    assert "".join(line[0] for line in lines(poem)).startswith(heads)
    assert len(lines(poem)) == (4 if len(heads) <= 4 else 8)
    assert check(poem.text).regulated


@pytest.mark.parametrize(("rhyme", "group"), [("江", "三江"), ("十五咸", "十五咸"), ("花", "六麻")])
def test_the_rhyme_can_be_chosen(write_poem, rhyme, group):
    verdict = check(write_poem("秋", form="七律", rhyme=rhyme).text)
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


@pytest.mark.parametrize("form", ["七律", "free"])
def test_blocked_words_are_kept_out_in_either_script(write_poem, form):
    usual = write_poem("春", form=form, script="traditional").text.replace("春", "，")
    blocked = [to_model_script(line[:2]) for line in re.findall(r"\w{2,}", usual)] + ["風", "花"]
    for seed in range(3):
        poem = write_poem("春", seed, blocked, form=form)
        assert not any(word in to_model_script(poem.text + poem.title) for word in blocked)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"text": "spring"}, "/poem 春"),
        ({"text": "🌸"}, "/poem 春"),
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
