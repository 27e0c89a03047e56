"""Rebuild the table of which tone a character has beside which others, after pingshui.tsv.

python scripts/build_usage_table.py tang.txt.gz song.txt.gz other-shapes.txt.gz
"""

import math
import sys
from collections import defaultdict

from old_verse import TABLES, read_poems, shown_tones

from inkwright.engines.poem.prosody.book import tones
from inkwright.engines.poem.prosody.books import find_book
from inkwright.engines.poem.prosody.tones import EITHER, LEVEL
from inkwright.engines.poem.prosody.usage import DECISIVE
from inkwright.engines.poem.script import to_script

HEADER = """\
# A simplified character with two tones; the log odds, doubled, that it is level within a line and
# at the end of one; and what is added to them by the character before it, and by the one after.
# Built by scripts/build_usage_table.py from chinese-poetry (MIT).
"""
PRIOR_WEIGHT = 2  # How many uses of a word it takes to match what its character does elsewhere.
ANYWHERE, BEFORE, AFTER = range(3)

# By whether a character ends its line, a side, and its neighbour there: [uses, level uses].
Tallies = dict[tuple[bool, int, str], list[int]]


def log_odds(share: float) -> float:
    return 2 * math.log(share / (1 - share))


def write_usage(has: dict[str, int], places: list[tuple[str, int, int]]) -> None:
    plain = {ord(character): to_script(character, "simplified") for character in has}
    merged: dict[str, int] = defaultdict(int)
    for character, own in has.items():
        merged[plain[ord(character)]] |= own
    uses: dict[str, Tallies] = defaultdict(lambda: defaultdict(lambda: [0, 0]))
    for line, column, tone in places:
        if merged.get(character := line[column].translate(plain)) == EITHER:
            is_last = column == len(line) - 1
            sides = {ANYWHERE: "", BEFORE: line[column - 1].translate(plain)}
            if not is_last:
                sides[AFTER] = line[column + 1].translate(plain)
            for side, neighbour in sides.items():
                tally = uses[character][is_last, side, neighbour]
                tally[0] += 1
                tally[1] += tone == LEVEL

    with (TABLES / "usage.tsv").open("w", encoding="utf-8") as table:
        table.write(HEADER)
        for character, tallies in sorted(uses.items()):
            totals = [tallies[is_last, ANYWHERE, ""] for is_last in (False, True)]
            overall = (totals[0][1] + totals[1][1] + 0.5) / (totals[0][0] + totals[1][0] + 1)
            priors = [(level + overall) / (count + 1) for count, level in totals]
            shifts = [neighbour_shifts(tallies, priors, side) for side in (BEFORE, AFTER)]
            print(character, *(round(log_odds(p)) for p in priors), *shifts, sep="\t", file=table)


def neighbour_shifts(tallies: Tallies, priors: list[float], side: int) -> str:
    groups = defaultdict(list)
    for neighbour in sorted({key[2] for key in tallies if key[1] == side}):
        counts, levels = zip(
            *(tallies.get((is_last, side, neighbour), (0, 0)) for is_last in (False, True)),
            strict=True,
        )
        expected = (counts[0] * priors[0] + counts[1] * priors[1]) / sum(counts)
        seen = (sum(levels) + PRIOR_WEIGHT * expected) / (sum(counts) + PRIOR_WEIGHT)
        shift = round(log_odds(seen) - log_odds(expected))
        only_confirms = all(
            log_odds(prior) * math.copysign(1, shift) > DECISIVE + 2 for prior in priors
        )
        # One use against the rule is as likely a poet's slip, or a copyist's.
        uses = sum(levels) if shift > 0 else sum(counts) - sum(levels)
        if abs(shift) >= 2 and uses >= 2 and not only_confirms:
            groups[shift].append(neighbour)
    return " ".join(f"{shift}:{''.join(some)}" for shift, some in sorted(groups.items()))


def main() -> None:
    poems, book = read_poems(sys.argv[1:]), find_book()
    characters = {character for poem in poems for line in poem for character in line}
    characters |= set(map(chr, range(0x4E00, 0xA000)))  # 出 also stands for 齣, which no poem has.
    readings = {character: found for character in characters if (found := book.readings(character))}
    listed = {c: tones(r for r in found if r.source == "book") for c, found in readings.items()}
    write_usage({c: tones(found) for c, found in readings.items()}, [*shown_tones(poems, listed)])


if __name__ == "__main__":
    main()
