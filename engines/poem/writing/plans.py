"""Looking ahead: where the user's characters go, and which tones and rhymes then remain.

A draft that keeps to a plan can always be finished, so it never paints itself into a corner.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from inkwright.engines.poem.options import Phrase
from inkwright.engines.poem.prosody.book import Reading, tones
from inkwright.engines.poem.prosody.template import Cell, Rhyme, Scheme, Template
from inkwright.engines.poem.prosody.tones import EITHER
from inkwright.engines.poem.script import to_model_script
from inkwright.engines.poem.writing.constraints import Constraints, as_bits
from inkwright.engines.poem.writing.poet import Sounds
from inkwright.engines.poem.writing.spec import PoemSpec
from inkwright.engines.protocol import NotLearned
from inkwright.models.errors import InkwrightError

# What a plan may have to put up with, from the worst to the least.
_FAULT, _RARE_READING, _OFF_THE_BEAT, _LICENCE = 100, 5, 2, 1
_ATTEMPTS, _ATTEMPTS_TO_AVOID_A_FAULT = 12, 200  # In a long tune, a keyword may fit one line alone.

Readings = dict[Cell, list[Reading]]


@dataclass(frozen=True, eq=False)
class Plan:
    phrases: Sequence[Phrase]
    given: dict[Cell, str]  # In the model's script.
    constraints: Constraints
    cost: int


def make_plans(
    spec: PoemSpec, template: Template, sounds: Sounds, count: int, rng: np.random.Generator
) -> list[Plan]:
    """Draw `count` of the plans that bend the meter least.

    They differ in scheme and in a keyword's column, but not in its line: drafts are compared
    line by line, and must have had the same burden.
    """

    @cache
    def plans_for(*keywords: Phrase) -> list[Plan]:
        return list(_plans(spec, template, keywords, sounds))

    best: list[Plan] = []
    for attempt in range(1, _ATTEMPTS_TO_AVOID_A_FAULT + 1):
        places = _keyword_places(spec, template, rng)
        found = [
            plan
            for _ in range(count)
            for plan in plans_for(*(own[rng.integers(len(own))] for own in places))
        ]
        if not found:
            raise NotLearned("This model knows too few rhymes for that: use form free.")
        least = min(plan.cost for plan in found)
        if not best or least < best[0].cost:
            best = [plan for plan in found if plan.cost == least]
        if not (least and spec.keywords) or (attempt >= _ATTEMPTS and best[0].cost < _FAULT):
            break
    odds = np.array([plan.constraints.scheme.weight for plan in best])
    return [best[index] for index in rng.choice(len(best), count, p=odds / odds.sum())]


def _cells(phrase: Phrase) -> list[Cell]:
    return [(phrase.line, phrase.column + offset) for offset in range(len(phrase.typed))]


def _keyword_places(
    spec: PoemSpec, template: Template, rng: np.random.Generator
) -> list[list[Phrase]]:
    """Give each keyword a line of its own, by lot, and list the places that it has there."""
    taken = {*template.repeats, *template.repeats.values()}
    taken.update(cell for phrase in spec.placed for cell in _cells(phrase))
    lines, chosen = list(range(len(template.lines))), {}
    for word in sorted(spec.keywords, key=len, reverse=True):
        by_line = {
            number: places
            for number in lines
            if (places := list(_places_in_line(word, template, number, taken)))
        }
        if not by_line:
            raise InkwrightError(
                "This form has no room left for {word}: give fewer keywords.", word=word
            )
        early = 1 / (np.array(list(by_line)) + 2)  # An early keyword shapes all that follows.
        number = int(rng.choice(list(by_line), p=early / early.sum()))
        lines.remove(number)
        chosen[word] = by_line[number]
    return [chosen[word] for word in spec.keywords]


def _places_in_line(
    word: str, template: Template, number: int, taken: set[Cell]
) -> Iterator[Phrase]:
    line = template.lines[number]
    for column in range(line.length - len(word) + 1):
        phrase = Phrase(word, number, column)
        is_cut = any(column < stop < column + len(word) for stop in line.stops)
        if not is_cut and taken.isdisjoint(_cells(phrase)):
            yield phrase


def _plans(
    spec: PoemSpec, template: Template, keywords: Sequence[Phrase], sounds: Sounds
) -> Iterator[Plan]:
    """One plan for each scheme that the model has the rhymes for."""
    phrases = [*spec.placed, *keywords]
    given: dict[Cell, str] = {}
    accepted: Readings = {}
    usual: Readings = {}
    for phrase in phrases:
        read = spec.book.read(phrase.typed, spec.is_traditional)  # As the checker will.
        for cell, own, found in zip(
            _cells(phrase), to_model_script(phrase.typed), read, strict=True
        ):
            given[cell], accepted[cell] = own, found
            usual[cell] = [r for r in spec.book.usual_readings(own) if r in found] or found
    for copy, source in template.repeats.items():
        if source in given and copy not in given:
            given[copy], accepted[copy], usual[copy] = (
                given[source],
                accepted[source],
                usual[source],
            )
            phrases.append(Phrase(_typed_at(source, phrases), *copy))
    awkwardness = sum(_OFF_THE_BEAT * _is_off_the_beat(word, template) for word in keywords)

    for scheme in template.schemes:
        patterns, cost = [], awkwardness
        for passage in scheme.passages:
            costs = _LICENCE * ~passage.plain
            for penalty, known in ((_FAULT, accepted), (_RARE_READING, usual)):
                fixed = [tones(known[c]) if c in known else EITHER for c in template.cells(passage)]
                costs += penalty * passage.misfits(np.array(fixed, np.uint8)).sum(axis=1)
            patterns.append(as_bits(costs == costs.min()))
            cost += int(costs.min())
        ends = {
            (number, line.length - 1): rhyme
            for number, (line, rhyme) in enumerate(zip(template.lines, scheme.rhymes, strict=True))
            if rhyme
        }
        unwritten = [rhyme for cell, rhyme in ends.items() if cell not in given]
        families = _rhymable(spec, scheme, unwritten, sounds)
        for cell, rhyme in sorted(ends.items(), key=lambda end: end[1].may_borrow):
            if cell in given:
                left = families[rhyme.number]
                families[rhyme.number], more = _rhymed(
                    spec, rhyme, left, accepted[cell], usual[cell]
                )
                cost += more
        if all(families.values()):
            constraints = Constraints(template, scheme, spec.book, tuple(patterns), families)
            yield Plan(phrases, given, constraints, cost)


def _typed_at(cell: Cell, phrases: Sequence[Phrase]) -> str:
    return next(own.typed[cell[1] - own.column] for own in phrases if cell in _cells(own))


def _rhymable(
    spec: PoemSpec, scheme: Scheme, unwritten: Sequence[Rhyme], sounds: Sounds
) -> dict[int, int]:
    """By rhyme number, the families in which the model knows enough characters to finish."""
    numbers = [rhyme.number for rhyme in scheme.rhymes if rhyme]
    families = dict.fromkeys(numbers, (1 << len(spec.book.families)) - 1)
    if spec.rhyme and numbers:
        families[numbers[0]] = spec.book.bit(spec.rhyme)
    for (number, tone), needed in Counter(rhyme[:2] for rhyme in unwritten).items():
        families[number] &= as_bits(sounds.family_sizes[tone] > needed)
    return families


def _rhymed(
    spec: PoemSpec, rhyme: Rhyme, families: int, accepted: list[Reading], usual: list[Reading]
) -> tuple[int, int]:
    """The families that agree with a user's character at a rhyme, and at what cost."""
    own = spec.book.rhyme_mask(accepted, rhyme.tone)
    near = spec.book.borrowable(own) if rhyme.may_borrow else 0
    choices = [
        (families & spec.book.rhyme_mask(usual, rhyme.tone), 0),
        (families & own or families & near, _RARE_READING),
    ]
    return next((choice for choice in choices if choice[0]), (families, _FAULT))


def _is_off_the_beat(word: Phrase, template: Template) -> bool:
    return any(column in template.lines[word.line].pauses for _, column in _cells(word)[1:])
