"""Looking ahead: where the user's characters go, and which tones and rhymes then remain.

A draft that keeps to a plan can always be finished, so it never paints itself into a corner.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from inkwright.engines.poem.options import Phrase
from inkwright.engines.poem.prosody.meter import KINDS, Form, Kind, couplet_patterns
from inkwright.engines.poem.prosody.rhymes import (
    EITHER,
    Group,
    Reading,
    level_groups,
    readings,
    rhyme_groups,
    rhyme_mask,
    tones,
    usual_readings,
)
from inkwright.engines.poem.script import to_model_script
from inkwright.engines.poem.writing.brief import Brief
from inkwright.models.arrays import Mask

# What a plan may have to put up with, from the worst to the least.
_FAULT, _RARE_READING, _OFF_THE_BEAT, _LICENCE = 100, 5, 2, 1
_ATTEMPTS = 12

Cell = tuple[int, int]  # Line and column.


@dataclass(frozen=True)
class Plan:
    phrases: Sequence[Phrase]
    scheme: Kind
    patterns: Mask  # (couplets, patterns): the rows of `couplet_patterns` that each may follow
    rhymes: int  # The groups that it may rhyme in, as a bit mask.
    cost: int


def make_plans(
    brief: Brief, form: Form, rhymable: int, count: int, rng: np.random.Generator
) -> list[Plan]:
    """Draw `count` of the plans that bend the meter least.

    They differ in scheme and in a keyword's column, but not in its line: drafts are compared
    line by line, and must have had the same burden.
    """
    groups = {group for n, group in enumerate(level_groups()) if rhymable >> n & 1}
    groups = {brief.rhyme} if brief.rhyme else groups

    @cache
    def plans_for(*placed: Phrase) -> list[Plan]:
        return list(_plans(brief, placed, form, groups))

    best: list[Plan] = []
    for _ in range(_ATTEMPTS):
        early = 1 / np.arange(2, form.lines + 2)  # An early keyword shapes all that follows.
        lines = rng.choice(form.lines, len(brief.keywords), replace=False, p=early / early.sum())
        found = []
        for _ in range(count):
            columns = [rng.integers(form.length - len(word) + 1) for word in brief.keywords]
            found += plans_for(*map(Phrase, brief.keywords, lines.tolist(), map(int, columns)))
        least = min(plan.cost for plan in found)
        if not best or least < best[0].cost:
            best = [plan for plan in found if plan.cost == least]
        if least == 0:
            break
    # Poets mostly rhyme the first line when it has seven characters, and mostly not when five.
    odds = np.array([4 if plan.scheme.rhymed_opening == (form.length == 7) else 1 for plan in best])
    return [best[index] for index in rng.choice(len(best), count, p=odds / odds.sum())]


def _plans(
    brief: Brief, keywords: Sequence[Phrase], form: Form, groups: set[Group]
) -> Iterator[Plan]:
    """One plan for each scheme."""
    phrases = [*brief.placed, *keywords]
    accepted: dict[Cell, list[Reading]] = {}
    usual: dict[Cell, list[Reading]] = {}
    for phrase in phrases:
        pairs = zip(phrase.typed, to_model_script(phrase.typed), strict=True)
        for column, (typed, standard) in enumerate(pairs, phrase.column):
            cell = phrase.line, column
            accepted[cell] = readings(typed, brief.script == "traditional")  # As the checker will.
            usual[cell] = [r for r in usual_readings(standard) if r in accepted[cell]]
            usual[cell] = usual[cell] or accepted[cell]

    patterns = couplet_patterns(form.length)
    costs = np.tile(_LICENCE * ~patterns.plain, (form.lines // 2, 1))  # (couplets, patterns)
    for penalty, found in ((_FAULT, accepted), (_RARE_READING, usual)):
        grid = np.full(form, EITHER)
        for cell, cell_readings in found.items():
            grid[cell] = tones(cell_readings)
        for couplet, couplet_tones in enumerate(grid.reshape(len(costs), -1)):
            costs[couplet] += penalty * patterns.misfits(couplet_tones).sum(axis=1)
    awkwardness = sum(_OFF_THE_BEAT * _is_off_the_beat(word, form) for word in keywords)

    for scheme in KINDS:
        kinds = [scheme]
        while len(kinds) < len(costs):
            kinds.append(kinds[-1].following())
        is_kind = patterns.kinds == np.array([[KINDS.index(kind)] for kind in kinds])
        least = np.where(is_kind, costs, np.inf).min(axis=1, keepdims=True)
        rhymes, rhyme_cost = _rhymes(accepted, usual, form, scheme, groups)
        mask = rhyme_mask(frozenset(rhymes))
        cost = int(least.sum()) + rhyme_cost + awkwardness
        yield Plan(phrases, scheme, is_kind & (costs == least), mask, cost)


def _rhymes(
    accepted: dict[Cell, list[Reading]],
    usual: dict[Cell, list[Reading]],
    form: Form,
    scheme: Kind,
    groups: set[Group],
) -> tuple[set[Group], int]:
    """The groups that agree with the user's characters at the ends of lines, and at what cost."""
    cost = 0
    for line in [*range(1, form.lines, 2), *([0] if scheme.rhymed_opening else [])]:
        if (cell := (line, form.length - 1)) not in accepted:
            continue
        own = rhyme_groups(accepted[cell])
        near = {group for group in groups if line == 0 and any(map(group.neighbours, own))}
        choices = [
            (groups & rhyme_groups(usual[cell]), 0),
            (groups & own or near, _RARE_READING),
            (groups, _FAULT),
        ]
        groups, penalty = next((choice for choice in choices if choice[0]), choices[-1])
        cost += penalty
    return groups, cost


def _is_off_the_beat(word: Phrase, form: Form) -> bool:
    return any(map(form.pauses_before, range(word.column + 1, word.column + len(word.typed))))
