"""One poem as people type it, brought to its verse alone with regular punctuation."""

import re
import unicodedata

from inkwright.engines.poem.script import HAN, HAN_RUN
from inkwright.models.verse.layout import lines_of
from inkwright.models.verse.vocabulary import PUNCTUATION

_FULL_WIDTH = str.maketrans(",.?!;:．｡､﹐﹒", "，。？！；：。。、，。")
_CLEAN = re.compile(f"(?:[{HAN}]+[{PUNCTUATION}])+")
_NOTE = re.compile(r"[（(][^（()）]*[）)]|【[^【】]*】|\[\d+\]|[①-⒛]")
_DECORATION = re.compile(r"""[\[\]〔〕《》〈〉“”‘’「」『』"'*_`>\u200b-\u200f\ufe00-\ufe0f]""")
_PIECE = re.compile(rf"([^\s/|—…{PUNCTUATION}]+)[\s—…]*([{PUNCTUATION}]?)")
_STOP = re.compile(r"[，。？！；,.?!;．]")
_NUMBERING = re.compile(r"^\s*\d+\s*[.、．)]?\s*")
_TITLE = re.compile(r"^(?:.*:|[^。！？]*(?<![曰云言道])：|\s*《[^》]*》)")
_BYLINE = re.compile(r"^\W*(作者|朝代|[题題]目|[标標][题題])\s*[:：]|[·•・]|^\s*(—|--|#)|》\s*$")
_LOST = re.compile(rf"[□■〼�\ue000-\uf8ff]|(?:^|[{PUNCTUATION}?])\?|\?[{PUNCTUATION}]")


def without_title(line: str) -> str:
    """The poem of a `title:poem` or `《title》poem` line. Any other line comes back whole."""
    return _TITLE.sub("", _NUMBERING.sub("", line), count=1)


def is_heading(line: str, punctuated: bool) -> bool:
    """Whether a line is a title or an author's name, in a text whose verse is `punctuated`."""
    verse = _NOTE.sub("", without_title(line))
    if not HAN_RUN.search(verse) or (_BYLINE.search(line) and not verse.rstrip().endswith("。")):
        return True
    return punctuated and not _STOP.search(verse)


def is_punctuated(lines: list[str]) -> bool:
    """Whether most of the text stands in lines that have punctuation."""
    stopped = sum(len(line) for line in lines if _STOP.search(without_title(line)))
    return 2 * stopped > sum(map(len, lines))


def has_lost_character(text: str) -> bool:
    """Editions mark one with a box, or with a `?` that is not standing as punctuation."""
    if _LOST.search(text):
        return True
    is_mixed = "?" in text and ("，" in text or "。" in text)
    return is_mixed and len(set(map(len, lines_of(tidy(text))))) > 1


def tidy(text: str) -> str:
    """Drop notes and editors' brackets, and end every line with one full-width mark."""
    if _CLEAN.fullmatch(text):
        return unicodedata.normalize("NFC", text)
    text = _DECORATION.sub("", _NOTE.sub("", unicodedata.normalize("NFC", text)))
    pieces = _PIECE.findall(text.translate(_FULL_WIDTH))
    return "".join(line + (mark or "，。"[index % 2]) for index, (line, mark) in enumerate(pieces))


def is_verse(poem: str) -> bool:
    """Whether tidied text is all Chinese, in at least two lines of a length that verse has."""
    if not _CLEAN.fullmatch(poem):
        return False
    lines = len(lines_of(poem))
    return lines >= 2 and 3 <= len(poem) / lines <= 10.5


def unheaded(lines: list[str]) -> list[str]:
    """The lines of one poem, less any title and author, with or without punctuation."""
    punctuated = is_punctuated(lines)
    # Only the outer lines can be headings: a line within may just have lost its full stop.
    start, end = 0, len(lines)
    while end - start > 1 and is_heading(lines[start], punctuated):
        start += 1
    while end - start > 1 and is_heading(lines[end - 1], False):
        end -= 1
    lines = [without_title(lines[start]), *lines[start + 1 : end]] if lines else []
    # Without punctuation, headings are whatever stands above verse of one line length.
    for start in range(0 if punctuated else min(4, len(lines) - 1)):
        lengths = [len(line) for line in lines_of(tidy("\n".join(lines[start:])))]
        if len(set(lengths)) == 1 and len(lengths) % 2 == 0 and len(lengths) >= 4:
            return lines[start:]
    return lines
