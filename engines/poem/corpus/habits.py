"""What a sample of a file shows of how it sets out its verse."""

from collections.abc import Sequence
from itertools import groupby
from statistics import median_low

from inkwright.engines.corpus.rows import blocks_of, share
from inkwright.engines.corpus.wrapping import wrapping_of
from inkwright.engines.poem.corpus.titles import STOP, split_title
from inkwright.engines.poem.verse import lengths_of, unadorned

MOST_HEADINGS = 3
LONGEST_ROW = 10_000


class Habits:
    def __init__(self, rows: Sequence[str]) -> None:
        parted = [split_title(row[:LONGEST_ROW]) for row in rows if type(row) is str and row]
        stopped = [(head, verse) for head, verse in parted if STOP.search(verse)]
        size = sum(len(verse) for _, verse in parted)
        self.is_punctuated = 2 * sum(len(verse) for _, verse in stopped) > size

        verses = stopped if self.is_punctuated else parted
        self.has_titles_in_rows = share(head for head, _ in verses) > 0.5
        self.ends_rows_in_stops = share(ends_in_a_stop(verse) for _, verse in verses) > 0.45
        self.may_wrap = self.ends_rows_in_stops or wrapping_of(rows).evidence > 0.8

        in_long_rows = sum(len(verse) for _, verse in parted if len(lengths_of(verse)) > 2)
        self.has_spaces_for_stops = not self.is_punctuated and 2 * in_long_rows > size

        blocks = [(block, even_places(block)) for block in blocks_of(rows)]
        in_runs = sum(len(block[place]) for block, places in blocks for place in places)
        self.has_even_lines = in_runs > 0.6 * size
        starts = [min(places) for _, places in blocks if places]
        self.usual_headings = min(median_low(starts or [0]), MOST_HEADINGS)

        # Without any of these, a title looks just like a line.
        self.can_tell_titles = (
            self.is_punctuated or self.has_spaces_for_stops or self.has_even_lines
        )


def ends_in_a_stop(row: str) -> bool:
    return bool(STOP.match(unadorned(row)[-1:]))


def even_places(block: list[str]) -> set[int]:
    """Of the rows in runs of four lines or more of one length. An odd line above is a title."""
    places: set[int] = set()
    shapes = enumerate(lengths_of(row[:LONGEST_ROW]) for row in block)
    for (lengths, has_several), run in groupby(shapes, lambda s: (set(s[1]), len(s[1]) > 1)):
        rows = list(run)
        lines = sum(len(shape) for _, shape in rows)
        if len(lengths) == 1 and min(lengths) >= 4 and lines >= 4:
            is_odd = lines % 2 == 1 and not has_several
            places.update(place for place, _ in rows[is_odd:])
    return places
