import re
from copy import copy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inkwright.engines.prose.quotes import adds_stray_quote
from inkwright.engines.prose.words import WordRules, fingerprint_runs, spaced, words_of
from inkwright.models.errors import InkwrightError
from inkwright.models.fingerprints import Fingerprints

PROMPT = "Once upon a time there was a king."


def runs(text, length):
    words = words_of(text)
    return [tuple(words[at : at + length]) for at in range(len(words) - length + 1)]


@pytest.mark.parametrize("prompt", ["Alice is...", "Alice is…", "Alice  is . . . "])
def test_an_ellipsis_means_go_on_from_here(write_prose, prompt):
    for seed in range(5):
        result = write_prose(prompt, seed)
        assert result.lead == "Alice is"
        assert re.match(r"\W", result.text)


def test_a_word_cut_in_half_is_finished(write_prose):
    assert write_prose("She was a very beauti", creativity=0).text.startswith("ful")


@pytest.mark.parametrize("prompt", ["Help me", "He was a", "They sat on the mat", "We won 🎉..."])
def test_a_whole_word_or_an_emoji_is_not_lengthened(write_prose, prompt):
    for seed in range(5):
        assert re.match(r"\W", write_prose(prompt, seed, words=3).text)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (
            "THE DRAGON WASN'T ANGRY. ALICE AND I SAW ZORBO",
            "The dragon wasn't angry. Alice and I saw Zorbo",
        ),
        ("The Dragon Was Very Angry And", "The dragon was very angry and"),
        ("It was a VERY long way to", "It was a very long way to"),
    ],
)
def test_capitals_are_read_as_ordinary_text_and_shown_as_typed(write_prose, typed, meant):
    result = write_prose(typed, words=10)
    assert (result.lead, result.text) == (typed, write_prose(meant, words=10).text)


def test_a_trailing_space_is_not_doubled(write_prose):
    result = write_prose("She opened the ", creativity=0)
    assert re.match(r"She opened the \w", result.lead + result.text)


@settings(max_examples=30)
@given(
    prompt=st.sampled_from(
        ["Zyx", "THE END", "“Stop,” she said, “or", "We met 🙂", "1887.", "a\nb", "The cat. " * 440]
    ),
    words=st.sampled_from([1, 20, 60, 200]),
    creativity=st.sampled_from([0, 0.8, 2]),
    seed=st.integers(0, 1000),
)
def test_any_prompt_gives_clean_text_of_about_the_length(
    write_prose, prompt, words, creativity, seed
):
    text = write_prose(prompt, seed, words=words, creativity=creativity).text
    assert re.search("[.!?…][\"')]*$", text)
    assert words / 2 - 1 <= len(words_of(text)) <= 1.3 * words + 14
    assert "\ufffd" not in text and "<unk>" not in text
    assert len(runs(text, 5)) == len(set(runs(text, 5)))


def test_an_open_quotation_is_closed(write_prose):
    for seed in range(5):
        result = write_prose('She said, "I think that', seed, words=5)
        assert '"' in result.text


@pytest.mark.parametrize(
    ("text", "addition", "is_stray"),
    [
        ("I will go", '."', True),
        ('"Yes.\nI will go', '."', True),
        ('"I always say,', ' "', True),
        ('"I will go', '."', False),
        ('"Yes," he said,', ' "', False),
        ('"But I—', '"', False),
    ],
)
def test_a_quote_without_a_partner_is_told_from_one_with(text, addition, is_stray):
    assert adds_stray_quote(text, addition) == is_stray


def test_speech_that_was_never_opened_is_not_closed(write_prose):
    for seed in range(10):
        first, *_ = write_prose("Yes, I think so,", seed, words=5).text.split("\n")
        assert first.count('"') % 2 == 0


@pytest.mark.parametrize("seed", [7, 27, 1027])
def test_a_story_does_not_stall_on_spaces(write_prose, seed):
    assert len(words_of(write_prose("* The cat sat. " * 260, seed, words=500).text)) >= 425


def test_the_seed_decides_the_text(write_prose):
    assert write_prose(PROMPT, 1) == write_prose(PROMPT, 1) != write_prose(PROMPT, 2)


def test_going_on_starts_from_all_that_came_before(write_prose):
    first = write_prose(PROMPT)
    assert write_prose(**first.follow_ups["Go on"]).lead == PROMPT + first.text


def test_blocked_words_are_never_written(write_prose):
    usual = words_of(write_prose(PROMPT, creativity=0).text)
    blocked = set(usual[:12]) - set(words_of(PROMPT))
    written = words_of(write_prose(PROMPT, blocked=list(blocked), creativity=0).text)
    assert len(written) > 30
    assert blocked.isdisjoint(written)


def test_slurs_are_blocked_by_default_but_not_words_that_hold_them():
    rules = WordRules(Fingerprints(), [])
    verdicts = [rules.forbid_last(spaced(["the", w])) for w in ("squaws", "coon", "raccoon")]
    assert verdicts == [True, True, False]


def test_the_training_text_is_not_recited(write_prose):
    favourite = write_prose(PROMPT, creativity=0).text
    model = copy(write_prose.model)
    model.fingerprints = model.fingerprints.including(fingerprint_runs([favourite]))
    text = write_prose(PROMPT, creativity=0, model=model).text
    assert set(runs(text, 12)).isdisjoint(runs(favourite, 12))


@pytest.mark.parametrize(
    ("prompt", "advice"),
    [
        ("从前有座山", "/poem"),
        ("Жил-был король", "/retrain"),
        ("...", "Alice"),
        ("Il était une fois un roi qui vivait dans un château.", "/retrain"),
        ("Es war einmal ein König, der hatte drei Töchter", "/retrain"),
        ("Había una vez una niña", "/retrain"),
    ],
)
def test_a_prompt_that_the_model_cannot_read_is_refused(write_prose, prompt, advice):
    with pytest.raises(InkwrightError, match=advice):
        write_prose(prompt)


@pytest.mark.parametrize(
    "prompt",
    [
        "Zyxthar Quorvane met Xiaoling Okonkwo",
        "lol my wifi router is glitching again and netflix won't stream",
        "THE ROBOT WAS NOT AMUSED",
        '"Bonjour, mon ami," said the cat in the café.',
    ],
)
def test_odd_english_is_not_taken_for_another_language(write_prose, prompt):
    assert write_prose(prompt, words=5).text


def test_an_invented_name_comes_back_whole(write_prose):
    prompts = ["Thrennick lived alone by the marsh.", "The king sent for Thrennick."]
    texts = [write_prose(prompts[seed % 2], seed).text for seed in range(20)]
    assert sum("thrennick" in words_of(text) for text in texts) >= 10


def test_an_invented_name_at_the_end_is_not_lengthened(write_prose):
    for seed in range(5):
        assert re.match(r"\W", write_prose("Her name was Vorp", seed, words=5).text)


def test_every_word_written_is_a_known_one_or_the_users(write_prose):
    for seed in range(5):
        written = words_of(write_prose("Zorbo met Thrennick.", seed, creativity=1.5).text)
        unknown = {w for w in written if w.isalpha() and w not in write_prose.model.lexicon}
        assert unknown <= {"zorbo", "thrennick"}


def test_a_last_word_with_no_fit_ending_is_taken_as_whole(write_prose):
    endings = ["beautiful", "beautifully", "beauties", "beautify"]
    assert re.match(r"\W", write_prose("She was very beauti", blocked=endings, words=3).text)
