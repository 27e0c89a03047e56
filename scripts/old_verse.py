"""Reading a corpus of `title:poem` rows, and the tones that its regulated poems show."""

import gzip
from collections.abc import Iterator, Sequence
from pathlib import Path

from inkwright.engines.poem.prosody.tones import EITHER, LEVEL, OBLIQUE, opposite
from inkwright.engines.poem.script import standard_form
from inkwright.han import HAN_RUN

TABLES = Path(__file__).parent.parent / "engines/poem/prosody"

Poem = list[str]


def rows_of(path: str) -> list[str]:
    return gzip.decompress(Path(path).read_bytes()).decode().splitlines()


def read_poems(paths: Sequence[str]) -> list[Poem]:
    texts = [row.rpartition(":")[2] for path in paths for row in rows_of(path)]
    standard = {ord(character): standard_form(character) for character in set("".join(texts))}
    return [HAN_RUN.findall(text.translate(standard)) for text in texts]


def fixed_places(lines: int, length: int, tone: int) -> list[tuple[int, int, int]]:
    """The line, column and tone of each place that no licence can change."""
    places = [
        (line, column, opposite(tone) if ((line + 1) // 2 + column // 2) % 2 else tone)
        for line in range(lines)
        for column in range(1, length if line % 2 else length - 2, 2)
    ]
    return places + [(line, length - 1, LEVEL if line % 2 else OBLIQUE) for line in range(1, lines)]


def shown_tones(poems: list[Poem], listed: dict[str, int]) -> Iterator[tuple[str, int, int]]:
    """A line, a column and its tone, wherever the rest of the poem shows it to be regulated.

    `listed` has the tones that the rhyme book gives each character.
    """
    shapes = {
        (lines, length): [fixed_places(lines, length, tone) for tone in (LEVEL, OBLIQUE)]
        for lines in (4, *range(8, 33, 2))
        for length in (5, 7)
    }
    for poem in (poem for poem in poems if len(set(map(len, poem))) == 1):
        for places in shapes.get((len(poem), len(poem[0])), []):
            misfits = [p for p in places if not (listed.get(poem[p[0]][p[1]]) or EITHER) & p[2]]
            # Each character is judged by the others, so that its listed tone does not vouch for it.
            for line, column, tone in () if len(misfits) > 1 else misfits or places:
                yield poem[line], column, tone
