"""Each time a poem is read in training, it is set as one of the tasks that users will ask for."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

import numpy as np
from pydantic import BaseModel

from inkwright.models.arrays import Floats, Ids, Mask
from inkwright.models.verse.batches import Batch, Example, batch_of
from inkwright.models.verse.cues import Theme
from inkwright.models.verse.layout import STOPS, Line, lay_out, lines_of, marked_lines, shape_of
from inkwright.models.verse.vocabulary import END, UNKNOWN, Vocabulary

_SHORT_TITLE, _LONGEST_TITLE = 4, 10
_MOST_KEYWORDS = 5
_RARITY = 0.3  # How strongly keywords favour rare characters, which say more.
_COUPLET_CUTS = [slice(None)] * 4 + [slice(4), slice(4), slice(-3, None), slice(2)]


class Shares(BaseModel, frozen=True, extra="forbid"):
    """The share of readings in which each thing is done."""

    free: float = 0.04  # The form is hidden, which teaches form `free`.
    both_ways: float = 0  # Each line is written from either side, by lot.
    roles: float = 0
    title: float = 0
    keywords: float = 0
    given: float = 0  # Some characters are shown ahead.
    couplets: float = 0  # Of 律诗: their parallel lines are also read alone.


class Exercises:
    def __init__(
        self,
        poems: Sequence[str],
        titles: Mapping[str, str],
        vocabulary: Vocabulary,
        frequencies: Floats,
        shares: Shares,
        from_end: bool,
        rng: np.random.Generator,
    ) -> None:
        self._whole = len(poems)
        self.poems = [*poems, *_couplets(poems, shares.couplets, rng)]
        self._titles, self._vocabulary = titles, vocabulary
        self._shares, self._from_end = shares, from_end
        self._telling = np.maximum(frequencies, 1e-4) ** -_RARITY * ~vocabulary.breaks
        self._telling[[UNKNOWN, END]] = 0

    def batch(self, members: Ids, rng: np.random.Generator) -> Batch:
        return batch_of([self._example(index, rng) for index in members.tolist()])

    def _example(self, index: int, rng: np.random.Generator) -> Example:
        poem, shares = self.poems[index], self._shares
        page, lines = self._vocabulary.page(poem), marked_lines(poem)
        is_cutting = index >= self._whole
        is_free = not is_cutting and rng.random() < shares.free
        from_end = [self._from_end and not is_free] * len(lines)
        if from_end[0] and rng.random() < shares.both_ways:
            from_end = (rng.random(len(lines)) < rng.random() ** 2).tolist()
        has_roles = is_cutting or (not is_free and rng.random() < shares.roles)
        parallel = range(len(lines)) if is_cutting else range(2, 6 * _is_regulated_octave(poem))
        form = tuple(
            Line(len(line), from_end[number], mark * has_roles, number in parallel)
            for number, (line, mark) in enumerate(lines)
        )
        is_given = not is_free and rng.random() < shares.given
        given = self._given(page, lines, rng) if is_given else np.zeros(len(page), bool)
        return Example(page, lay_out(form, not is_free), given, self._theme(poem, page, rng))

    def _theme(self, poem: str, page: Ids, rng: np.random.Generator) -> Theme:
        title = self._titles.get(poem, "") if rng.random() < self._shares.title else ""
        words = title[:_LONGEST_TITLE]
        if rng.random() < self._shares.keywords:
            count = 1 + int(rng.integers(min(_MOST_KEYWORDS, len(poem) // 7 + 1)))
            words += "".join(poem[word] for word in self._words(page, count, rng))
        tokens = self._vocabulary.encode("".join(dict.fromkeys(words)))
        return Theme(tokens[tokens != UNKNOWN], 0 < len(title) <= _SHORT_TITLE)

    def _given(self, page: Ids, lines: list[tuple[str, str]], rng: np.random.Generator) -> Mask:
        given = np.zeros(len(page), bool)
        starts = [0, *accumulate(len(line) + 1 for line, _ in lines)]
        task = rng.random()
        if task < 0.4:  # An acrostic.
            given[starts[: min(int(rng.integers(2, 13)), len(lines))]] = True
        elif task < 0.8:
            for word in self._words(page, int(rng.integers(1, 4)), rng):
                given[word] = True
        elif task < 0.9:  # Another poem's rhymes (次韵).
            given[[starts[n + 1] - 2 for n, (_, mark) in enumerate(lines) if mark in STOPS]] = True
        else:  # The lines after one that is being revised.
            first = int(rng.integers(1, len(lines) + 1))
            given[starts[first] : starts[min(first + 2, len(lines))]] = True
        return given & ~self._vocabulary.breaks[page]

    def _words(self, page: Ids, count: int, rng: np.random.Generator) -> list[slice]:
        """Telling characters, most with the partner that the beat of the line gives them."""
        odds = self._telling[page].cumsum()
        marks = np.flatnonzero(self._vocabulary.breaks[page])
        words = []
        for at in odds.searchsorted(rng.random(count) * odds[-1]).tolist():
            line = marks.searchsorted(at)
            start, end = marks[line - 1] + 1 if line else 0, marks[line]
            first = max(start, min(at - (at - start) % 2, end - 2))
            words.append(slice(at, at + 1) if rng.random() < 0.3 else slice(first, first + 2))
        return words


def _is_regulated_octave(poem: str) -> bool:
    return len(poem) in (48, 64) and bool(shape_of(poem))


def _couplets(poems: Sequence[str], share: float, rng: np.random.Generator) -> list[str]:
    """The middle couplets of 律诗, whole or cut short, since a 对联 has clauses of any length."""
    cuttings = []
    for poem in poems:
        if share and _is_regulated_octave(poem) and rng.random() < share:
            lines, pairs = lines_of(poem), []
            for upper in [(2,), (4,), (2, 4)][rng.integers(3)]:
                cut = _COUPLET_CUTS[rng.integers(len(_COUPLET_CUTS) if len(poem) == 64 else 1)]
                pairs.append(f"{lines[upper][cut]}，{lines[upper + 1][cut]}。")
            cuttings.append("".join(pairs))
    return cuttings
