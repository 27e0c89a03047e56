"""What may not be written, judged on plain text, so that it holds for any model."""

from inkwright.engines.prose.scene import Scene
from inkwright.engines.prose.words import RUN, spaced, without_numbers, words_of
from inkwright.models.fingerprints import Fingerprints

_REPEAT, _SHORTER_REPEAT = 5, 4  # Words in a run that may not come twice.
_LOOK_BACK = 100  # Characters: room for a blocked phrase, and for a fingerprint's run of words.


class Rules:
    def __init__(self, scene: Scene, fingerprints: Fingerprints | None = None) -> None:
        """`fingerprints` are those of the model's training text, where that is known.

        Such a model is a small one. It loops, and can take a word back, so it may repeat less.
        """
        self._repeat = _SHORTER_REPEAT if fingerprints else _REPEAT
        self._scene, self._fingerprints = scene, fingerprints or Fingerprints()
        words = words_of(scene.story)
        self._story_words, self._story_vocabulary = spaced(words), frozenset(words)
        self._lead_in = scene.story[-_LOOK_BACK:]

    def forbid(self, written: str, start: int) -> bool:
        """Whether the word or marks at `written[start:]` may not follow the story and the rest."""
        added = written[start:]
        ending = (self._lead_in + written[:start])[-_LOOK_BACK:] + added
        if self._scene.blocklist.forbids(ending, len(ending) - len(added)):
            return True
        if self._scene.guard.forbids(written, start):
            return True
        recent = words_of(ending)
        return any(
            self._is_unoriginal(recent[: len(recent) - back][-RUN:], written)
            for back in range(len(words_of(added)))
        )

    def is_in_story(self, word: str) -> bool:
        return word in self._story_vocabulary

    def _is_unoriginal(self, recent: list[str], written: str) -> bool:
        """Whether the last of the `recent` words ends a stutter, a repeat or a quotation."""
        if len(last := recent[-1]) > 1 and recent[-2:] == [last, last]:
            return True
        length = self._repeat if last.isascii() else _REPEAT
        if len(recent) >= length and self._comes_twice(recent[-length:], written):
            return True
        run = spaced(recent)  # Older models have their numbers fingerprinted as they stand.
        return any(form in self._fingerprints for form in {run, without_numbers(run)})

    def _comes_twice(self, words: list[str], written: str) -> bool:
        folded = written.casefold()
        for word in words:  # Most runs have a new word, which saves searching the whole story.
            if word not in self._story_vocabulary and folded.count(word) < 2:
                return False
        phrase, text = spaced(words), self._story_words + spaced(words_of(written))[1:]
        return text.find(phrase) != text.rfind(phrase)
