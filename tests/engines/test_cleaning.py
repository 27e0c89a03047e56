"""Finding a story's next words in a larger model's answer."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkwright.engines.prose.cleaning import continuation_in

INSTRUCTION = "Here is a story, in plain prose. Carry it on from exactly where it stops."
ENDED = 'The inspector lit his pipe. "Nobody leaves," he said.'
WRAPPED = (
    " very tired of sitting by her sister on the bank, and\n"
    "of having nothing to do, so she looked about for some daisies.\n"
    "Then a white rabbit with pink eyes ran close by her, and she\n"
    'jumped up.\n\n     "Oh dear!" it said.'
)


def cleaned(answer, story):
    return continuation_in(answer, story, INSTRUCTION)


@pytest.mark.parametrize(
    "answer",
    [
        " late again.",
        "late again.",
        "...late again.",
        "Alice is late again.",
        "Alice is... late again.",
        "**Alice is** *late* again.",
        "Sure! Here's the continuation of your story:\n\nAlice is late again.",
        "Certainly, I'd be happy to continue the story.\n\n---\n\n# Late\n\nAlice is late again.",
        "<think>\nThe user wants a story.\n</think>\n\nAlice is late again.",
        f"{INSTRUCTION}\n\nAlice is late again.",
        " late\r\nagain.\x00\u202e",
        " late again.\n\nI hope you enjoy it! Let me know if you want more.",
        " late again.\n\n(Note: I kept the present tense.)",
        " late again.\n\nPosted by admin on May 3\n\nIt was fine.",
        " late again. https://example.org/more",
        " late again.</p><p>Subscribe",
        " late again.<|im_end|>\nuser\nThanks",
        " late again.\n\n   *   *   *\n\nA new tale.",
        " late again.\n\nCHAPTER II\n\nThe pool.",
        " late again.\n\nThis passage shows that she is in a hurry.",
        " late again.\n\n1. Why is Alice late?",
        ' late again.\n\n3 thoughts on "Alice"\n\nSo true!',
        " late again.\n\nMore Bedtime Stories\n\nA fox was hungry.",
        " late again. 130. Then",
        f" late again.\n\n{INSTRUCTION}",
    ],
)
def test_only_the_story_is_kept(answer):
    assert cleaned(answer, "Alice is") == " late again."


@pytest.mark.parametrize(
    "answer",
    [
        "",
        "Alice is",
        "<think>Let me see",
        "I'm sorry, but I can't continue this story.",
        "I cannot assist with that.",
        "Your sentence is vivid, but could use more detail.",
        "Sure! Here is the story:",
        "<html><body>Bad gateway</body></html>",
        '{"error": "no"}',
        "?!?! ... !!!",
    ],
)
def test_an_answer_with_no_story_gives_nothing(answer):
    assert cleaned(answer, "Alice is") == ""


@pytest.mark.parametrize(
    "text",
    [
        " Sure, nobody had meant to.",
        ' "Of course! Here is the story," said the cook.',
        " Here is the door, thought Ann. I'll write to him.",
        " I can't help with the bags, Ann thought.",
        " This story had grown in the telling.",
        ' He said nothing more.\n"Let me know when it is over."',
        " The clock struck 12. It was 3.5 miles to town.",
        " Nobody moved.\nPart one of his plan had worked.",
    ],
)
def test_prose_that_only_resembles_a_remark_is_left_alone(text):
    assert cleaned(text, ENDED) == text


def test_hard_wraps_go_and_paragraphs_stay():
    first, second = cleaned(WRAPPED, "Alice was").split("\n")
    assert first.endswith(
        " daisies. Then a white rabbit with pink eyes ran close by her, and she jumped up."
    )
    assert second == '"Oh dear!" it said.'
    assert cleaned(' Ann rose.\n"Why?"\nHe shrugged.', ENDED).count("\n") == 2


@pytest.mark.parametrize(
    ("story", "answer", "text"),
    [
        (ENDED, "“Nobody leaves,” he said. Ann rose.", " Ann rose."),
        (ENDED, f"{ENDED}\n\nAnn rose.", "\nAnn rose."),
        (ENDED, '"Why?" asked Ann.', '\n"Why?" asked Ann.'),
        ('She said, "Go.', '" He went.', '" He went.'),
        ('She said, "', "Go home.", "Go home."),
        ("Alice is", "n't here.", "n't here."),
        ("Alice is", ", I think, late.", ", I think, late."),
        ("Alice is walk", "ing home.", "ing home."),
        ("Alice is walk", "Alice is walking home.", "ing home."),
        ("Sure, here is the story:", "Sure, here is the story: a cat sat.", " a cat sat."),
        (ENDED, "The inspector lit his pipe and said that nobody could go.", ""),
        ("Alice is", "The sun rose.", "… The sun rose."),
        ("Alice is", "Alice looked down.", "… Alice looked down."),
        ("Alice met", "Bob.", " Bob."),
        ("从前有一座山，", "好的，以下是续写：\n从前有一座山，山里有\n一座庙。", "山里有一座庙。"),
    ],
)
def test_the_text_joins_on_to_the_story(story, answer, text):
    assert cleaned(answer, story) == text


@given(
    st.text(st.sampled_from('ab A.\n"*_<#…：山\t')) | st.text(), st.sampled_from([ENDED, "a", "!"])
)
def test_any_answer_gives_plain_paragraphs(answer, story):
    text = cleaned(answer, story)
    assert text.replace("\n", "").isprintable() and "\n\n" not in text and "*" not in text
