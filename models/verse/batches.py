"""Poems as batches of nearly equal length, so that almost nothing is padding."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkwright.models.arrays import Ids, Mask
from inkwright.models.verse.cues import Cues, Theme, cues_for
from inkwright.models.verse.layout import Layout, Line, lay_out, marked_lines
from inkwright.models.verse.vocabulary import Vocabulary


class Example(NamedTuple):
    """One poem, and what the network is told about it."""

    page: Ids
    layout: Layout
    given: Mask  # The cells that it sees ahead, and is not scored on.
    theme: Theme


class Batch(NamedTuple):
    cues: Cues
    targets: Ids  # (time, batch)
    scored: Mask  # (time, batch), false on padding


def form_only(poem: str, vocabulary: Vocabulary, from_end: bool) -> Example:
    """As a poem is scored: the network is told the lengths of its lines, and nothing else."""
    page = vocabulary.page(poem)
    layout = lay_out(tuple(Line(len(line), from_end) for line, _ in marked_lines(poem)))
    return Example(page, layout, np.zeros(len(page), bool), Theme())


def grouped(poems: Sequence[str], tokens: int, rng: np.random.Generator | None = None) -> list[Ids]:
    """Every poem's index once, in groups of up to `tokens` tokens or else of one poem."""
    lengths = np.array([len(poem) + 1 for poem in poems])
    order = rng.permutation(len(poems)) if rng else np.arange(len(poems))
    order = order[lengths[order].argsort(kind="stable")]
    cuts = [0]
    for position, length in enumerate(lengths[order].tolist()):
        if position > cuts[-1] and (position - cuts[-1] + 1) * length > tokens:
            cuts.append(position)
    groups: list[Ids] = list(np.split(order, cuts[1:]))
    return [groups[index] for index in rng.permutation(len(groups))] if rng else groups


def batch_of(examples: Sequence[Example]) -> Batch:
    time = max(len(example.page) for example in examples)
    columns, bags = [], []
    for page, layout, given, theme in examples:
        *by_step, own_bags = cues_for(layout, page[None], given[None], theme)
        columns.append([*by_step, page[layout.positions, None], ~given[layout.positions, None]])
        bags.append(own_bags)
    *cues, targets, scored = (_side_by_side(parts, time) for parts in zip(*columns, strict=True))
    return Batch(Cues._make([*cues, np.concatenate(bags)]), targets, scored)


def _side_by_side(columns: Sequence[np.ndarray], time: int) -> np.ndarray:
    padded = np.zeros((time, len(columns), *columns[0].shape[2:]), columns[0].dtype)
    for index, column in enumerate(columns):
        padded[: len(column), index] = column[:, 0]
    return padded
