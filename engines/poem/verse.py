"""Verse as people type it, brought to its characters alone with regular punctuation."""

import re
import unicodedata

from inkwright.han import HAN
from inkwright.models.verse.layout import lines_of
from inkwright.models.verse.vocabulary import PUNCTUATION

_FULL_WIDTH = str.maketrans(",.?!;:．｡､﹐﹒", "，。？！；：。。、，。")
_CLEAN = re.compile(f"(?:[{HAN}]++[{PUNCTUATION}])++")
NOTE = re.compile(
    r"[（(][^（()）]*[）)]|【[^【】]*】|[\[〔]\d+[\]〕]|[①-⒛⁰¹²³⁴-⁹]+"
    r"|(?<=[。？！])[ \t]*(?:——|--)[^，。？！\n]*$",  # A signature.
    re.MULTILINE,
)
_DECORATION = re.compile(r"""[\[\]〔〕〈〉“”‘’「」『』"'*_`>\u200b-\u200f\ufe00-\ufe0f]""")
_DITTO = re.compile(f"([{HAN}])々")
_PIECE = re.compile(rf"([^\s/|○◎—…{PUNCTUATION}]+)[\s—…]*([{PUNCTUATION}]?)")
_LOST = re.compile(  # Between sentences, a circle parts stanzas.
    rf"[□■〼�\ue000-\uf8ff]|[{HAN}]○+[{HAN}{PUNCTUATION}]|○○|(?:^|[{PUNCTUATION}?])\?|\?[{PUNCTUATION}]"
)


def unadorned(text: str) -> str:
    """Without notes, quotation marks and editors' brackets, and with full-width punctuation."""
    text = unicodedata.normalize("NFC", text).replace("\\n", "\n")
    text = _DITTO.sub(r"\1\1", text) if "々" in text else text
    return _DECORATION.sub("", NOTE.sub("", text)).translate(_FULL_WIDTH)


def is_clean(text: str) -> bool:
    """Whether it is nothing but lines of Chinese, each with one mark."""
    return bool(_CLEAN.fullmatch(text))


def tidy(text: str) -> str:
    """Unadorned, and with exactly one mark at the end of every line."""
    if _CLEAN.fullmatch(text):
        return unicodedata.normalize("NFC", text)
    pieces = _PIECE.findall(unadorned(text).replace("《", "").replace("》", ""))
    return "".join(line + (mark or "，。"[index % 2]) for index, (line, mark) in enumerate(pieces))


def is_verse(poem: str) -> bool:
    """Whether tidied text is all Chinese, in at least two lines of a length that verse has."""
    if not _CLEAN.fullmatch(poem):
        return False
    lines = len(lines_of(poem))
    longest = 15 if "兮" in poem else 10.5  # That word marks a pause within a line.
    return lines >= 2 and 3.3 <= len(poem) / lines <= longest


def is_couplets(text: str) -> bool:
    """Whether this is two or more whole couplets, with lines of one length."""
    lengths = lengths_of(text)
    return len(lengths) >= 4 and len(lengths) % 2 == 0 and len(set(lengths)) == 1


def has_lost_character(text: str) -> bool:
    """Editions mark one with a box, or with a `?` that is not standing as punctuation."""
    if _LOST.search(text):
        return True
    is_mixed = "?" in text and ("，" in text or "。" in text)
    return is_mixed and len(set(lengths_of(text))) > 1


def lengths_of(text: str) -> list[int]:
    return [len(line) for line in lines_of(tidy(text))]


def is_regular(lengths: list[int]) -> bool:
    """Whether lines of these lengths have the shape of a 绝句 or a 律诗."""
    return len(lengths) in (4, 8) and set(lengths) in ({5}, {7})
