"""Couplets (对联) as data sets have them: labelled, a half to a row, or a half to a file."""

import re
from collections.abc import Sequence
from itertools import chain

from inkwright.engines.corpus.documents import MIN_DOCUMENTS
from inkwright.engines.corpus.rows import share
from inkwright.engines.corpus.skips import Skips
from inkwright.engines.poem.corpus.commentary import without_commentary
from inkwright.engines.poem.prosody.book import Reading, tones
from inkwright.engines.poem.prosody.books import find_book
from inkwright.engines.poem.prosody.tones import EITHER, LEVEL
from inkwright.engines.poem.verse import NOTE, lengths_of, tidy
from inkwright.han import HAN_RUN
from inkwright.language import say
from inkwright.models.verse.layout import lines_of

_LABELLED = re.compile(
    r"([【\[]?上[联聯][】\]:：]+)\s{0,9}([^\n]{1,300}?)\s{0,9}([【\[]?下[联聯][】\]:：]+)([^\n]+)"
)
_SAMPLE = 200
_OPENING = 20_000  # Characters.
_MOST = 0.8


def are_labelled(text: str) -> bool:
    """Whether it is mostly couplets labelled 上联 and 下联, and not poems with a few among them."""
    opening = text[:_OPENING]
    if not (labelled := "".join(chain.from_iterable(_LABELLED.findall(opening)))):
        return False
    others = without_commentary(_LABELLED.sub("", opening).split("\n"), Skips())
    return len(labelled) > sum(map(len, others))


def without_labels(skips: Skips, text: str) -> str:
    """With a row for each couplet."""

    def row(found: re.Match[str]) -> str:
        skips.add(say("labels"), f"{found[1]} {found[3]}")
        return couplet(found[2], found[4])

    return _LABELLED.sub(row, text) if are_labelled(text) else text


def couplet(upper: str, lower: str) -> str:
    """Any notes follow it, to be counted where those of other poems are."""
    notes = "".join(f"（{note.strip('（()）')}）" for note in NOTE.findall(f"{upper}\n{lower}"))
    first, second = ("，".join(lines_of(tidy(half))) for half in (upper, lower))
    return f"{first}{'；' if '，' in first else '，'}{second}。{notes}"


def final_readings(row: str) -> list[Reading]:
    return find_book().readings(tidy(row)[-2:-1] or " ", traditional=False)


def are_whole(rows: Sequence[str]) -> bool:
    """Whether each row is a couplet: its second half has the shape of its first."""
    shapes = map(lengths_of, rows[:_SAMPLE])
    return share(s[: len(s) // 2] == s[len(s) // 2 :] for s in shapes) > _MOST


def are_matched(uppers: Sequence[str], lowers: Sequence[str]) -> bool:
    pairs = zip(uppers[:_SAMPLE], lowers, strict=False)
    return share(lengths_of(upper) == lengths_of(lower) for upper, lower in pairs) > _MOST


def are_partners(uppers: Sequence[str], lowers: Sequence[str]) -> bool:
    """Whether they match row for row in shape, and only the lower ones end on a level tone."""
    return are_matched(uppers, lowers) and level_share(lowers) > level_share(uppers) + 0.6


def are_halves(rows: Sequence[str]) -> bool:
    """Upper halves all end on an oblique tone, and lower ones on a level tone."""
    return not 1 - _MOST < level_share(rows) < _MOST


def are_bare(rows: Sequence[str]) -> bool:
    """Whether they could be halves: there is no gap, no full stop, and no whole couplet."""
    sample = rows[:_SAMPLE]
    if not all(map(HAN_RUN.search, sample)):
        return False
    are_short = share(0 < len(lengths_of(row)) < 4 and row[-1] != "。" for row in sample) > 0.7
    return len(rows) >= MIN_DOCUMENTS and are_short and not are_whole(sample)


def level_share(rows: Sequence[str]) -> float:
    """Among those whose last character has only one tone."""
    ends = (tones(final_readings(row)) for row in rows[:_SAMPLE])
    return share(tone == LEVEL for tone in ends if tone != EITHER)
