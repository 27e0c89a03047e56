import pytest

from inkwright.engines.poem.prosody.book import Group, Reading, RhymeBook, tones
from inkwright.engines.poem.prosody.books import BOOK_NAMES, find_book
from inkwright.engines.poem.prosody.couplets import couplet
from inkwright.engines.poem.prosody.forms import find_template, suggest_forms
from inkwright.engines.poem.prosody.judging import judge
from inkwright.engines.poem.prosody.pinyin import pinyin
from inkwright.engines.poem.prosody.tones import LEVEL, OBLIQUE
from inkwright.engines.poem.prosody.tunes import Tune, tunes
from inkwright.engines.poem.writing.decoder import write_poem as decode
from inkwright.engines.poem.writing.spec import PoemSpec
from inkwright.models.errors import InkwrightError


def test_a_tune_and_a_rhyme_book_are_added_as_data_alone(write_poem):
    tune = Tune(["小试令"], ["小試令"], ["xiao-shi-ling"], ["0"], ["XZP0 ZP0=2| PPZ'ZZ1 XZ1"])
    book = RhymeBook(
        "试韵",
        [
            (Reading(Group("平", "一山", "一山")), "山花風雲天春秋江人心"),
            (Reading(Group("平", "二樓", "二樓")), "樓煙沙舟"),
            (Reading(Group("仄", "三月", "三月")), "月水雨夜客路草日"),
            (Reading(Group("仄", "四雪", "四雪")), "雪酒夢樹影色葉處"),
        ],
    )
    template = tune.variant()
    lines = ["秋夜風", "夜風", "江天月客路", "山水"]
    assert judge(lines, template, book).regulated
    assert template.text(lines) == "秋夜風。\n夜風。\n\n江天月、客路。\n山水。"
    faults = judge(["秋江風", "夜風", lines[2], "山雪"], template, book).faults
    assert [(fault.line, fault.name) for fault in faults] == [(1, "出律"), (2, "失疊"), (4, "出韻")]

    written = decode(write_poem.model, PoemSpec(template, book), 0.8, 1, float("inf")).text
    assert judge(template.cut("".join(filter(str.isalpha, written))), template, book).regulated


def test_every_tune_can_be_written_to():
    assert len(tunes()) > 800
    for template in (tune.variant() for tune in tunes()):
        (scheme,) = template.schemes
        assert any(scheme.rhymes), template.name
        for passage, rhyme in zip(scheme.passages, scheme.rhymes, strict=True):
            assert not rhyme or rhyme.tone == passage.tones[0, -1] in (LEVEL, OBLIQUE)
        for cells in template.repeats.items():
            here, there = (scheme.passages[line].tones[0, column] for line, column in cells)
            assert here & there, template.name


@pytest.mark.parametrize(
    ("name", "size", "stanzas"),
    [
        ("七絕", 28, 1),
        ("qi jue", 28, 1),
        ("排律", 60, 1),
        ("Huàn Xī Shā", 42, 2),
        ("《水調歌頭》", 95, 2),
        ("临江仙", 60, 2),
        ("满庭芳", 95, 2),
        ("百字令", 100, 2),
        ("丑奴儿", 44, 2),
        ("南柯子", 52, 2),
        ("凤栖梧", 60, 2),
        ("浪淘沙", 54, 2),
        ("钗头凤", 60, 2),
        ("兰陵王", 130, 3),
    ],
)
def test_a_name_gives_its_usual_variant(name, size, stanzas):
    template = find_template(name)
    assert (sum(template.lengths), len(template.stanzas)) == (size, stanzas)


def test_a_misspelt_name_is_refused_with_the_nearest():
    with pytest.raises(InkwrightError, match="水调歌头"):
        find_template("水掉歌头")


@pytest.mark.parametrize(
    ("typed", "first"),
    [("", "七绝"), ("浣", "浣溪沙"), ("hxs", "浣溪沙"), ("rumeng", "如梦令"), ("百字", "百字令")],
)
def test_autocomplete_puts_the_likeliest_first(typed, first):
    assert suggest_forms(typed)[0].name == first


def test_a_couplet_that_is_too_long_is_refused():
    with pytest.raises(InkwrightError, match="commas"):
        couplet([40])


@pytest.mark.parametrize(
    ("pair", "books"),
    [
        ("东风", "平水韵 词林正韵 新韵"),
        ("东冬", "词林正韵 新韵 通韵"),
        ("东星", "新韵"),
        ("月雪", "词林正韵 新韵 通韵"),
        ("酒瘦", "平水韵 词林正韵 新韵 通韵"),
        ("诗西", "词林正韵 通韵"),
    ],
)
def test_each_book_has_its_own_rhymes(pair, books):
    def rhyme(book):
        first, second = (book.rhyme_mask(book.read(c, traditional=False)[0]) for c in pair)
        return first & second

    assert [name for name in BOOK_NAMES if rhyme(find_book(name))] == books.split()


@pytest.mark.parametrize("name", BOOK_NAMES)
def test_a_word_decides_between_two_tones(name):
    book = find_book(name)
    assert tones(book.read("云山万重", False)[3]) == LEVEL
    assert tones(book.read("珍重故人", False)[1]) == OBLIQUE
    assert tones(book.usual_readings("蝴")) == LEVEL


def test_the_old_books_tell_a_verb_from_its_noun():
    assert tones(find_book().read("离人相思时")[3]) == LEVEL
    assert tones(find_book().read("诗思在何处")[1]) == OBLIQUE


@pytest.mark.parametrize("wanted", ["一东", "上平一東", "东韵", "風", "红"])
def test_a_rhyme_is_named_by_group_or_by_character(wanted):
    assert find_book().find_group(wanted).name == "一東"


@pytest.mark.parametrize("name", ["平水韵", "词林正韵"])
def test_a_tone_alone_names_no_group(name):
    with pytest.raises(InkwrightError, match="Give rhyme as a group"):
        find_book(name).find_group("平声")


def test_a_rhyme_must_have_the_tone_of_the_form():
    assert find_book("词林正韵").find_group("月", OBLIQUE).name == "第十八部"
    with pytest.raises(InkwrightError, match="oblique tone"):
        find_book().find_group("月", LEVEL)


@pytest.mark.parametrize(
    ("poem", "character", "syllable"),
    [
        ("朝辞白帝彩云间", "朝", "zhāo"),
        ("南朝四百八十寺", "朝", "cháo"),
        ("轻舟已过万重山", "重", "chóng"),
        ("花重锦官城", "重", "zhòng"),
        ("露重飞难进", "重", "zhòng"),
        ("蜡炬成灰泪欲干", "干", "gān"),
        ("蠟炬成灰淚始乾", "乾", "gān"),
        ("春满乾坤福满门", "乾", "qián"),
        ("一行白鹭上青天", "行", "háng"),
        ("白发三千丈", "发", "fà"),
        ("白头搔更短 浑欲不胜簪", "胜", "shēng"),
        ("日出江花红胜火 春来江水绿如蓝", "胜", "shèng"),
        ("今夜鄜州月 闺中只独看", "看", "kān"),
    ],
)
def test_pinyin_follows_the_word_and_the_meter(poem, character, syllable):
    lines = poem.split()
    read = [sound for line in pinyin(lines) for sound in line]
    assert read["".join(lines).index(character)] == syllable
