"""The words that a model knows, which tell a foreign prompt and an invented name."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from inkwright.engines.prose.words import WORD, words_of
from inkwright.models.errors import InkwrightError

_MID_SENTENCE = re.compile("[a-z,] ")
_FILE = "lexicon.txt"
_RARE = 1e-6  # A word with less than this share of a corpus may be a foreign quotation.
_FEWEST_WORDS = 3  # Fewer may all be invented, or cut short.
_SMALLEST_LEXICON = 2_000  # A smaller one lacks most words of its own language too.
_LEAST_KNOWN = 0.4  # Of the prompt's words, by their length.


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
        counts = Counter(word for paragraph in paragraphs for word in words_of(paragraph))
        least = _RARE * counts.total()
        return Lexicon(self._words | {word for word, count in counts.items() if count > least})

    def __contains__(self, word: str) -> bool:
        return word in self._words

    def names_in(self, prompt: str) -> set[str]:
        """Capitalised words that are unknown, or that stand in mid-sentence."""
        return {
            word[0]
            for word in WORD.finditer(prompt)
            if word[0][0].isupper()
            and len(word[0]) > 1
            and (
                word[0].casefold() not in self._words
                or _MID_SENTENCE.fullmatch(prompt, max(0, word.start() - 2), word.start())
            )
        }

    def has_word_beginning(self, start: str) -> bool:
        return any(word.startswith(start) for word in self._words)

    def require_known_language(self, prompt: str) -> None:
        letters = [letter for letter in prompt.casefold() if letter.isalpha()]
        unknown = [letter for letter in letters if letter not in self._letters]
        is_other_script = 2 * len(unknown) > len(letters)
        if is_other_script and "\u3400" <= max(unknown) <= "\u9fff":
            raise InkwrightError(
                "This model does not know Chinese: for Chinese verse use /poem,"
                " or an admin can teach it with /retrain."
            )
        if is_other_script or self._has_foreign_words(prompt):
            raise InkwrightError(
                "This model does not know that language: an admin can teach it with /retrain."
            )

    def _has_foreign_words(self, prompt: str) -> bool:
        # Names are unknown in any language, and short words are shared by many.
        words = {w.casefold() for w in WORD.findall(prompt) if w.isalpha() and not w.istitle()}
        known = sum(min(len(word), 4) for word in words if word in self._words)
        total = sum(min(len(word), 4) for word in words)
        can_tell = len(words) >= _FEWEST_WORDS and len(self._words) >= _SMALLEST_LEXICON
        return can_tell and known < _LEAST_KNOWN * total
