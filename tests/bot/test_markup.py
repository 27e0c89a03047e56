"""Text that stays text, and fits Discord's messages."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkwright.bot.chat.markup import MAX_CONTENT, ending, length, literal, pages, runs, shortened


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("[a](b) **c** (d)", r"\[a](b) \*\*c\*\* (d)"),
        ("1. a\n # b\n-# c\n> d - e", "1\\. a\n \\# b\n\\-# c\n\\> d - e"),
        ("https://a.b discord.gg/c", "https:\u200b//a.b discord.gg\u200b/c"),
        ("@everyone <@1> ||a||", "@\u200beveryone \\<@1> \\|\\|a\\|\\|"),
    ],
)
def test_markup_and_links_are_shown_as_typed(text, shown):
    assert literal(text) == shown


_PIECES = st.sampled_from(["lantern ", "it. ", "*", "🙂", "\n", "- ", "@here ", "|a| "])


@given(st.lists(st.tuples(_PIECES, st.integers(1, 700)), max_size=6), st.booleans())
def test_pages_fit_and_keep_every_word_whole(pieces, is_bold):
    text = " ".join(piece * times for piece, times in pieces)
    shown = pages(runs(text, is_bold))
    assert all(length(page) <= MAX_CONTENT for page in shown)
    assert re.findall("[a-z]+", " ".join(shown)) == re.findall("[a-z]+", text)
    assert all(re.sub(r"\\.", "", page).count("**") % 2 == 0 for page in shown)


def test_text_is_shortened_between_words_if_it_has_any():
    assert shortened("The lantern\nswung slowly", 20) == "The lantern swung…"
    assert ending("The lantern swung slowly", 15) == "…swung slowly"
    assert shortened("白日依山尽，黄河入海流", 5) == "白日依山尽…"
