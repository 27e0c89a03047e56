import math
from pathlib import Path

import numpy as np
import pytest
from corpora import frontier_poems
from hypothesis import given, settings
from hypothesis import strategies as st

from inkwright.engines.corpus.documents import Corpus
from inkwright.engines.poem.learning import learn, subjects
from inkwright.engines.poem.options import Phrase
from inkwright.engines.poem.prosody.books import BOOK_NAMES, find_book
from inkwright.engines.poem.prosody.couplets import couplet
from inkwright.engines.poem.prosody.forms import find_template
from inkwright.engines.poem.prosody.judging import judge
from inkwright.engines.poem.prosody.tunes import tunes
from inkwright.engines.poem.writing.decoder import write_poem
from inkwright.engines.poem.writing.page import Page
from inkwright.engines.poem.writing.plans import _FAULT, make_plans
from inkwright.engines.poem.writing.poet import Poet
from inkwright.engines.poem.writing.replacements import rank_replacements
from inkwright.engines.poem.writing.scoring import Weights
from inkwright.engines.poem.writing.spec import PoemSpec
from inkwright.engines.protocol import Lesson, NotLearned
from inkwright.models.errors import InkwrightError
from inkwright.models.fitting import Run
from inkwright.models.verse import folded
from inkwright.models.verse.batches import Example, batch_of
from inkwright.models.verse.critic import Critic
from inkwright.models.verse.cues import Theme
from inkwright.models.verse.layout import lines_of

RELEASED = next((Path(__file__).parents[1] / "fixtures/format-2/models").glob("poem-*"))
SHORT_TUNES = [tune.names[0] for tune in tunes() if sum(tune.variant().lengths) <= 50]
TOWER = ["白日依山盡", "黃河入海流", "欲窮千里目", "更上一層樓"]


@pytest.fixture(scope="module")
def shipped(write_poem):
    return write_poem.model


def write(poet, form, seed=0, book=None, **asked):
    """The lines, and the checker's faults."""
    template = find_template(form) if isinstance(form, str) else form
    spec = PoemSpec(template, find_book(book, template), is_traditional=True, **asked)
    lines = lines_of(write_poem(poet, spec, 0.8, seed, math.inf).text)
    return lines, template and judge(lines, template, spec.book).faults


def taught(folder, poems, base=None, preset="quick"):
    folder.mkdir()
    learn(Lesson(Corpus("poems", poems), poems, poems[:5], base, preset, Run(1, steps=2)), folder)
    return Poet(folder)


@settings(max_examples=6)
@given(st.sampled_from(SHORT_TUNES), st.sampled_from(BOOK_NAMES), st.integers(0, 1000))
def test_any_tune_in_any_book_passes_the_checker(shipped, tune, book, seed):
    assert write(shipped, tune, seed, book)[1] == []


def test_a_refrain_is_repeated_even_when_it_is_the_users(shipped):
    lines, faults = write(shipped, "如梦令")
    assert (lines[4], faults) == (lines[5], [])
    assert write(shipped, "如梦令", placed=[Phrase("知否", 4)])[0][4:6] == ["知否", "知否"]


def test_a_change_of_rhyme_is_heard(shipped):
    template = find_template("菩萨蛮")
    verdict = judge(write(shipped, template)[0], template, find_book(None, template))
    assert len({group.family for group in verdict.rhymes.values()}) == 4


def test_a_lower_line_repeats_a_character_where_the_upper_does_and_shares_none(shipped):
    (upper, lower), faults = write(shipped, couplet([7]), placed=[Phrase("水底月為天上月", 0)])
    assert (lower[2], len(set(lower)), set(upper) & set(lower), faults) == (lower[6], 6, set(), [])


def test_a_long_couplet_is_answered_clause_by_clause(shipped):
    placed = [Phrase("海納百川", 0), Phrase("萬里長江東去浪淘沙盡", 1)]
    lines, faults = write(shipped, couplet([4, 10]), placed=placed)
    assert [len(line) for line in lines] == [4, 10, 4, 10]
    assert not [fault for fault in faults if fault.line > 2]


def test_a_reading_that_its_word_rules_out_is_no_dead_end(shipped, monkeypatch):
    monkeypatch.setattr("inkwright.engines.poem.writing.decoder._ATTEMPTS", 1)
    for seed in range(4):  # The likeliest answers have 不 where only its level reading would fit.
        assert write(shipped, couplet([7]), seed, placed=[Phrase("持杯飲酒無辭醉", 0)])[1] == []


def test_a_theme_is_followed_beyond_its_own_words(shipped):
    def count(theme, signs):
        poems = (write(shipped, "五绝", seed, theme=theme)[0] for seed in range(3))
        return sum(character in signs for lines in poems for character in "".join(lines))

    army, boats = "胡兵馬軍戰沙戍將旗漢征關城", "舟船江釣蓑水煙波浦蘆溪魚竿"
    assert count(["邊塞"], army) > 3 * count(["漁父"], army)
    assert count(["漁父"], boats) > 3 * count(["邊塞"], boats)


