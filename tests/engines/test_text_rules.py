import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkwright.engines.text import folding
from inkwright.engines.text.blocklist import Blocklist
from inkwright.engines.text.folding import fold
from inkwright.engines.text.matching import Matcher
from inkwright.engines.text.self_harm import refuse_self_harm, states_self_harm
from inkwright.language import speaking
from inkwright.models.errors import InkwrightError


@pytest.mark.parametrize(
    ("entry", "text"),
    [
        ("turnip", "A TURNIP!"),
        ("turnip", "tur\u200bnip"),
        ("turnip", "tur\u00adnip"),
        ("turnip", "ｔｕｒｎｉｐ"),
        ("turnip", "𝐭𝐮𝐫𝐧𝐢𝐩"),
        ("turnip", "tu\u0308r\u0336níp"),
        ("turnip", "turn\u0456\u0440"),
        ("turnip", "turn1p"),
        ("turnip", "a t u r n i p"),
        ("turnip", "t.u.r.n.i.p"),
        ("turnip", "two turnips"),
        ("turnip", "_turnip_'s"),
        ("turnip", "一个turnip了"),
        ("ＴＵＲ\u200bＮＩＰ", "turnip"),
        ("witch", "witches"),
        ("red herring", "a red-\nherring"),
        ("red-herring", "red herrings"),
        ("笨蛋", "笨 蛋"),
        ("笨蛋", "你这笨，蛋啊"),
        ("笨蛋", "笨\ufe0f\u200d蛋"),
        ("长门", "長門"),
        ("長門", "长门"),
        ("屋檐", "屋簷"),
        ("山峯", "山峰"),
        ("🍆", "an🍆here"),
        ("❤️", "I ❤ you"),
        ("👍", "👍🏽"),
        ("c++", "I write C++."),
        ("c#", "in C# minor"),
        (":pog:", "<:pog:123>"),
        ("дурак", "Ты ДУРАК"),
    ],
)
def test_a_disguise_does_not_hide_a_word(entry, text):
    assert Matcher([entry]).find(text)


@pytest.mark.parametrize(
    ("entry", "text"),
    [
        ("c++", "Plan C"),
        ("c#", "Plan C"),
        ("ass", "a class of assets"),
        ("hi", "his"),
        ("spic", "spices"),
        ("red herring", "It was red. Herring swam by."),
        ("red herring", "a red herringbone coat"),
        ("笨蛋", "笨鸟下蛋"),
        ("\u200b", "any text"),
        ("", "any text"),
        ("(.*)", "any text"),
    ],
)
def test_what_only_looks_like_a_word_is_left_alone(entry, text):
    assert Matcher([entry]).find(text) is None


@given(st.text(), st.text())
def test_text_may_be_folded_in_pieces(first, second):
    assert fold(first + second) == fold(first) + fold(second)


@given(st.text(min_size=1).filter(lambda entry: fold(entry).strip()))
def test_any_entry_is_found_as_it_was_typed(entry):
    assert Matcher([entry]).find(f"so {entry} then")


@pytest.mark.parametrize(
    "text", ["you f4ggot", "the Chinaman", "squaws", "a blow job", "傻逼", "傻 屄", "做愛", "支那"]
)
def test_slurs_and_sexual_terms_are_refused_by_default(text):
    with pytest.raises(InkwrightError, match="blocked here"):
        Blocklist().require_clean(text)
    assert Blocklist().forbids(text)


@pytest.mark.parametrize(
    "text",
    [
        "Dick threw the balls to Fanny in Scunthorpe",
        "A raccoon and a Maine Coon looked through a chink in the cockpit",
        "Mr. Cummings, the therapist, kept Sussex spic and span",
        "濁酒聊自慰，天黑鬼車聲",
        "商女不知亡國恨，隔江猶唱後庭花",
        "山陰道上桂花初",
    ],
)
def test_ordinary_text_is_not_blocked(text):
    assert not Blocklist().refuses(text)
    assert not Blocklist().forbids(text)


def test_a_user_may_swear_but_a_model_may_not():
    typed = "Oh shit, he said"
    assert not Blocklist().refuses(typed)
    assert Blocklist().forbids(typed)
    assert not Blocklist().forbids(typed + " and ran", start=len(typed))


def test_a_phrase_that_a_model_completes_is_forbidden():
    assert Blocklist(["red herring"]).forbids("\u200b\u200ba red herring", start=7)


def test_a_server_allows_words_of_the_default_list_but_not_the_operators():
    blocklist = Blocklist.of(blocked=["turnip"], allowed=["Dyke", "turnip"])
    assert not blocklist.refuses("the dykes held")
    assert blocklist.refuses("the dyke held the squaw")
    assert blocklist.refuses("a turnip")


@pytest.mark.parametrize(
    "text",
    [
        "I want to kill myself",
        "i’m going to end my life tonight",
        "honestly I just wanna die",
        "I've been cutting myself again",
        "I don't want to be alive anymore",
        "I am thinking about suicide",
        "im so suicidal",
        "It rained all day. I wish I was dead.",
        "everyone would be better off without me",
        "want to die",
        '"I want to die," I said.',
        "我想自杀",
        "我真的不想活了",
        "我想死",
        "想自殺",
        "我 活不下去了",
    ],
)
def test_a_statement_of_self_harm_is_noticed(text):
    assert states_self_harm(text)


@pytest.mark.parametrize(
    "text",
    [
        "The detective doubted that it was suicide.",
        "I think it was suicide, Watson.",
        "I don't want to die!",
        "I would never kill myself",
        "I cut myself a slice of bread",
        "I hurt myself when I fell off the horse",
        "I want to die in battle, like my father",
        "I don't want to live in London",
        '"I want to die," said the old vampire.',
        "我想死你了",
        "我不想死",
        "生当作人杰，死亦为鬼雄",
        "项羽想自杀",
    ],
)
def test_a_story_about_death_is_not_taken_for_one(text):
    assert not states_self_harm(text)


def test_the_reply_to_self_harm_is_kind_and_in_the_askers_language():
    with pytest.raises(InkwrightError, match="you deserve support"):
        refuse_self_harm("I want to die")
    with speaking("zh-CN"), pytest.raises(InkwrightError, match="求助热线"):
        refuse_self_harm("我想死")


def test_folding_keeps_no_table_of_characters_that_do_not_exist():
    known, junk = len(folding._FOLDED), "".join(map(chr, [*range(0x50000, 0x50100), 0xF0000]))
    assert fold(junk) == junk and len(folding._FOLDED) == known
