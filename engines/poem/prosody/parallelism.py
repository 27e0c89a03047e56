"""对仗: whether the characters that face each other are of kinds that poets set together."""

from functools import cache

from inkwright.engines.poem.prosody.book import simplified
from inkwright.engines.poem.tables import read_table

_WEAK = -10  # For two whole lines.


def likeness(upper: str, lower: str) -> int:
    """The log odds, in tenths, that two such characters face each other by design, not chance."""
    kinds, odds = _table()
    above, below = kinds.get(simplified(upper)), kinds.get(simplified(lower))
    return 0 if above is None or below is None else odds[above][below]


def is_weak(upper: str, lower: str) -> bool:
    return sum(map(likeness, upper, lower)) < _WEAK


@cache
def _table() -> tuple[dict[str, int], list[list[int]]]:
    rows = read_table("prosody/parallels.tsv")
    kinds = {character: kind for kind, (members, _) in enumerate(rows) for character in members}
    return kinds, [list(map(int, odds.split())) for _, odds in rows]
