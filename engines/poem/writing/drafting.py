"""What regulated and free drafts share: a batch of candidates, scored as they are written."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from inkwright.engines.poem.options import Phrase
from inkwright.engines.poem.script import to_model_script, to_script
from inkwright.engines.poem.writing.brief import Brief
from inkwright.engines.poem.writing.poet import Palette, Poet
from inkwright.han import HAN_RUN
from inkwright.models.arrays import Floats, Ids, Mask
from inkwright.models.verse.layout import FREE
from inkwright.models.verse.sheet import Sheet

CANDIDATES = 16

_THEME_PULL = 1.0  # On the logits, for each unit of association.
_THEME_CREDIT = 1.2  # In the score, likewise.
_REGULATED_REPEAT_COST, _FREE_REPEAT_COST = 7.0, 2.0  # On both. Songs and odes live by refrains.
_JOIN_WEIGHT = 2.0  # The network cannot see a keyword coming, so a clumsy join must cost more.
_ENDING_WEIGHT = 2.0  # A word that is forced to fit the rhyme spoils its whole line.
_PLAINNESS_COST = 0.35  # Common characters are likely anywhere: this share of that is not merit.
# After 牡 only 丹 will do. Where one character is this likely, any other leaves half a word.
_HALF_A_WORD, _BROKEN_WORD_COST = 0.6, 6.0


@dataclass(frozen=True)
class Poem:
    text: str  # In the model's script, with punctuation.
    phrases: Sequence[Phrase]  # Where the user's own characters stand.


class _Prediction(NamedTuple):
    logits: Floats  # (candidates, choices)
    log_total: Floats  # (candidates,)
    favourite: Ids  # (candidates,)


class Drafting:
    def __init__(
        self, poet: Poet, palette: Palette, brief: Brief, shape: int, blocked: Sequence[str]
    ) -> None:
        self.poet, self.palette = poet, palette
        self._repeat_cost = _FREE_REPEAT_COST if shape == FREE else _REGULATED_REPEAT_COST
        self._sheet = Sheet(palette.pen, shape, CANDIDATES)
        self._prediction: _Prediction | None = None
        self.texts = [""] * CANDIDATES
        self.scores = np.zeros(CANDIDATES)
        self._leaning = palette.spread(brief.leaning)
        self._blocked = [word for word in blocked if HAN_RUN.fullmatch(word)]
        self._discarded = to_model_script(brief.discarded)

        # The user's characters count as used from the start, so that they are not echoed.
        reserved = [brief.discarded, *brief.keywords, *(phrase.typed for phrase in brief.placed)]
        self._reserved = "".join(map(to_model_script, reserved))
        self._steering = np.tile(_THEME_PULL * self._leaning, (CANDIDATES, 1))
        self.used = np.zeros(self._steering.shape, bool)
        self._use(slice(None), [twin for c in self._reserved for twin in palette.twins.get(c, [])])
        self.doubling: dict[int, int] = {}  # By candidate: the used character that may come again.

    def steered_logits(self, may_double: bool) -> Floats:
        """The network's prediction, drawn toward the theme and away from repeats."""
        logits: Floats = self._predict().logits + self._steering
        # Doubling a character (叠字) is an ornament, if poets do and this is its only use.
        self.doubling = {
            row: self.palette.choice_of[last]
            for row, text in enumerate(self.texts if may_double else [])
            if (last := text[-1:]) in self.palette.doubles
            and (text + self._reserved).count(last) == 1
        }
        for cell in self.doubling.items():
            logits[cell] += self._repeat_cost
        return logits

    def write(self, characters: Sequence[str], chosen: Mask, then: str = "") -> None:
        """Add a character to each candidate, and score it. The user's own were not `chosen`."""
        choices = np.array([self.palette.choice_of.get(char, -1) for char in characters])
        self.scores += self._merit(choices, chosen, _ENDING_WEIGHT if then else 1) * (choices >= 0)
        twins = [self.palette.twins.get(character, []) for character in characters]
        rows = [row for row, group in enumerate(twins) for _ in group]
        self._use(rows, [twin for group in twins for twin in group])
        self.texts = [text + char + then for text, char in zip(self.texts, characters, strict=True)]
        encode = self.poet.model.vocabulary.encode
        self._sheet.write(encode("".join(characters)), *(encode(c * len(choices)) for c in then))
        self._prediction = None

    def keep(self, candidates: Ids) -> None:
        """Straight after a `write`."""
        self._sheet.keep(candidates)
        self.texts = [self.texts[index] for index in candidates]
        self.scores, self.used = self.scores[candidates], self.used[candidates]
        self._steering = self._steering[candidates]

    def is_forbidden(self, line: str, is_whole: bool) -> bool:
        """Whether a line, so far as it goes, has a blocked word or is not new."""
        if self._blocked and has_blocked(line, self._blocked):
            return True
        return is_whole and (line == self._discarded or line in self.poet.fingerprints)

    def _merit(self, choices: Ids, chosen: Mask, weight: float) -> Floats:
        (logits, log_total, favourite), rows = self._predict(), np.arange(len(choices))
        fluency = weight * (logits[rows, choices] - log_total)
        fluency -= _PLAINNESS_COST * self.palette.log_shares[choices]
        is_bound = np.exp(logits[rows, favourite] - log_total) > _HALF_A_WORD
        fluency -= _BROKEN_WORD_COST * (is_bound & (choices != favourite))
        is_double = choices == [self.doubling.get(row, -1) for row in range(len(choices))]
        credit = _THEME_CREDIT * self._leaning[choices]
        taste = np.where(self.used[rows, choices], -self._repeat_cost * ~is_double, credit)
        return np.where(chosen, fluency + taste, _JOIN_WEIGHT * fluency)

    def _use(self, rows: list[int] | slice, choices: list[int]) -> None:
        self.used[rows, choices] = True
        self._steering[rows, choices] = -self._repeat_cost

    def _predict(self) -> _Prediction:
        if self._prediction is None:
            logits, rows = self._sheet.predict()
            favourite = logits.argmax(axis=1)
            logits -= logits[np.arange(len(logits)), favourite, None]
            log_total = np.log(np.exp(logits).sum(axis=1))
            self._prediction = _Prediction(logits[rows], log_total[rows], favourite[rows])
        return self._prediction


def has_blocked(text: str, blocked: Sequence[str]) -> bool:
    return any(map(_plain(text).__contains__, map(_plain_word, blocked)))


def _plain(text: str) -> str:
    """One spelling for both scripts and all variants."""
    return to_script(to_model_script(text), "simplified")


_plain_word = lru_cache(10_000)(_plain)
