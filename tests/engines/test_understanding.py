from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkwright.engines.poem.options import PoemOptions
from inkwright.engines.poem.script import converted, standard_form
from inkwright.engines.poem.understanding.directions import CUT, read_directions
from inkwright.engines.poem.understanding.glossary import entries
from inkwright.engines.poem.understanding.request import read_subjects
from inkwright.engines.poem.understanding.times import HOURS, SEASONS
from inkwright.engines.poem.writing.brief import read_brief
from inkwright.engines.text.blocklist import Blocklist
from inkwright.language import speaking
from inkwright.models.errors import InkwrightError


@pytest.fixture(scope="module")
def brief(write_poem):
    def read(text, **options):
        return read_brief(PoemOptions(text=text, **options), write_poem.model.themes, Blocklist())

    return read


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("写一首关于成都的诗", ["成都"]),
        ("寫一首關於高雄的詩", ["高雄"]),
        ("请写一首关于在月亮下想念家乡的诗", ["月亮", "想念", "家乡"]),
        ("祝小明高考顺利", ["祝", "小明", "高考", "顺利"]),
        ("我好想你啊", ["想你"]),
        ("wolves howling at the moon", ["狼", "", "月"]),
        ("missing home", ["思乡"]),
        ("Paris", ["巴黎"]),
        ("a saddle", ["鞍"]),
        ("猫 and 🐕", ["猫", "狗"]),
        ("❤️", ["爱情"]),
        ("👨‍👩‍👧", ["家人"]),
        ("🇯🇵 🇫🇮", ["日本", ""]),
        ("題西湖", ["西湖"]),
        ("代码又出bug了", ["代码", "故障"]),
        ("lol watching the river pls", ["江"]),
        ("touch the sky", ["", "天空"]),
        ("a glass of wine", ["酒"]),
        ("weddings and meetings", ["新婚", "开会"]),
    ],
)
def test_the_subjects_of_a_request(brief, text, words):
    assert [subject.word for subject in brief(text).theme.subjects] == words


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("写首诗送给我的好朋友张伟", ["张伟"]),
        ("给小红写一首生日诗", ["小红"]),
        ("祝婷婷考试成功", ["婷婷"]),
        ("祝劉思琪生日快樂", ["劉思琪"]),
        ("祝王明月生日快乐", ["王明月"]),
        ("祝王子涵生日快乐", ["王子涵"]),
        ("送给李广明", ["李广明"]),
        ("喜欢李白的月亮", []),
        ("祝夏雨欣生日快乐", ["夏雨欣"]),
        ("祝高中生毕业快乐", []),
        ("赠汪伦", ["汪伦"]),
        ("祝张三和李四百年好合", ["张三", "李四"]),
        ("祝天天开心", []),
        ("谢谢陈医生", ["陈医生"]),
        ("小王要结婚了", ["小王"]),
        ("周杰伦", ["周杰伦"]),
        ("happy birthday sarah", ["sarah"]),
        ("Good luck, Ben Hur!", ["Ben Hur"]),
        ("給小美的情詩", ["小美"]),
        ("Priya is leaving", ["Priya"]),
        ("Crunchy leaves", []),
        ("江雪", []),
        ("祝大家新年快乐", []),
        ("小楼一夜听春雨", []),
        ("get well soon", []),
    ],
)
def test_names_are_kept_whole(brief, text, names):
    assert [subject.typed for subject in brief(text).theme.subjects if subject.is_name] == names


@pytest.mark.parametrize(
    ("text", "keywords", "avoided"),
    [
        ("不想上班", ["簿書", "倦"], "喜"),
        ("不开心", ["愁", "淚"], "歡"),
        ("I don't want to work", ["簿書", "倦"], "喜"),
        ("not happy", ["愁", "淚"], "歡"),
        ("我不知道怎么感谢妈妈", ["多謝", "慈母"], "愁"),
        ("祝你永不孤单", ["寬", "開懷"], "孤"),
        ("别难过了", ["寬", "開懷"], "愁"),
        ("没有月亮", ["無月"], "明月"),
        ("写首雪的诗，不要写花和柳", ["雪"], "花 柳"),
        ("stars without the moon", ["星"], "月"),
    ],
)
def test_negation_is_kept(brief, text, keywords, avoided):
    read = brief(text)
    assert read.keywords == keywords and set(avoided.split()) <= read.theme.avoided


@pytest.mark.parametrize(
    ("text", "said", "rest"),
    [
        ("浣溪沙", {"form": "浣溪沙"}, ""),
        ("如夢令·海棠", {"form": "如梦令"}, "·海棠"),
        ("用新韵填一首卜算子", {"form": "卜算子", "book": "新韵"}, ""),
        ("写一首关于月亮的词", {"form": "浣溪沙"}, "月亮"),
        ("押东韵写一首关于长城的七律", {"form": "七律", "rhyme": "东"}, "长城"),
        ("五言 秋", {"form": "五言绝句"}, "秋"),
        ("用繁体写一首咏梅诗", {"script": "traditional"}, "梅"),
        ("藏头诗：生日快乐", {"mode": "acrostic", "own": "生日快乐"}, "："),
        ("用张三丰写一首藏头诗", {"mode": "acrostic", "own": "张三丰"}, ""),
        ("给女友写首藏头诗，她叫王雨欣", {"mode": "acrostic", "own": "王雨欣"}, "给女友，"),
        ("以春风开头写一首诗", {"mode": "opening", "own": "春风"}, ""),
        ("次韵：白日依山尽", {"mode": "reply", "own": "白日依山尽"}, ""),
        ("to the tune of ru meng ling, rain", {"form": "如梦令"}, ", rain"),
        ("a quatrain on rivers", {"form": "七绝"}, "a  on rivers"),
        ("芭蕉雨", {}, "芭蕉雨"),
        ("少年游山玩水", {}, "少年游山玩水"),
    ],
)
def test_directions_are_taken_out_of_the_text(text, said, rest):
    directions = vars(read_directions(text))
    assert directions.pop("rest").replace(CUT, "").strip() == rest
    assert {name: value for name, value in directions.items() if value} == said


