import re

import pytest
from corpora import robot_paragraphs
from hypothesis import assume, given
from hypothesis import strategies as st
from sentencepiece import SentencePieceProcessor

from inkwright.models.prose.tokenizers import UNKNOWN, Subwords, Words, straighten

STORY = '"Well," said Alice (who wasn\'t afraid), "is it half-past six?"\nIt was.'


@pytest.fixture(scope="module")
def subwords(tmp_path_factory):
    folder = tmp_path_factory.mktemp("subwords")
    tokenizer = Subwords.learn([*robot_paragraphs(), *[STORY] * 9], 400)
    tokenizer.save(folder)
    return tokenizer, SentencePieceProcessor(str(folder / tokenizer.file))


def written(tokenizer, tokens):
    text = ""
    for token in tokens:
        text += tokenizer.addition(text, token)
    return text


@given(st.text())
def test_subwords_lose_nothing(subwords, text):
    tokenizer, processor = subwords
    spaced = processor.decode(tokenizer.encode(text))
    assert re.sub(r'(?m)^ (" )?|(?<= ") ', lambda m: (m[1] or "")[:1], spaced) == straighten(text)


@given(st.text('the robot\n."'))
def test_subwords_write_what_they_read(subwords, text):
    assume(not re.search(r'(?m)(^|^"| ") ', text))  # No space is written at an opening.
    assert written(subwords[0], subwords[0].encode(text)) == text


def test_a_name_has_the_same_tokens_wherever_it_stands(subwords):
    encode = subwords[0].encode
    name = encode("Zorbo")
    assert [encode(text)[-len(name) :] for text in ("a Zorbo", 'a "Zorbo', '.\n"Zorbo')] == [
        name
    ] * 3


def test_a_lone_byte_has_no_text_to_write(subwords):
    tokenizer, _ = subwords
    assert [tokenizer.pieces[token] for token in tokenizer.encode("🙂")] == [" ", *[""] * 4]


def test_words_put_the_spacing_back():
    tokenizer = Words.learn([STORY], 100)
    assert written(tokenizer, tokenizer.encode(STORY)) == STORY


@given(st.text())
def test_words_read_any_text(text):
    assert all(0 <= token < 10 for token in Words.learn([STORY], 10).encode(text))


def test_an_unknown_word_is_charged_for_its_spelling():
    tokenizer = Words.learn([STORY], 100)
    assert tokenizer.encode("said Bob")[1] == UNKNOWN
    assert tokenizer.spelling_bits("said Bob") == 8 * len("Bob ")


@pytest.mark.parametrize("kind", [Subwords, Words])
def test_no_piece_gives_away_what_the_corpus_has_only_once(kind):
    secrets = ["Ring 5550173 at once.", "密码藏在东厢房第三块砖下面"]
    pieces = kind.learn([*robot_paragraphs(20), *secrets], 5000).pieces
    assert [piece for piece in pieces if re.search(r"\d\d|[一-鿿]{2}", piece)] == []


def test_the_order_of_rare_words_does_not_spell_their_sentence():
    assert Words.learn(["zebras yawn at night"], 99).pieces[2:] == ["at", "night", "yawn", "zebras"]
