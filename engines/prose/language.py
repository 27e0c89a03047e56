"""The words that a model knows, which tell a foreign prompt and an invented name."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from inkwright.engines.prose.words import words_of
from inkwright.engines.text.tables import read_rows
from inkwright.han import HAN_RUN
from inkwright.models.errors import InkwrightError

ENGLISH = "English"

_NAME = re.compile(r"(?<=[\w,] )[A-Z][^\W\dA-Z]+\b")
_FILE = "lexicon.txt"
_RARE = 1e-6  # A word with less than this share of a corpus may be a foreign quotation.
_SMALLEST_LEXICON = 2_000  # A smaller one lacks common words of its own language too.
_FEWEST_SIGNS = 2  # Of a language. One may be a name or a borrowed word.
_LEAST_KNOWN = 0.75  # Of a language's commonest words, by a model that knows it.


class Lexicon:
    def __init__(self, words: Iterable[str] = ()) -> None:
        self._words = frozenset(words)
        self._letters = frozenset("".join(self._words))

    @classmethod
    def load(cls, folder: Path) -> "Lexicon":
        return cls((folder / _FILE).read_text("utf-8").split())

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text("\n".join(sorted(self._words)), "utf-8")

    def including(self, paragraphs: Sequence[str]) -> "Lexicon":
        """With no number, and no word that was met once: either may be somebody's secret."""
        counts = Counter(word for paragraph in paragraphs for word in words_of(paragraph))
        least = max(1, _RARE * counts.total())
        words = self._words | {word for word, count in counts.items() if count > least}
        return Lexicon(filter(str.isalpha, words))

    def __contains__(self, word: object) -> bool:
        return word in self._words

    def require_known_language(self, prompt: str) -> None:
        letters = [letter for letter in prompt.casefold() if letter.isalpha()]
        unknown = [letter for letter in letters if letter not in self._letters]
        is_other_script = 2 * len(unknown) > len(letters)
        if is_other_script and HAN_RUN.match(max(unknown)):
            raise InkwrightError(
                "This model does not know Chinese: for Chinese verse use /poem,"
                " or an admin can teach it with /retrain."
            )
        if is_other_script or self._is_other_language(prompt):
            raise InkwrightError(
                "This model does not know that language: an admin can teach it with /retrain."
            )

    def _is_other_language(self, prompt: str) -> bool:
        """Unknown words alone tell nothing: slang, names and new things are unknown too."""
        if len(self._words) < _SMALLEST_LEXICON:
            return False
        words = set(words_of(_NAME.sub("", prompt)))
        signs = _signs(words)
        unknown = [word for word in words if word.isalpha() and word not in self._words]
        if not signs[ENGLISH] and sum(not word.isascii() for word in unknown) >= _FEWEST_SIGNS:
            return True
        likeliest = language_of(prompt)
        common = common_words()[likeliest]
        is_known = len(common & self._words) >= _LEAST_KNOWN * len(common)
        return signs[likeliest] >= _FEWEST_SIGNS and not is_known


def language_of(text: str) -> str:
    """By its commonest words. It is English unless another has more signs."""
    signs = _signs(set(words_of(_NAME.sub("", text))))
    return max(signs, key=signs.__getitem__)


def _signs(words: set[str]) -> dict[str, int]:
    return {language: len(words & common) for language, common in common_words().items()}


@cache
def common_words() -> dict[str, set[str]]:
    rows = read_rows("common_words.tsv")
    return {language: set(words.split()) for language, words in rows}