def test_what_is_avoided_or_blocked_is_never_written(shipped):
    usual, _ = write(shipped, "七绝", theme=["春"])
    character, word, blocked = usual[0][-1], usual[1][:2], usual[2][2:4]
    lines, faults = write(
        shipped, "七绝", theme=["春"], avoided={character, word}, is_blocked=lambda t: blocked in t
    )
    assert not faults
    assert not any(bad in line for bad in (character, word, blocked) for line in lines)


def test_when_all_is_blocked_it_says_so(shipped):
    with pytest.raises(InkwrightError, match="No poem came out"):
        write(shipped, "五绝", is_blocked=lambda line: True)


@pytest.mark.parametrize("tune", ["解连环", "四园竹", "露华"])
def test_a_keyword_that_fits_few_lines_finds_one(shipped, tune):
    template = find_template(tune)
    spec = PoemSpec(template, find_book(None, template), keywords=["桃花源"])
    plans = make_plans(spec, template, shipped.sounds(spec.book), 8, np.random.default_rng(0))
    assert plans[0].cost < _FAULT


def test_a_keyword_that_fits_no_line_is_refused(shipped):
    with pytest.raises(InkwrightError, match="no room left for 春江花月夜色"):
        write(shipped, "五绝", keywords=["春江花月夜色"])


def test_an_acrostics_heads_begin_words_that_poets_used(shipped):
    lines, _ = write(shipped, "五绝", placed=[Phrase(c, n) for n, c in enumerate("琪凱婚蒸")])
    assert all(shipped.makes_a_word(line[0], True)[shipped.choice_of[line[1]]] for line in lines)
    assert not shipped.makes_a_word("琪", True)[shipped.choice_of["不"]]


def test_a_replacement_suits_its_place_and_is_new_to_the_poem(shipped):
    assert {"萬", "百"} <= set(rank_replacements(shipped, TOWER, 2, 2, lambda character: True))
    assert rank_replacements(shipped, TOWER, 1, 4, "流樓波".__contains__) == ["波"]
    assert rank_replacements(shipped, TOWER, 0, 0, lambda character: False) == []


@pytest.mark.parametrize("form", ["五绝", "如梦令"])
def test_the_critic_gets_poems_that_it_thinks_better_of(shipped, form):
    template = find_template(form)
    spec, page = PoemSpec(template, find_book(None, template)), Page(template, shipped.model)

    def merit(seed, weights):
        text = write_poem(shipped, spec, 0.8, seed, math.inf, weights).text
        tokens = shipped.model.vocabulary.page(text)
        batch = batch_of([Example(tokens, page.layout, np.zeros(len(tokens), bool), Theme())])
        return shipped.critic.merit(shipped.model.network.forward(batch.cues).features[1:-1]).sum()

    heeded, ignored = (
        sum(merit(seed, weights) for seed in range(3)) for weights in (Weights(), Weights(critic=0))
    )
    assert heeded > ignored + 0.3


def test_fine_tuning_keeps_the_critic_and_a_new_network_has_none(tmp_path):
    new = taught(tmp_path / "new", frontier_poems(30))
    assert new.critic is None
    width = new.model.network.architecture.embedding
    Critic(np.ones((width, 2)), np.zeros(2), np.ones(2), np.arange(width)).save(new.folder)
    tuned = taught(tmp_path / "tuned", frontier_poems(30), new.folder)
    assert tuned.critic.merit(np.eye(width))[:3].tolist() == [2, 3, 4]


def test_a_seed_gives_its_poem_whatever_the_network_has_looked_up_before(shipped, monkeypatch):
    first = write(shipped, "五绝", keywords=["春"])
    write(shipped, "五绝", keywords=["秋"])
    monkeypatch.setattr(folded, "_MOST_ROWS", 40)
    assert write(shipped, "五绝", keywords=["春"]) == first


def test_a_model_of_the_first_release_writes_and_learns_on(tmp_path):
    for poet in (Poet(RELEASED), taught(tmp_path / "tuned", frontier_poems(30), RELEASED)):
        assert len(write(poet, None, keywords=["大漠"])[0]) >= 4
        assert len(rank_replacements(poet, TOWER, 1, 1, lambda character: True)) == 3
        with pytest.raises(NotLearned, match="never learned the form 浣溪沙"):
            write(poet, "浣溪沙")


def test_a_model_knows_tunes_once_it_has_read_uneven_verse(tmp_path):
    quatrains, tune = frontier_poems(30), find_template("浣溪沙")
    assert not taught(tmp_path / "even", quatrains).knows(tune)
    uneven = [poem[2:] for poem in quatrains]
    assert taught(tmp_path / "uneven", uneven, tmp_path / "even").knows(tune)
    assert taught(tmp_path / "even again", quatrains, tmp_path / "uneven").knows(tune)


def test_a_subject_is_a_title_without_numbering_and_never_a_tune():
    first, second, third = frontier_poems(3)
    titles = {first: "冬夜二首 其一:", second: "生查子・楚云深", third[2:]: "别名", third: "三峡"}
    assert subjects(Corpus("poems", titles=titles)) == {first: "冬夜", third: "三峽"}
