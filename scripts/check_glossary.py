"""List the glossary's imagery that the corpus hardly has, and fail if there is any.

python scripts/check_glossary.py tang.txt.gz song.txt.gz other-shapes.txt.gz
"""

import argparse
import sys
from pathlib import Path

from inkwright.engines.corpus.files import read_sources
from inkwright.engines.poem.corpus import read_poems
from inkwright.engines.poem.understanding.glossary import entries

LEAST = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path)
    corpus = "".join(read_poems(read_sources(parser.parse_args().corpus)).documents)

    imagery = {word for entry in entries() for word in entry.imagery}
    rare = {word: count for word in sorted(imagery) if (count := corpus.count(word)) < LEAST}
    print(f"{len(entries()):,} subjects, with {len(imagery):,} words of imagery")
    print(f"{sum(len(entry.chinese) for entry in entries()):,} Chinese headwords")
    print(f"{sum(len(entry.english) for entry in entries()):,} English headwords and emoji")
    if rare:
        sys.exit(f"In the corpus under {LEAST} times: {rare}")


if __name__ == "__main__":
    main()
