"""Where a continuation stops: at a sentence near the length asked for, whichever model wrote it."""

import re

from inkwright.engines.prose.quotes import closing_quotes
from inkwright.engines.prose.words import WORD

_EARLIEST, _LATEST = 0.85, 1.3  # As shares of the length asked for.
_GRACE_WORDS = 12  # Beyond that, so that even a short text has room to finish its sentence.

_END = r"""(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)(?<!\bSt)(?<!\b[A-Z])[.!?。！？]["'」』)]*"""
_AT_THE_END = re.compile(rf"{_END}\Z")
# Not within 3.14, example.com or "Go!" he said.
_ANYWHERE = re.compile(rf"""{_END}(?![.!?"'」』),\d]|(?<=[.!?])[A-Za-z]|(?<=["']) [a-z])""")
_BARE_LINE_END = re.compile(r"(?<=\w)\n")
_FEWEST_BARE_LINES = 2  # To tell verse without stops, where a line's end is as good as one.


def may_stop(written: str, count: int, wanted: int) -> bool:
    """Whether `written`, which has `count` words, is finished or has run on too long."""
    if count >= _LATEST * wanted + _GRACE_WORDS:
        return True
    if count < _EARLIEST * wanted:
        return False
    return bool(_AT_THE_END.search(written[-12:])) or len(written) in _ends_of_verse(written)


def whole_sentences(written: str) -> str:
    """Up to the last end of a sentence, if there is one."""
    ends = [end.end() for end in _ANYWHERE.finditer(written)] + _ends_of_verse(written)
    return written[: max(ends, default=0)]


def finished(story: str, written: str, wanted: int) -> str:
    """`written`, to the end of a sentence and with its quotation closed."""
    text = whole_sentences(written).rstrip()
    if 2 * len(WORD.findall(text)) < wanted:
        text = written.rstrip(" \n,;:—\"'，、") + "…"
    return text + closing_quotes(story + text)


def _ends_of_verse(written: str) -> list[int]:
    ends = [end.end() for end in _BARE_LINE_END.finditer(written)]
    return ends if len(ends) >= _FEWEST_BARE_LINES else []
