"""What sort of thing each of a model's tokens writes."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence, Set
from itertools import chain

import numpy as np

from inkwright.engines.prose.language import ENGLISH, common_words
from inkwright.engines.prose.voice import is_past
from inkwright.engines.prose.words import WORD, unfinished_word
from inkwright.models.arrays import Ids, Mask

_SENTENCE_MARK = re.compile("[.!?。！？]")
_SHORTEST_TELLING_WORD = 4  # Letters.


class TokenKinds:
    def __init__(self, additions: Sequence[str]) -> None:
        """`additions` has what each token would add after a letter."""

        def mask(test: Callable[[str], object]) -> Mask:
            return np.array([bool(test(addition)) for addition in additions])

        def tokens(test: Callable[[str], object]) -> Ids:
            return np.flatnonzero(mask(test))

        self.joins_word = mask(lambda text: unfinished_word(text[:1]))
        self.begins_word = mask(lambda text: WORD.fullmatch(text.lstrip())) & ~self.joins_word
        self.is_capital = self.begins_word & mask(lambda text: text[1:].istitle() and text != " I")
        self.sentence_ends = tokens(_SENTENCE_MARK.search)
        self.quotes = tokens(lambda text: text.strip() in ('"', "'"))
        self.hyphens = tokens(lambda text: text == "-")
        self.line_breaks = tokens(lambda text: text == "\n")
        is_past_tense = mask(lambda text: is_past(text[1:].lower()))
        self.past_tenses = np.flatnonzero(self.begins_word & is_past_tense)
        self.past_endings = np.flatnonzero(self.joins_word & mask(lambda text: text.endswith("ed")))
        self._beginnings: dict[str, list[int]] = defaultdict(list)
        for token in np.flatnonzero(self.begins_word).tolist():
            self._beginnings[additions[token].strip().lower()].append(token)
        is_long = mask(lambda text: len(text.strip()) >= _SHORTEST_TELLING_WORD)
        # A word that a reader notices when it comes again.
        self.is_telling = self.begins_word & is_long & ~self.is_capital
        self.is_telling[self.of(common_words()[ENGLISH])] = False

    def of(self, words: Set[str]) -> Ids:
        """The tokens that are one of `words`, with or without a capital."""
        found = filter(None, map(self._beginnings.get, words))
        return np.sort(np.fromiter(chain.from_iterable(found), np.intp))

    def capitals(self, tokens: Ids) -> Ids:
        return tokens[self.is_capital[tokens]]

    def without_capitals(self, tokens: Ids) -> Ids:
        return tokens[~self.is_capital[tokens]]
