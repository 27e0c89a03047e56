"""Bringing back, once, the name that was just typed. The network would say "she" for ever.

Only the member's own line counts, so names do not pile up over the turns of a long story.
"""

import numpy as np

from inkwright.engines.prose.storyteller import Storyteller
from inkwright.models.arrays import Floats

_SPELLING = 9.0  # For the rest of a name that is begun, and against lengthening it.
_FOLLOWER = 6.0  # Against what followed the name as it was typed, which the pointer would copy.
_MOST_URGE, _URGENT = 4.0, 2.0  # When it is urgent, it may stand for a pronoun in mid-sentence too.


class Reminder:
    def __init__(
        self, teller: Storyteller, name: str, pronouns: list[str], story: list[int]
    ) -> None:
        self._name, self._spelling = name, teller.model.tokenizer.encode(name)
        self._pronouns = teller.kinds.of(set(pronouns))
        self._openers = teller.kinds.capitals(self._pronouns)
        self._joins_word = teller.kinds.joins_word
        length = len(self._spelling)
        self._followers = [
            story[at]
            for at in range(length, len(story))
            if story[at - length : at] == self._spelling
        ]

    def steer(self, logits: Floats, tokens: list[int], written: str, urge: float) -> None:
        """With an `urge` of zero, the name is as likely to open a sentence as its pronoun."""
        spelling = self._spelling
        if self._name in written:
            if written.index(self._name) + len(self._name) == len(written):
                logits[self._followers] -= _FOLLOWER
                logits[self._joins_word] -= _SPELLING
        elif begun := [at for at in range(1, len(spelling)) if tokens[-at:] == spelling[:at]]:
            logits[spelling[begun[-1]]] += _SPELLING
        else:
            pronouns = self._pronouns if urge >= _URGENT else self._openers
            chance = np.logaddexp.reduce(logits[[spelling[0], *pronouns]])
            logits[spelling[0]] = max(logits[spelling[0]], chance + min(urge, _MOST_URGE))
