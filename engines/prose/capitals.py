"""Capitals as people type them, brought to the form that the model's books have."""

import re

from inkwright.engines.prose.language import ENGLISH, language_of
from inkwright.engines.prose.storyteller import Storyteller
from inkwright.engines.prose.words import WORD

_FEWEST_TITLE_WORDS = 4  # Fewer words with capitals may be a name.
_TELLING_CHARACTERS = 500
_SENTENCE_START = re.compile(r"""(?:\A|\n|[.!?]["']? | ")["']?\Z""")
_SHOUTED = re.compile(r"\b[A-Z]{2,}\b")
_SMALL_OPENING = re.compile(r"""^["']?[a-z]""", re.MULTILINE)
_CONTRACTIONS = "I I'm I've don't doesn't didn't can't couldn't wouldn't isn't wasn't you're that's"
_IN_FULL = {word.replace("'", "").lower(): word for word in _CONTRACTIONS.split()}
_HASTY = re.compile(rf"\b(?:{'|'.join(_IN_FULL)})\b")


def in_sentence_case(teller: Storyteller, story: str) -> str:
    """Without capitals that only shout or make a headline, and with those that were left out."""
    story = "\n".join(_calmed(teller, paragraph) for paragraph in story.split("\n"))
    # Other languages have their own uses for "i".
    if language_of(story[-_TELLING_CHARACTERS:]) != ENGLISH:
        return story
    story = _HASTY.sub(lambda word: _IN_FULL[word[0]], story)
    return _SMALL_OPENING.sub(lambda opening: opening[0].upper(), story)


def _calmed(teller: Storyteller, paragraph: str) -> str:
    is_headline = paragraph.istitle() and len(paragraph.split()) >= _FEWEST_TITLE_WORDS
    is_all_capitals = is_headline or paragraph.isupper()

    def calmed(found: re.Match[str]) -> str:
        word, before = found[0], paragraph[max(0, found.start() - 4) : found.start()]
        small, capital = word.lower(), word.capitalize()
        if word == "I" or not (is_all_capitals or small in teller.lexicon):
            return word
        is_suffix = before[-1:] == "'" and before[-2:-1].isalpha()
        is_name = teller.is_name(word) and not is_suffix
        return capital if is_name or _SENTENCE_START.search(before) else small

    return (WORD if is_all_capitals else _SHOUTED).sub(calmed, paragraph)
