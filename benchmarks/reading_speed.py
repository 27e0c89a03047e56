"""How the processor time of reading a corpus grows with its size, in each format.

python benchmarks/reading_speed.py
"""

import sys
import tempfile
import textwrap
import time
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/support"))

import saving
from corpora import robot_paragraphs

from inkwright.engines.corpus.files import read_sources
from inkwright.engines.prose.corpus import read_paragraphs

SIZES = (50, 1_000, 10_000)  # Paragraphs. The first only brings in the libraries.


def saved(count: int) -> Iterator[tuple[str, bytes]]:
    paragraphs = robot_paragraphs(count)
    rows = [row for paragraph in paragraphs for row in (*textwrap.wrap(paragraph, 70), "")]
    yield from ((name, save(rows)) for name, save in saving.TEXTS.items())
    table = [["id", "text"], *map(list, enumerate(paragraphs))]
    yield from ((name, save(table)) for name, save in saving.TABLES.items())
    yield "a.srt", saving.srt(paragraphs)


def main() -> None:
    seconds: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for count in SIZES:
            for name, data in saved(count):
                (path := Path(folder, name)).write_bytes(data)
                started = time.process_time()
                found = len(read_paragraphs(read_sources([path])).documents)
                seconds.setdefault(name, []).append(time.process_time() - started)
                if found != count:
                    print(f"{name} gave {found:,} paragraphs of {count:,}.")
    for name, (_, small, large) in seconds.items():
        print(f"{name:14} {small:6.2f} s {large:6.2f} s {large / small:5.1f} times")


if __name__ == "__main__":
    main()
