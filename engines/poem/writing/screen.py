"""What a draft may not say."""

from inkwright.engines.poem.script import to_model_script
from inkwright.engines.poem.writing.poet import Poet
from inkwright.engines.poem.writing.spec import PoemSpec

_SHORTEST_QUOTATION = 4  # A shorter line is an idiom, whoever used it first.


class Screen:
    def __init__(self, poet: Poet, spec: PoemSpec) -> None:
        self._fingerprints, self._is_blocked = poet.fingerprints, spec.is_blocked
        self._discarded = to_model_script(spec.discarded)
        # Choices that are never taken. The user's own words are theirs to answer for.
        self.barred = poet.twins("".join(word for word in spec.avoided if len(word) == 1))
        typed = [*spec.keywords, *(phrase.typed for phrase in spec.placed)]
        own = " ".join(map(to_model_script, typed))
        self._avoided = {word for word in spec.avoided if len(word) > 1 and word not in own}
        self._lengths = set(map(len, self._avoided))

    def forbids(self, line: str) -> bool:
        """A line with a space in each open cell: whether it has a bad word, or is not new."""
        words = (line[at : at + n] for n in self._lengths for at in range(len(line) - n + 1))
        if not self._avoided.isdisjoint(words) or any(map(self._is_blocked, line.split())):
            return True
        is_quotable = len(line) >= _SHORTEST_QUOTATION and " " not in line
        return line == self._discarded or (is_quotable and line in self._fingerprints)
