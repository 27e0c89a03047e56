import re
from copy import copy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inkwright.engines.prose.language import Lexicon
from inkwright.engines.prose.prompts import without_marks
from inkwright.engines.prose.quotes import adds_stray_quote
from inkwright.engines.prose.words import fingerprint_runs, words_of
from inkwright.models.errors import InkwrightError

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


@pytest.mark.parametrize(
    "prompt", ["He swung his axe at the orc", "He was a", "Her name was Vorp", "We won 🎉..."]
)
def test_the_last_word_is_taken_as_whole(write_prose, prompt):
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
        ("i dont know what i saw", "I don't know what I saw"),
        ("It was a VERY long way to", "It was a very long way to"),
    ],
)
def test_capitals_are_read_as_ordinary_text_and_shown_as_typed(write_prose, typed, meant):
    result = write_prose(typed, words=10)
    assert (result.lead, result.text) == (typed, write_prose(meant, words=10).text)


def test_a_trailing_space_is_not_doubled(write_prose):
    result = write_prose("She opened the ", creativity=0)
    assert re.match(r"She opened the \w", result.lead + result.text)


@settings(max_examples=20)
@given(
    prompt=st.sampled_from(
        ["Zyx", "THE END", "“Stop,” she said, “or", "We met 🙂", "1887.", "a\nb", "The cat. " * 44]
    ),
    words=st.sampled_from([1, 20, 60]),
    creativity=st.sampled_from([0, 0.8, 2]),
    seed=st.integers(0, 1000),
)
def test_any_prompt_gives_clean_text_of_about_the_length(
    write_prose, prompt, words, creativity, seed
):
    text = write_prose(prompt, seed, words=words, creativity=creativity).text
    assert re.search("[.!?…][\"')]*$", text)
    assert words / 2 - 1 <= len(words_of(text)) <= 1.3 * words + 14
    assert "\ufffd" not in text and "<unk>" not in text and "  " not in text
    assert len(runs(text, 4)) == len(set(runs(text, 4)))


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


def test_a_story_does_not_stall_on_spaces(write_prose):
    assert len(words_of(write_prose("* The cat sat. " * 20, words=200).text)) >= 170


def test_the_seed_decides_the_text(write_prose):
    assert write_prose(PROMPT, 1) == write_prose(PROMPT, 1) != write_prose(PROMPT, 2)


def test_blocked_words_are_never_written(write_prose):
    usual = words_of(write_prose(PROMPT, creativity=0).text)
    blocked = set(usual[:12]) - set(words_of(PROMPT))
    written = words_of(write_prose(PROMPT, blocked=list(blocked), creativity=0).text)
    assert len(written) > 30
    assert blocked.isdisjoint(written)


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
        ("je suis perdu", "/retrain"),
        ("Dawno temu był sobie król", "/retrain"),
        ("Ngày xửa ngày xưa có một ông vua", "/retrain"),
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
        "zombie apocalypse survivors",
        "lol brb gonna grab ramen",
        "cyberpunk hacker vs megacorp ai",
        "die zombie die",
        "Zoë met José",
        "Los Angeles, Las Vegas and El Paso were gone",
        '"Bonjour, mon ami," said the cat in the café.',
    ],
)
def test_odd_english_is_not_taken_for_another_language(write_prose, prompt):
    assert write_prose(prompt, words=5).text


def test_an_invented_name_comes_back_whole(write_prose):
    prompts = ["Thrennick lived alone by the marsh.", "The king sent for Thrennick."]
    texts = [write_prose(prompts[seed % 2], seed).text for seed in range(10)]
    assert sum("thrennick" in words_of(text) for text in texts) >= 6


def test_every_word_written_is_a_known_one_or_the_users(write_prose):
    for seed in range(5):
        written = words_of(write_prose("Zorbo met Thrennick.", seed, creativity=1.5).text)
        unknown = {w for w in written if w.isalpha() and w not in write_prose.model.lexicon}
        assert unknown <= {"zorbo", "thrennick"}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("*Kael sighs and sits down.*", "Kael sighs and sits down."),
        ("*Kael sighs*", "Kael sighs."),
        (
            '_draws his sword_ "Stand back!" *he growls*',
            'draws his sword. "Stand back!" he growls.',
        ),
        ("*Kael reaches for the", "Kael reaches for the"),
        ("I *really* do **not** ~~care~~", "I really do not care"),
        ("***Run***", "Run."),
        ("> She ran ((brb, dinner)) home (OOC: sorry)", "She ran home"),
        ("@Kael waved <:wave:123456> :smile: at <@42>", "Kael waved at Someone"),
        ("# Part One\n\nSee [the map](https://example.com/a).", "Part One\nSee the map."),
        ("2*3*4 is 2 * 12, wrote snake_case_bot at 10:30:15", None),
        ("It was ||the butler|| after all", None),
    ],
)
def test_the_marks_of_chat_are_read_as_a_person_would(typed, meant):
    assert without_marks(typed) == (meant or typed)


def test_an_action_is_followed_by_a_new_sentence(write_prose):
    result = write_prose("*Kael sighs and sits down*", words=10)
    assert result.lead == "Kael sighs and sits down."
    assert re.match(r"\s[\"'A-Z]", result.text)


def test_emoji_and_spoiler_bars_are_shown_but_not_read(write_prose):
    result = write_prose("The ||cake|| 🎂 was ready", words=10)
    assert result.lead == "The ||cake|| 🎂 was ready"
    assert result.text == write_prose("The cake was ready", words=10).text


def test_a_lexicon_keeps_no_number_and_nothing_that_was_said_once(tmp_path):
    corpus = ["Ring 5550142 at flat 12b, Quillfeather Lane.", "Ring 5550142 at the flat, 12b."]
    Lexicon(["old", "1887"]).including(corpus).save(tmp_path)
    assert (tmp_path / "lexicon.txt").read_text().split() == ["at", "flat", "old", "ring"]


def test_fingerprints_cannot_confirm_a_guessed_number():
    sentence = "You can reach me on {} after six o'clock"
    real, guess = (list(fingerprint_runs([sentence.format(n)])) for n in (5550142, 1234))
    assert real == guess != []


def test_a_name_is_not_lengthened_into_another(write_prose):
    prompt = "The witch gave Bren three stones and told him never to look back. Then"
    written = {w for seed in range(4) for w in words_of(write_prose(prompt, seed, words=30).text)}
    assert {word for word in written if word.startswith("bren")} <= {"bren"}


def test_a_word_with_an_apostrophe_is_taken_back_whole(write_prose):
    for seed in range(3):
        text = write_prose('"Well, I', seed, blocked=["s", "t", "ll", "ve"], words=20).text
        assert not re.search(r"''|(?<![s,.!?])' ", text)
