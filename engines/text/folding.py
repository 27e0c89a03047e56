"""One form for all the ways in which the same text can be typed."""

import re
import unicodedata
from functools import cache

from opencc import OpenCC

from inkwright.engines.text.variants import AS_PRINTED, standard_forms
from inkwright.han import HAN_RUN

# Accents and other marks on a letter, variation selectors, and letters that are drawn as nothing.
_IGNORED = re.compile(
    "[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f"
    "\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef\u115f\u1160\u17b4\u17b5]"
)
# Cyrillic and Greek letters that pass for Latin ones, and curly quotes.
_LOOKALIKES = str.maketrans("аеіјорсѕухԁαιορυıɡ‘’“”", "aeijopcsyxdaiopuig''\"\"")


def fold(text: str) -> str:
    """`text` for matching, not for showing.

    Width, case, accents, invisible characters and the two Chinese scripts no longer differ. Each
    character is folded alone, so that `fold(a + b) == fold(a) + fold(b)`.
    """
    return text.translate(_FOLDED)


class _Folded(dict[int, str]):
    """A table for `str.translate` that fills as it is used."""

    def __missing__(self, code: int) -> str:
        if unicodedata.category(chr(code)) in ("Cn", "Co"):  # A million, with nothing to fold.
            return chr(code)
        self[code] = folded = _fold_character(chr(code))
        return folded


_FOLDED = _Folded()


def _fold_character(character: str) -> str:
    if unicodedata.category(character) in ("Cf", "Cc", "Cs") and not character.isspace():
        return ""
    bare = _IGNORED.sub("", unicodedata.normalize("NFKD", character)).casefold()
    plain = unicodedata.normalize("NFKC", bare).translate(_LOOKALIKES)
    if not HAN_RUN.fullmatch(plain):
        return plain
    return str(_simplifier().convert(standard_forms().get(plain, plain).translate(AS_PRINTED)))


@cache
def _simplifier() -> OpenCC:
    return OpenCC("t2s")
