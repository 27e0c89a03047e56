"""The template of a couplet (对联): two halves with the same pauses and opposed tones."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, product

from inkwright.engines.poem.prosody.regulated import LENGTHS, couplet_patterns
from inkwright.engines.poem.prosody.template import Line, Passage, Pattern, Scheme, Template
from inkwright.engines.poem.prosody.tones import EITHER, LEVEL, OBLIQUE, opposite
from inkwright.models.errors import InkwrightError

LONGEST_CLAUSE, MOST_CLAUSES = 16, 24


def couplet(clauses: Sequence[int]) -> Template:
    """For halves whose clauses have these lengths. Its lines are the upper's, then the lower's."""
    if max(clauses) > LONGEST_CLAUSE or len(clauses) > MOST_CLAUSES:
        raise InkwrightError(
            "Half a couplet may have {clauses} clauses of up to {length} characters: mark its"
            " pauses with commas.",
            clauses=MOST_CLAUSES,
            length=LONGEST_CLAUSE,
        )
    count = len(clauses)
    pairs = tuple((clause, clause + count) for clause in range(count))
    passages = tuple(
        Passage.of(pair, _patterns(length, pair == pairs[-1], count > 1 or length > 7))
        for pair, length in zip(pairs, clauses, strict=True)
    )
    marks = "，" * (count - 1) + "；" + "，" * (count - 1) + "。"
    return Template(
        name="对联",
        traditional_name="對聯",
        genre="couplet",
        lines=tuple(map(Line, [*clauses, *clauses], marks)),
        schemes=(Scheme("", passages, (None,) * len(marks)),),
        stanzas=(0, count),
        parallels=pairs,
    )


@lru_cache(64)
def _patterns(length: int, is_last: bool, may_lead: bool) -> list[Pattern]:
    """The upper half ends on an oblique tone, and its earlier clauses mostly on a level one."""
    patterns: list[Pattern] = []
    for ending in (OBLIQUE,) if is_last else (LEVEL, OBLIQUE):
        is_usual = is_last or ending == LEVEL
        for tones, is_plain in _of_verse(length, ending):
            patterns.append(Pattern(tones, is_plain and is_usual))
        for tones, alternates in _opposed(length, ending, first_beat=1):
            patterns.append(Pattern(tones, alternates and is_usual and length not in LENGTHS))
        if may_lead and length > 3:  # A leading character (领字) puts the beats one later.
            patterns += [Pattern(tones, False) for tones, _ in _opposed(length, ending, 2)]
    return patterns


def _of_verse(length: int, ending: int) -> Iterator[tuple[list[int], bool]]:
    """Clauses of five or seven go as a couplet of regulated verse does, either way up."""
    for level_start in (False, True) if length in LENGTHS else ():
        for tones, is_plain, _ in couplet_patterns(length, level_start, False):
            upper, lower = tones[:length], tones[length:]
            is_opposed = all(upper[beat] != lower[beat] for beat in range(1, length, 2))
            both = [*upper, *lower] if ending == OBLIQUE else [*lower, *upper]
            yield both, is_plain and is_opposed


def _opposed(length: int, ending: int, first_beat: int) -> Iterator[tuple[list[int], bool]]:
    """Every way to oppose two clauses on their beats, and whether the beats also alternate."""
    beats = [*range(first_beat, length - 1, 2), length - 1]
    for earlier in product((LEVEL, OBLIQUE), repeat=len(beats) - 1):
        upper, lower = [EITHER] * length, [EITHER] * length
        for beat, tone in zip(beats, (*earlier, ending), strict=True):
            upper[beat], lower[beat] = tone, opposite(tone)
        if first_beat == 1 and length > 3 and lower[-3:] == [EITHER, LEVEL, LEVEL]:  # 三平尾
            lower[-3] = OBLIQUE
        yield upper + lower, all(one != other for one, other in pairwise(upper[1::2]))
