"""What the network is told before each prediction, in training and in writing alike."""

from typing import NamedTuple

import numpy as np

from inkwright.models.arrays import Ids, Mask
from inkwright.models.verse.layout import FACT_SIZES, Layout
from inkwright.models.verse.vocabulary import START

BLANK = START  # Stands wherever there is no character to show.
NEIGHBOURS, BAGS, BAG_SIZE = 5, 3, 16

_FARTHEST = 8
_FACT_SIZES = (*FACT_SIZES, _FARTHEST + 1, 2)
_FACT_OFFSETS = np.cumsum([0, *_FACT_SIZES[:-1]], dtype=np.int32)
FACTS = sum(_FACT_SIZES)


class Theme(NamedTuple):
    tokens: Ids = np.zeros(0, np.int32)
    is_subject: bool = False  # Whether it has a short title, which is what the poem is about.


class Cues(NamedTuple):
    previous: Ids  # (time, batch)
    # (time, batch, NEIGHBOURS): above, above and one on, two lines above; then, if they are
    # given, the character below and the nearest one ahead in this line.
    neighbours: Ids
    facts: Ids  # (time, batch, facts), each a row of one table
    shape_place: Ids  # (time, batch)
    # The theme; the part of it that is still unwritten; the given characters that lie ahead.
    in_bag: Mask  # (time, batch, BAGS, BAG_SIZE)
    bags: Ids  # (batch, BAGS, BAG_SIZE)


def cues_for(
    layout: Layout, pages: Ids, given: Mask, theme: Theme, steps: slice = slice(None)
) -> Cues:
    """For (batch, cells) pages. A step sees only the cells written before it, and those `given`."""
    batch, cells = pages.shape
    poem, time = np.arange(batch)[:, None], np.arange(cells)
    now, blank = time[steps], np.full((batch, 1), BLANK, pages.dtype)
    # One blank past the end of each of these answers for index -1, and for "no such step".
    written = np.hstack([pages[:, layout.positions], blank])
    shown = np.hstack([pages, blank])
    promised = np.hstack([np.where(given, pages, BLANK), blank])

    given_at = np.where(given[:, layout.positions], time, cells)
    later = np.hstack([given_at[:, 1:], np.full((batch, 1), cells)])
    ahead = np.minimum.accumulate(later[:, ::-1], axis=1)[:, ::-1][:, steps]
    is_in_line = np.append(layout.lines, -1)[ahead] == layout.lines[steps]
    neighbours = np.empty((batch, len(now), NEIGHBOURS), np.int32)
    neighbours[..., :3] = shown[:, layout.neighbours[steps, :3]]
    neighbours[..., 3] = promised[:, layout.neighbours[steps, 3]]
    neighbours[..., 4] = np.where(is_in_line, written[poem, ahead], BLANK)

    facts = np.empty((batch, len(now), len(_FACT_SIZES)), np.int32)
    facts[..., :-2] = layout.facts[steps]
    facts[..., -2] = is_in_line * np.minimum(ahead - now, _FARTHEST)
    facts[..., -1] = theme.is_subject

    words, soonest = theme.tokens[:BAG_SIZE], np.sort(given_at, axis=1)[:, :BAG_SIZE]
    bags = np.full((batch, BAGS, BAG_SIZE), BLANK, np.int32)
    last_step = np.full(bags.shape, -1)
    bags[:, :2, : len(words)] = words
    last_step[:, 0, : len(words)] = cells
    is_written = written[:, :cells, None] == words
    last_step[:, 1, : len(words)] = np.where(is_written, time[:, None], cells).min(axis=1)
    bags[:, 2, : soonest.shape[1]] = written[poem, soonest]
    last_step[:, 2, : soonest.shape[1]] = np.where(soonest < cells, soonest - 1, -1)
    return Cues(
        written[:, now - 1].T,
        neighbours.swapaxes(0, 1),
        facts.swapaxes(0, 1) + _FACT_OFFSETS,
        layout.shape_places[steps, None].repeat(batch, axis=1),
        now[:, None, None, None] <= last_step,
        bags,
    )