@pytest.mark.parametrize(
    ("text", "avoided", "allowed"),
    [
        ("结婚", "死 病 別 愁", "喜"),
        ("周杰伦", "死 病 別 愁", ""),
        ("紫萱", "死 愁", ""),
        ("祝生病的奶奶早日康复", "死 病", ""),
        ("毕业了好难过", "喜", "愁 別"),
        ("祝孤单的你生日快乐", "孤 愁", "喜"),
        ("my cat", "死 帝", "愁"),
        ("送别张伟", "死 病", "別 愁"),
        ("悼念爷爷", "喜 笑", "死 淚"),
        ("秋", "春 夏", "愁 霜"),
        ("中秋", "春 斜陽 死", "明月"),
        ("春 秋", "夏", "春 秋"),
    ],
)
def test_the_occasion_and_the_time_rule_words_out(brief, text, avoided, allowed):
    words = brief(text).theme.avoided
    assert set(avoided.split()) <= words and words.isdisjoint(allowed.split())


def test_a_text_that_shows_no_script_gets_its_readers(brief):
    with speaking("zh-TW"):
        assert [brief(text).script for text in ("spring", "东风")] == ["traditional", "simplified"]
    assert brief("spring").script == "simplified"


@pytest.mark.parametrize(
    ("text", "chief", "keyword"),
    [
        ("an empty boat", "空舟", "舟"),
        ("a lonely mountain", "孤山", "孤山"),
        ("孤独的小船", "孤舟", "孤舟"),
        ("a dying fire", "残火", "火"),
        ("a sad panda", "熊猫", "竹"),
        ("late night ramen", "拉面", "湯餅"),
        ("明天面试", "面试", "自薦"),
    ],
)
def test_an_adjective_or_an_hour_does_not_outrank_the_noun(brief, text, chief, keyword):
    read = brief(text)
    assert (read.theme.topics[0].subject.word, read.keywords[0]) == (chief, keyword)


@pytest.mark.parametrize(
    ("text", "is_mourned"),
    [
        ("my dog died", True),
        ("my dying father", True),
        ("in autumn she died", True),
        ("我的猫死了", True),
        ("my laptop died", False),
        ("a dying fire", False),
        ("今天累死了", False),
    ],
)
def test_only_the_living_are_mourned(brief, text, is_mourned):
    assert any("death" in topic.tags for topic in brief(text).theme.topics) == is_mourned


def test_love_for_a_parent_is_not_romance(brief):
    for text in ("I love you, mom", "我爱妈妈"):
        assert [topic.imagery[0] for topic in brief(text).theme.topics] == ["慈母"]
    assert "鴛鴦" in brief("我爱我的老婆").theme.topics[0].imagery


def test_a_contradiction_is_settled_for_what_the_poem_has_most_of():
    assert SEASONS.mended("春風桃花菊", SEASONS.times) == {"spring"}
    assert SEASONS.mended("千秋梅雪春", SEASONS.times) == SEASONS.times
    assert HOURS.mended("夕陽明月夜", HOURS.times) == {"night"}


def test_the_reply_says_what_was_understood_and_what_was_not(brief):
    assert brief("明月 故乡").notes == []
    assert brief("为小红写一首结婚的五律").notes == [
        "Understood: for 小红 · 结婚 → 同心、鸳鸯 · 五律"
    ]
    assert brief("zorbing rivers").notes == ["Understood: rivers → 江", "Not understood: zorbing"]


def test_the_glossary_is_well_formed(write_poem):
    headwords = Counter(w for e in entries() for w in (*e.chinese, *dict(e.english)))
    assert len(entries()) > 2000 and max(headwords.values()) == 1
    assert [e.chinese[0] for e in entries() if not (e.english and len(e.imagery) > 1)] == []
    chinese = [word for entry in entries() for word in entry.chinese]
    assert [word for word in chinese if converted(word, "simplified") != word] == []
    imagery = {character for entry in entries() for character in "".join(entry.imagery)}
    assert {c for c in imagery if standard_form(c) != c} == set()
    assert imagery - set(write_poem.model.model.vocabulary.symbols) == set()
    moods = {*"glad wish blessing person romance setting death sickness parting grief".split()}
    assert {tag for e in entries() for tag in e.tags} == moods | SEASONS.times | HOURS.times


PIECES = (
    "写一首 藏头 的 不 没有 祝 小 王 春 生日 五绝 词 新韵 “ ” ， 𠮷 🌙 not Tom 's é \u200b".split()
)


@given(st.lists(st.sampled_from([*PIECES, " "]) | st.characters(), max_size=12))
def test_any_text_is_read_or_refused_with_a_reason(write_poem, brief, pieces):
    text = "".join(pieces)
    assert all(subject.typed for subject in read_subjects(text, write_poem.model.themes))
    try:
        read = brief(text)
    except InkwrightError as refusal:
        assert str(refusal).endswith(".")
    else:
        assert all(0 < len(word) <= 4 for word in read.keywords)
