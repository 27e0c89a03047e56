"""Reading a request in any mixture of Chinese, English and emoji."""

import re
import unicodedata
from collections.abc import Iterator

from inkwright.engines.poem.script import to_model_script
from inkwright.engines.poem.understanding.chinese import chinese_subjects
from inkwright.engines.poem.understanding.directions import CUT
from inkwright.engines.poem.understanding.emphasis import by_emphasis
from inkwright.engines.poem.understanding.english import emoji_subject, english_subjects
from inkwright.engines.poem.understanding.subjects import Subject
from inkwright.han import HAN
from inkwright.models.verse.themes import Themes

_FLAG = "[\U0001f1e6-\U0001f1ff]{2}"
_SKIN = "[\U0001f3fb-\U0001f3ff]?"
_FAMILY = re.compile("[👨👩🧑](?:\u200d[👨👩🧑👧👦🧒])+")
_DOER = re.compile(f"[👨👩🧑]{_SKIN}\u200d|\u200d[♀♂]")  # 👩‍🚀 is about the rocket.
_PIECE = re.compile(
    rf"(?P<chinese>[{HAN}]+)|(?P<english>[^\W_{HAN}](?:[^\W{HAN}]|[-'’,.;!? ])*)|{_FLAG}|\S"
)


def read_subjects(text: str, themes: Themes) -> list[Subject]:
    """Each once. CUT marks where a sentence lost its directions."""
    text = _DOER.sub("", _FAMILY.sub("👪", text))

    def is_classical(word: str) -> bool:
        return is_known(to_model_script(word, "simplified"), themes)

    def subjects() -> Iterator[Subject]:
        for piece in _PIECE.finditer(text):
            if piece["chinese"]:
                yield from chinese_subjects(piece[0], is_classical, _stands_alone(piece, text))
            elif piece["english"]:
                yield from english_subjects(piece[0])
            elif unicodedata.category(piece[0][0]) == "So":
                yield emoji_subject(piece[0])

    distinct = {subject.typed: subject for subject in subjects()}
    return by_emphasis(list(distinct.values()), text, is_classical)


def _stands_alone(run: re.Match[str], text: str) -> bool:
    """The 了 of 出bug了 does not, nor what is left of a sentence that had directions."""
    if CUT in text:
        return text.strip(f"{CUT} ") == run[0]
    return not any(map(str.isalnum, text[: run.start()][-1:] + text[run.end() :][:1]))


def is_known(word: str, themes: Themes) -> bool:
    """Whether the model's corpus often has this word, which is in the model's script."""
    return bool(word) and bool(themes.share([word])[0])
