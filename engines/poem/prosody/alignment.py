"""Cutting pasted verse into a template's lines, though its punctuation or its count may differ."""

from itertools import accumulate, pairwise
from typing import NamedTuple

from inkwright.engines.poem.prosody.pasted import Body
from inkwright.engines.poem.prosody.template import Template

MOST_MISCOUNTED = 3  # Characters, in a whole poem.
_MISPUNCTUATION_COSTS = 0.01, 3  # Where a miscounted character costs 1.


class Alignment(NamedTuple):
    lines: tuple[str, ...]
    miscounted: int  # Characters that are missing or extra.
    unmarked: int  # Lines that end where nothing was typed.
    strays: int  # Commas and the like in the middle of a line.


def alignments(body: Body, template: Template) -> list[Alignment]:
    """The cut that trusts the count of characters, and the one that trusts the punctuation."""
    characters, marked, firm = body.characters, body.offsets(None), body.offsets()
    if abs(len(characters) - sum(template.lengths)) > MOST_MISCOUNTED:
        return []
    if not marked:  # With nothing to go by, a missing character could be anywhere.
        is_exact = len(characters) == sum(template.lengths)
        return [Alignment(tuple(template.cut(characters)), 0, 0, 0)] if is_exact else []
    marked |= {len(characters)}

    def misfit(number: int, start: int, end: int) -> tuple[int, int, int]:
        line = template.lines[number]
        stops = {at for stop in line.stops for at in (start + stop, end - line.length + stop)}
        strays = sum(at in firm and at not in stops for at in range(start + 1, end))
        return abs(end - start - line.length), end not in marked, strays

    def measured(ends: list[int]) -> Alignment:
        spans = list(pairwise([0, *ends]))
        misfits = (misfit(number, *span) for number, span in enumerate(spans))
        lines = tuple(characters[start:end] for start, end in spans)
        return Alignment(lines, *map(sum, zip(*misfits, strict=True)))

    exact = measured(list(accumulate(template.lengths)))
    if sum(template.lengths) == len(characters) and not exact.unmarked:
        return [exact]

    def cheapest(mispunctuation_cost: float) -> Alignment | None:
        ways: dict[int, tuple[float, list[int]]] = {0: (0, [])}  # By where the last line ended.
        for number, due in enumerate(accumulate(template.lengths)):
            before, ways = ways, {}
            for end in range(due - MOST_MISCOUNTED, due + MOST_MISCOUNTED + 1):
                for start, (cost, ends) in before.items():
                    if start < end <= len(characters):
                        miscounted, unmarked, strays = misfit(number, start, end)
                        cost += miscounted + mispunctuation_cost * (unmarked + strays)
                        if end not in ways or cost < ways[end][0]:
                            ways[end] = cost, [*ends, end]
        return measured(ways[len(characters)][1]) if len(characters) in ways else None

    found = dict.fromkeys(map(cheapest, _MISPUNCTUATION_COSTS))
    return [cut for cut in found if cut and cut.miscounted <= MOST_MISCOUNTED]
