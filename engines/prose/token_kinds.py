"""What sort of thing each of a model's tokens writes, as masks over the vocabulary."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from inkwright.engines.prose.language import ENGLISH, common_words
from inkwright.engines.prose.voice import is_past
from inkwright.engines.prose.words import WORD, unfinished_word
from inkwright.models.arrays import Mask

_SENTENCE_MARK = re.compile("[.!?。！？]")
_SHORTEST_TELLING_WORD = 4  # Letters.


class TokenKinds:
    def __init__(self, additions: Sequence[str]) -> None:
        """`additions` has what each token would add after a letter."""

        def mask(test: Callable[[str], object]) -> Mask:
            return np.array([bool(test(addition)) for addition in additions])

        joins_word = mask(lambda text: unfinished_word(text[:1]))
        self.begins_word = mask(lambda text: WORD.fullmatch(text.lstrip())) & ~joins_word
        self.is_capital = self.begins_word & mask(lambda text: text[1:].istitle() and text != " I")
        self.ends_sentence = mask(_SENTENCE_MARK.search)
        self.is_quote = mask(lambda text: text.strip() in ('"', "'"))
        self.is_hyphen = mask(lambda text: text == "-")
        self.is_line_break = mask(lambda text: text == "\n")
        self.is_past = self.begins_word & mask(lambda text: is_past(text[1:].lower()))
        self.ends_past = joins_word & mask(lambda text: text.endswith("ed"))
        self._beginnings = defaultdict(list)
        for token in np.flatnonzero(self.begins_word).tolist():
            self._beginnings[additions[token].strip().lower()].append(token)
        is_long = mask(lambda text: len(text.strip()) >= _SHORTEST_TELLING_WORD)
        is_common = self.of(common_words()[ENGLISH])
        # A word that a reader notices when it comes again.
        self.is_telling = self.begins_word & is_long & ~is_common & ~self.is_capital

    def of(self, words: Iterable[str]) -> Mask:
        """The tokens that are one of `words`, with or without a capital."""
        mask = np.zeros(len(self.begins_word), bool)
        mask[[token for word in words for token in self._beginnings.get(word, ())]] = True
        return mask
