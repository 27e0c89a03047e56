"""Reading a request in any mixture of Chinese, English and emoji."""

import re
import unicodedata
from collections.abc import Iterator

from inkwright.engines.poem.script import to_model_script
from inkwright.engines.poem.understanding.chinese import chinese_subjects
from inkwright.engines.poem.understanding.directions import CUT
from inkwright.engines.poem.understanding.english import emoji_subject, english_subjects
from inkwright.engines.poem.understanding.subjects import Subject
from inkwright.han import HAN
from inkwright.models.verse.themes import Themes

_PIECE = re.compile(
    rf"(?P<chinese>[{HAN}]+)|(?P<english>[^\W_{HAN}](?:[^\W{HAN}]|[-'’,.;!? ])*)|(?P<other>\S)"
)


def read_subjects(text: str, themes: Themes) -> list[Subject]:
    """In the order typed, each once. CUT marks where a sentence lost its directions."""

    def is_classical(word: str) -> bool:
        return is_known(to_model_script(word, "simplified"), themes)

    def subjects() -> Iterator[Subject]:
        for piece in _PIECE.finditer(text):
            if piece["chinese"]:
                is_alone = CUT not in text or text.strip(f"{CUT} ") == piece[0]
                yield from chinese_subjects(piece[0], is_classical, is_alone)
            elif piece["english"]:
                yield from english_subjects(piece[0])
            elif unicodedata.category(piece[0]) == "So":
                yield emoji_subject(piece[0])

    return list({subject.typed: subject for subject in subjects()}.values())


def is_known(word: str, themes: Themes) -> bool:
    """Whether the model's corpus often has this word, which is in the model's script."""
    return bool(word) and bool(themes.share([word])[0])
