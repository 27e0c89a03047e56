"""Build engines/poem/understanding/definitions.tsv: a short English sense for each character.

    python scripts/build_definitions.py Unihan_Readings.txt.bz2 tang.txt.gz song.txt.gz

The senses are the first of Unihan's kDefinition (Debian's unicode-data). The corpus puts the
characters in order, so that an English word leads back to the commonest one that means it.
"""

import argparse
import bz2
import gzip
import re
from collections import Counter
from pathlib import Path

from inkwright.engines.poem.script import standard_form

TABLE = Path(__file__).parents[1] / "engines/poem/understanding/definitions.tsv"
HEADER = "# A character and its sense, the commonest in verse first. From Unihan's kDefinition.\n"
NOT_A_SENSE = re.compile(r"radical|surname|variant|same as|form of|used in|U\+|[^\x00-\x7f]")
MOST_WORDS = 3


def short_sense(definition: str) -> str:
    senses = (sense.strip() for sense in re.split("[;,]", re.sub(r"\(.*?\)", "", definition)))
    usable = [sense for sense in senses if sense and not NOT_A_SENSE.search(sense)]
    bare = [re.sub("^(?:to|an?|the) ", "", " ".join(sense.split())) for sense in usable]
    return next((sense for sense in bare if len(sense.split()) <= MOST_WORDS), "".join(bare[:1]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("unihan", type=Path)
    parser.add_argument("corpus", nargs="+", type=Path)
    arguments = parser.parse_args()

    counts: Counter[str] = Counter()
    for path in arguments.corpus:
        for character, count in Counter(gzip.decompress(path.read_bytes()).decode()).items():
            counts[standard_form(character)] += count
    unihan = bz2.decompress(arguments.unihan.read_bytes()).decode()
    senses = {
        chr(int(code, 16)): short_sense(definition)
        for code, definition in re.findall(r"^U\+(\w+)\tkDefinition\t(.*)", unihan, re.MULTILINE)
    }
    # Big5 adds the characters of today's names, which an acrostic may have.
    wanted = [c for c in senses if senses[c] and (counts[c] >= 3 or c.encode("big5", "ignore"))]
    rows = (f"{c}\t{senses[c]}\n" for c in sorted(wanted, key=lambda c: -counts[c]))
    TABLE.write_text(HEADER + "".join(rows), "utf-8")


if __name__ == "__main__":
    main()
