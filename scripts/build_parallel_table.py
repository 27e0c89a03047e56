"""Rebuild the table of the kinds of character that poets set against each other (对仗).

    python scripts/build_parallel_table.py tang.txt.gz song.txt.gz

Characters that face the same others in the middle couplets of 律诗 are gathered into kinds.
"""

import sys
from collections import Counter

import numpy as np
from old_verse import TABLES, read_poems

from inkwright.engines.poem.prosody.book import simplified

TABLE = TABLES / "parallels.tsv"
HEADER = """\
# Kinds of character; and for each kind in turn, the log odds, in tenths, that one of these faces
# one of those in a middle couplet of a 律诗 rather than by chance.
# Built by scripts/build_parallel_table.py from chinese-poetry (MIT).
"""
CHARACTERS, DIMENSIONS, KINDS, ROUNDS = 3_500, 24, 40, 30


def facing_pairs(paths: list[str]) -> Counter[tuple[str, str]]:
    pairs: Counter[tuple[str, str]] = Counter()
    for lines in read_poems(paths):
        if len(lines) == 8:
            upper, lower = lines[2] + lines[4], lines[3] + lines[5]
            pairs.update(zip(map(simplified, upper), map(simplified, lower), strict=False))
    return pairs


def main() -> None:
    pairs = facing_pairs(sys.argv[1:])
    uses = Counter(character for pair in pairs.elements() for character in pair)
    index = {character: n for n, (character, _) in enumerate(uses.most_common(CHARACTERS))}
    counts = np.zeros((CHARACTERS, CHARACTERS), np.float32)
    for (upper, lower), count in pairs.items():
        if upper in index and lower in index:
            counts[index[upper], index[lower]] = count
    counts += counts.T

    # Facing characters are mostly of opposite tones, which the negative eigenvalues hold. Leaving
    # those out leaves meaning.
    scale = counts.sum(axis=1) ** -0.5
    _, vectors = np.linalg.eigh(np.sqrt(counts * scale * scale[:, None]))
    points = vectors[:, -DIMENSIONS - 1 : -1]
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    centres = points[: 10 * KINDS : 10]
    for _ in range(ROUNDS):
        members = np.eye(KINDS)[(points @ centres.T).argmax(axis=1)]  # (characters, kinds)
        centres = (members / scale[:, None]).T @ points
        centres /= np.linalg.norm(centres, axis=1, keepdims=True)

    together = members.T @ counts @ members + 1
    odds = np.log(together * together.sum() / np.outer(together.sum(0), together.sum(0)))
    with TABLE.open("w", encoding="utf-8") as table:
        table.write(HEADER)
        for kind, row in enumerate(np.rint(10 * odds).astype(int)):
            characters = "".join(c for c, n in index.items() if members[n, kind])
            print(characters, " ".join(map(str, row)), sep="\t", file=table)


if __name__ == "__main__":
    main()
