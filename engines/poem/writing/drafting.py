"""What regulated and free drafts share: a batch of candidates, scored as they are written."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inkwright.engines.poem.options import Phrase
from inkwright.engines.poem.script import to_model_script, to_script
from inkwright.engines.poem.writing.brief import Brief
from inkwright.engines.poem.writing.poet import Palette, Poet
from inkwright.models.arrays import Floats, Ids, Mask, log_softmax
from inkwright.models.verse.layout import FREE
from inkwright.models.verse.sheet import Sheet

CANDIDATES = 24

_THEME_PULL = 1.0  # On the logits, for each unit of association.
_THEME_CREDIT = 1.2  # In the score, likewise.
_REGULATED_REPEAT_COST, _FREE_REPEAT_COST = 7.0, 2.0  # On both. Songs and odes live by refrains.
_JOIN_WEIGHT = 2.0  # The network cannot see a keyword coming, so a clumsy join must cost more.
_PLAINNESS_COST = 0.35  # Common characters are likely anywhere: this share of that is not merit.


@dataclass(frozen=True)
class Poem:
    text: str  # In the model's script, with punctuation.
    phrases: Sequence[Phrase]  # Where the user's own characters stand.


class Drafting:
    def __init__(
        self, poet: Poet, palette: Palette, brief: Brief, shape: int, blocked: Sequence[str]
    ) -> None:
        self.poet, self.palette = poet, palette
        self._repeat_cost = _FREE_REPEAT_COST if shape == FREE else _REGULATED_REPEAT_COST
        self.sheet = Sheet(poet.model, shape, CANDIDATES)
        self.texts = [""] * CANDIDATES
        self.scores = np.zeros(CANDIDATES)
        self._leaning = palette.spread(brief.leaning)
        self._blocked = [plain(word) for word in blocked]
        self._discarded = to_model_script(brief.discarded)
        self._rows = np.arange(CANDIDATES)

        # The user's characters count as used from the start, so that they are not echoed.
        self.used = np.zeros((CANDIDATES, len(palette.tokens)), bool)
        reserved = [brief.discarded, *brief.keywords, *(phrase.typed for phrase in brief.placed)]
        self._reserved = "".join(map(to_model_script, reserved))
        for character in self._reserved:
            if character in palette.choice_of:
                self.used |= palette.twins == palette.twins[palette.choice_of[character]]
        self.repeats = self.used
        self._log_chances = self._predict()

    def steered_logits(self, may_double: bool) -> Floats:
        """The network's prediction, drawn toward the theme and away from `repeats`."""
        self.repeats = self.used.copy()
        for row, text in enumerate(self.texts if may_double else []):
            # Doubling a character (叠字) is an ornament, if poets do and this is its only use.
            last = text[-1:]
            if last in self.palette.doubles and (text + self._reserved).count(last) == 1:
                self.repeats[row, self.palette.choice_of[last]] = False
        logits: Floats = self._log_chances + _THEME_PULL * self._leaning * ~self.used
        logits[self.repeats] -= self._repeat_cost
        return logits

    def write(self, characters: Sequence[str], chosen: Mask, then: str = "") -> None:
        """Add a character to each candidate, and score it. The user's own were not `chosen`."""
        choices = np.array([self.palette.choice_of.get(char, -1) for char in characters])
        is_known = choices >= 0
        merit = self._log_chances[self._rows, choices]
        merit -= _PLAINNESS_COST * self.palette.log_shares[choices]
        own_merit = _THEME_CREDIT * self._leaning[choices] * ~self.used[self._rows, choices]
        own_merit -= self._repeat_cost * self.repeats[self._rows, choices]
        self.scores += np.where(chosen, merit + own_merit, _JOIN_WEIGHT * merit) * is_known
        self.used |= (self.palette.twins == self.palette.twins[choices, None]) & is_known[:, None]
        self.texts = [text + char + then for text, char in zip(self.texts, characters, strict=True)]
        encode = self.poet.model.vocabulary.encode
        self.sheet.write(encode("".join(characters)), *(encode(c * CANDIDATES) for c in then))
        self._log_chances = self._predict()

    def keep(self, candidates: Ids) -> None:
        self.sheet.keep(candidates)
        self.texts = [self.texts[index] for index in candidates]
        self.scores, self.used = self.scores[candidates], self.used[candidates]
        self._log_chances = self._log_chances[candidates]

    def is_forbidden(self, line: str, is_whole: bool) -> bool:
        """Whether a line, so far as it goes, has a blocked word or is not new."""
        if self._blocked and any(word in plain(line) for word in self._blocked):
            return True
        return is_whole and (line == self._discarded or line in self.poet.fingerprints)

    def _predict(self) -> Floats:
        return log_softmax(self.palette.output_layer.logits(self.sheet.features))


def plain(text: str) -> str:
    """One spelling for both scripts and all variants."""
    return to_script(to_model_script(text), "simplified")
