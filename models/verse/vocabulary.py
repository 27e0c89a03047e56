"""Characters to token ids and back."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from inkwright.models.arrays import Ids, Mask

UNKNOWN, START, END = 0, 1, 2
_MARKS = "\ufffd\x02\x03"
PUNCTUATION = "，。？！；、："


class Vocabulary:
    def __init__(self, characters: str) -> None:
        self.characters = characters
        self.symbols = _MARKS + characters
        self._ids = {char: index for index, char in enumerate(characters, len(_MARKS))}
        # Whether each token is followed by the first character of a line.
        self.breaks: Mask = np.array([symbol in PUNCTUATION for symbol in self.symbols])
        self.breaks[START] = True

    def __len__(self) -> int:
        return len(self.symbols)

    def __contains__(self, character: str) -> bool:
        return character in self._ids

    def extended(self, poems: Iterable[str], size: int, least_count: int) -> "Vocabulary":
        """This vocabulary, then the poems' most frequent new characters, up to `size` in all."""
        counts = Counter("".join(poems)).most_common()
        new = "".join(char for char, count in counts if count >= least_count and char not in self)
        return Vocabulary(self.characters + new[: max(0, size - len(self.characters))])

    def encode(self, text: str) -> Ids:
        return np.array([self._ids.get(char, UNKNOWN) for char in text], np.int32)

    def page(self, poem: str) -> Ids:
        """A whole poem, with its end mark."""
        tokens = self.encode(poem + " ")
        tokens[-1] = END
        return tokens
