import re

import numpy as np
import pytest
from stories import request

from inkwright.engines.prose.cast import strangers
from inkwright.engines.prose.scene import Scene
from inkwright.engines.prose.steering import Steering
from inkwright.engines.prose.voice import Voice, in_the_present


@pytest.mark.parametrize(
    ("story", "has_narrator", "addresses_reader", "is_present"),
    [
        ("Kael sighs and sits down.", False, False, True),
        ("Draws his knife.", False, False, True),
        ("You wake in a dungeon. The door is locked.", False, True, True),
        ("I opened the envelope.", True, False, False),
        ('"I know you are there," said Hana.', False, False, False),
        ("'I am lost,' thought the fox.", False, False, False),
        ("The engines failed.", False, False, False),
        ("Two dragons, one egg", False, False, None),
    ],
)
def test_person_and_tense_are_told_from_the_narration(
    story, has_narrator, addresses_reader, is_present
):
    assert Voice.of(story, "") == Voice(has_narrator, addresses_reader, is_present)


def test_speech_alone_has_no_voice_and_a_members_line_may_change_the_tense():
    assert Voice.of('"Who is there?"', "") is None
    assert Voice.of("It was late and he was cold.\nKael waits.", "Kael waits.").is_present


def test_those_who_are_not_in_a_story_are_strangers_to_it():
    absent = strangers("Zara met the queen.", is_name=lambda word: False)
    assert {"he", "man", "captain", "ben"} <= absent
    assert absent.isdisjoint({"she", "queen", "zara"})
    assert "he" not in strangers("Vorp met the queen.", is_name=lambda word: word == "vorp")


@pytest.mark.parametrize(
    ("prompt", "slip"),
    [
        ("*Kael sighs and sits down.*", r"\b(was|were|had)\b"),
        ("The gate swung open.", r"\b(I|my)\b"),
    ],
)
def test_the_narration_keeps_its_tense_and_person(write_prose, prompt, slip):
    texts = [write_prose(prompt, seed, words=30).text for seed in range(8)]
    assert sum(bool(re.search(slip, re.sub('"[^"]*"', "", text))) for text in texts) <= 1


@pytest.mark.parametrize("past", ["was", "wasn"])
def test_a_present_gets_the_chance_of_each_past_that_shares_it(write_prose, past):
    teller, story = write_prose.model, "It is late. I"
    tokenizer = teller.model.tokenizer
    steering = Steering(teller, Scene(request(story)), story, tokenizer.encode(story))
    logits = np.full(len(tokenizer.pieces), -20, np.float32)
    logits[tokenizer.encode(past)] = 0
    steering.steer(logits, [], "", 0)
    assert tokenizer.pieces[logits.argmax()] == " am"


@pytest.mark.parametrize(
    ("past", "present"),
    [
        ("was", ("am", "is")),
        ("went", ("go", "goes")),
        ("said", ("say", "says")),
        ("smiled", ("smile", "smiles")),
        ("nodded", ("nod", "nods")),
        ("cried", ("cry", "cries")),
        ("reached", ("reach", "reaches")),
        ("wicked", None),
    ],
)
def test_a_past_tense_is_put_in_the_present(write_prose, past, present):
    assert in_the_present(past, write_prose.model.lexicon.__contains__) == present
