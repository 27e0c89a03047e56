"""Finding the group that a poem rhymes in, and the lines that leave it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from inkwright.engines.poem.prosody.book import Group
from inkwright.engines.poem.prosody.template import Rhyme
from inkwright.engines.poem.prosody.tone_faults import Scansion
from inkwright.engines.poem.prosody.verdict import Fault, Mend
from inkwright.engines.poem.script import to_script
from inkwright.language import say

# A rhyme has one vote. These settle ties: a first line's, a usual reading's, and coming first.
_BORROWER_VOTE, _USUAL_VOTE = 0.5, 0.001


def rhyme_groups(poem: Scansion, rhymes: Sequence[Rhyme | None]) -> dict[int, Group]:
    """For each of a scheme's rhymes, the group that most of its lines end in."""
    votes: dict[int, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    groups: dict[tuple[int, str], Group] = {}
    for line, rhyme in enumerate(rhymes):
        if rhyme is None:
            continue
        own = [r for r in poem.readings[line][-1] if r.group.name and r.group.tone == rhyme.tone]
        for family in dict.fromkeys(reading.group.family for reading in own):
            readings = [reading for reading in own if reading.group.family == family]
            is_usual = any(reading.usage == "usual" for reading in readings)
            vote = _BORROWER_VOTE if rhyme.may_borrow else 1
            votes[rhyme.number][family] += vote + _USUAL_VOTE * is_usual
            groups.setdefault((rhyme.number, family), readings[0].group)
    return {
        number: groups[number, max(tally, key=tally.__getitem__)] for number, tally in votes.items()
    }


def rhyme_faults(
    poem: Scansion, rhymes: Sequence[Rhyme | None], groups: dict[int, Group], may_repeat: bool
) -> Iterator[tuple[Fault, Mend]]:
    book, used = poem.book, dict[str, int]()
    for line, rhyme in enumerate(rhymes):
        if rhyme is None or rhyme.number not in groups:
            continue
        character, column = poem.lines[line][-1], len(poem.lines[line]) - 1
        own = book.rhyme_mask(poem.readings[line][-1], rhyme.tone)
        family = book.bit(groups[rhyme.number])
        mend = Mend(line, column, rhyme.tone, family)
        if own and character in used and not may_repeat:
            why = say(
                "{character} is already the rhyme of line {other}",
                character=character,
                other=used[character] + 1,
            )
            yield Fault(line + 1, column + 1, "重韻", why), mend
        elif own and not own & (book.borrowable(family) if rhyme.may_borrow else family):
            group = next(r.group for r in poem.readings[line][-1] if book.bit(r.group) & own)
            why = say(
                "{character} is in {group}, outside the rhyme, {rhyme}",
                character=character,
                group=to_script(group.name, poem.script),
                rhyme=to_script(groups[rhyme.number].name, poem.script),
            )
            rare = [
                r for r in poem.unlikely(line, column) if book.rhyme_mask([r], rhyme.tone) & family
            ]
            why += poem.excuse({(line, column): rare})
            yield Fault(line + 1, column + 1, "出韻", why), mend
        used.setdefault(character, line)
