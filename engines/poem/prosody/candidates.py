"""The templates that pasted verse is near enough to in shape to be worth judging it by."""

from collections import defaultdict
from functools import cache
from itertools import accumulate, pairwise

from inkwright.engines.poem.prosody.alignment import MOST_MISCOUNTED
from inkwright.engines.poem.prosody.couplets import LONGEST_CLAUSE, MOST_CLAUSES, couplet
from inkwright.engines.poem.prosody.forms import Form
from inkwright.engines.poem.prosody.pasted import Body
from inkwright.engines.poem.prosody.regulated import LENGTHS, is_regulated_shape, regulated
from inkwright.engines.poem.prosody.template import Template
from inkwright.engines.poem.prosody.tunes import Tune, tunes

_SHORTEST_MISCOUNTED = 36  # Any short verse is within a character of some tune.


def as_named(body: Body, form: Form) -> list[Template]:
    if tune := form.tune:
        size = len(body.characters)
        near = [n for n, own in enumerate(tune.lengths) if abs(sum(own) - size) <= MOST_MISCOUNTED]
        return [tune.variant(index, form.alias) for index in near]
    if (usual := form.template()).genre == "couplet":
        return _couplets(body, is_named=True)
    # 绝句, 律诗 and 排律 leave the length of the lines open.
    ending = usual.name if form.name[0] in LENGTHS.values() else usual.name[-1]
    return [template for template in _regulated(body) if template.name.endswith(ending)]


def plain_forms(body: Body) -> list[Template]:
    return _regulated(body) + _couplets(body, is_named=False)


def any_tunes(body: Body) -> list[Template]:
    """The most used first."""
    size, marked, found = len(body.characters), body.offsets(None), []
    for extra in (0, 1, -1) if marked and size >= _SHORTEST_MISCOUNTED else (0,):
        for tune, index in _variants_by_size().get(size - extra, []):
            *ends, _ = accumulate(tune.lengths[index])
            unmarked = sum(end not in marked and end + extra not in marked for end in ends)
            if not marked or unmarked <= (0 if extra else len(ends) / 4):
                found.append(tune.variant(index))
    return found


def _regulated(body: Body) -> list[Template]:
    shapes = ((2 * round(len(body.characters) / length / 2), length) for length in LENGTHS)
    return [regulated(*shape) for shape in shapes if is_regulated_shape(*shape)]


def _couplets(body: Body, is_named: bool) -> list[Template]:
    """Its halves part at the firmest break near its middle. Either may have the right count."""
    size, marked = len(body.characters), body.offsets() or body.offsets(None)
    partings = body.offsets("；") or body.offsets("\n") or body.offsets("。")
    if is_named:
        partings = partings or marked or {size // 2}
    elif len(marked) == 1 and size >= 8:
        partings = marked
    elif len(partings) != 1:
        return []
    middle = min(partings, key=lambda offset: abs(2 * offset - size))
    pauses = sorted({0, middle, size, *body.offsets(), *body.offsets("、")})
    if is_named and size // 2 > LONGEST_CLAUSE:
        pauses = sorted({*pauses, *body.offsets(None)})
    clauses = [end - start for start, end in pairwise(pauses)]
    halves = clauses[: pauses.index(middle)], clauses[pauses.index(middle) :]
    # Two sentences are a stanza, unless they match; and so are four even lines that do.
    is_even = len(clauses) > 2 and len(set(clauses)) == 1
    is_two_sentences = len(clauses) > 2 and middle in body.offsets("。？！")
    is_stanza = (
        (is_even or halves[0] != halves[1])
        if is_two_sentences
        else is_even and clauses[0] in LENGTHS
    )
    if is_stanza and not is_named:
        return []
    return [
        couplet(half)
        for half in dict.fromkeys(map(tuple, halves))
        if half and max(half) <= LONGEST_CLAUSE and len(half) <= MOST_CLAUSES
    ]


@cache
def _variants_by_size() -> dict[int, list[tuple[Tune, int]]]:
    variants = defaultdict(list)
    for tune in tunes():
        for index, lengths in enumerate(tune.lengths):
            variants[sum(lengths)].append((tune, index))
    return dict(variants)
