"""Which tone the old poets gave a character that has two, going by its neighbours."""

from functools import cache

from inkwright.engines.poem.prosody.tones import EITHER, LEVEL, OBLIQUE, is_beat
from inkwright.engines.poem.tables import read_table

# Log odds are whole numbers, in halves of a natural unit. At this many, the odds are 12 to 1.
DECISIVE = 5
# Only the beats of regulated verse show a tone, so the start of a word is judged more cautiously.
_DECISIVE_OFF_THE_BEAT = 8
_FREE = "看望忘听醒过叹凭患漫论教"  # 平仄两读: either tone, in one and the same sense.


def likely_tones(line: str, column: int) -> int:
    """For a character of a simplified line: the tones that it is not plainly without."""
    odds = level_odds(line, column)
    enough = DECISIVE if is_beat(line, column) else _DECISIVE_OFF_THE_BEAT
    if line[column] in _FREE or abs(odds) < enough:
        return EITHER
    return LEVEL if odds > 0 else OBLIQUE


def leans_against(line: str, column: int, tone: int) -> bool:
    """Whether poets more often gave a character the other tone, beside these neighbours."""
    odds = level_odds(line, column)
    return line[column] not in _FREE and (odds < 0 if tone == LEVEL else odds > 0)


def level_odds(line: str, column: int) -> int:
    """The log odds of a level tone: the character's own, shifted by each neighbour."""
    if line[column] not in _rows():
        return 0
    within, at_end, after_these, before_these = _rows()[line[column]]
    odds = _shift(after_these, line[column - 1]) if column else 0
    if column == len(line) - 1:
        return odds + int(at_end)
    return odds + int(within) + _shift(before_these, line[column + 1])


def _shift(groups: str, neighbour: str) -> int:
    """`groups` is like `-3:千万 2:露`."""
    return sum(int(group.partition(":")[0]) for group in groups.split() if neighbour in group)


@cache
def _rows() -> dict[str, list[str]]:
    return {character: columns for character, *columns in read_table("prosody/usage.tsv")}
