"""Where in a story the next token stands, so far as steering it needs to know."""

from typing import NamedTuple

from inkwright.engines.prose import voice
from inkwright.engines.prose.quotes import closing_quotes

ARTICLES = "the a an his her my your our their that".split()

_OPENING_WORDS = 30


class Position(NamedTuple):
    is_first: bool
    is_early: bool
    is_speech: bool
    starts_sentence: bool
    follows_article: bool
    takes_plain_verb: bool
    may_start_participle: bool
    may_end_participle: bool

    @classmethod
    def after(cls, paragraph: str, written: str, count: int) -> "Position":
        text = paragraph + written
        *_, before, last = ["", "", *text[-30:].lower().replace("'", " ").split()]
        return cls(
            is_first=not written,
            is_early=count < _OPENING_WORDS,
            is_speech=bool(closing_quotes(text)),
            starts_sentence=text[-1] in ".!?\n\"'",
            follows_article=last in ARTICLES,
            takes_plain_verb=last in voice.BEFORE_A_PLAIN_VERB,
            may_start_participle=last in voice.BEFORE_A_PARTICIPLE,
            may_end_participle=before in voice.BEFORE_A_PARTICIPLE,
        )
