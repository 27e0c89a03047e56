"""Detecting how a file's poems stand in its sections, and parting them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median

from inkwright.engines.corpus.documents import MIN_DOCUMENTS
from inkwright.engines.corpus.layouts import Fit, Layout
from inkwright.engines.corpus.rows import share
from inkwright.engines.poem.corpus import couplets
from inkwright.engines.poem.corpus.sections import Section
from inkwright.engines.poem.corpus.titles import cells_of, is_tune
from inkwright.engines.poem.prosody.books import find_book
from inkwright.engines.poem.verse import is_regular, lengths_of

LAYOUTS: list[Layout] = ["lines", "blocks", "titled", "stanzas", "couplets"]

_TITLE_LIKE = re.compile(
    r".{1,2}|.*(?:其[一二三四五六七八九十]+|[二三四五六七八九十]首|[歌行吟曲引词詞诗詩])"
)
_OF_COUPLETS = re.compile("[联聯]|[对對]子")
_MOST_STANZAS = 16
_MOST_ROWS = 400  # In one poem, at a couplet a row.
_BLOCKS_A_TITLE = 4  # With fewer titles than this suggests, they head chapters and not poems.
_LONGEST_STANZA = 40
_SAMPLE = 300


def detect(sample: Sequence[Section], may_hide_titles: bool, is_whole_corpus: bool) -> Fit:
    """Unpunctuated and uneven verse `may_hide_titles`, since they look just like its lines."""
    sections = [section for section in sample if section.blocks]
    blocks = [block for section in sections for block in section.blocks]
    titled = sum(bool(section.headings or section.key) for section in sections)
    bounded = max(titled, sum(section.is_record for section in sections))
    has_stanzas = _BLOCKS_A_TITLE * bounded >= len(blocks) > len(sections)
    whole: Layout = "stanzas" if has_stanzas else "blocks"
    groups = [section.rows for section in sections] if whole == "stanzas" else blocks
    sizes = [len(group) for group in groups for _ in group[:_SAMPLE]]
    if not sizes or max(sizes) == 1:
        return Fit("lines")
    size = median(sizes)
    rows = [row for group in groups for row in group[:_SAMPLE]]
    shapes = [lengths_of(row[:1000]) for row in rows[:: len(rows) // _SAMPLE + 1]]
    is_too_few = is_whole_corpus and len(groups) < MIN_DOCUMENTS
    may_be_titled = may_hide_titles and len(blocks) > max(1, 2 * titled)
    if may_be_titled and (fit := _titles_in(blocks)):
        return fit
    if median(map(len, shapes)) >= 4:
        if size > _MOST_STANZAS or (size > 2 and is_too_few and not titled):
            is_one_long_poem = titled and not is_whole_corpus and size < _MOST_ROWS / 4
            return Fit(whole if is_one_long_poem else "lines")
        return _poems_or_stanzas(groups, shapes, size, whole)
    is_labelled = any(_OF_COUPLETS.search("".join(section.headings)) for section in sections[:3])
    are_many = size >= MIN_DOCUMENTS and is_too_few and (is_labelled or not titled)
    longest = max(groups, key=len)
    are_pairs = couplets.are_whole(longest) or couplets.are_matched(longest[::2], longest[1::2])
    return Fit("couplets" if are_pairs and (are_many or size > _MOST_ROWS) else whole)


def _poems_or_stanzas(
    groups: list[list[str]], shapes: list[list[int]], size: float, whole: Layout
) -> Fit:
    """A row of four lines or more may be a poem of its own, or a part of one."""
    regular = list(filter(is_regular, shapes))
    if 2 * len(regular) <= len(shapes):
        is_long = median(map(sum, shapes)) > _LONGEST_STANZA
        return Fit("lines" if is_long and size > 3 else whole)
    if share(len(shape) == 8 for shape in regular) > 0.3:
        return Fit("lines")
    if size <= 2:
        return Fit(whole)
    neighbours = [pair for group in groups for pair in pairwise(group)][:_SAMPLE]
    rhyming = share(_rhyme(first) & _rhyme(second) for first, second in neighbours)
    return Fit(whole) if rhyming > 0.55 else Fit("lines", whole if rhyming > 0.4 else None)


def _rhyme(row: str) -> int:
    return find_book().rhyme_mask(couplets.final_readings(row))


def _titles_in(blocks: list[list[str]]) -> Fit | None:
    """Whether each block starts with a title. None if they surely do not."""
    blocks = [block for block in blocks[:_SAMPLE] if len(block) > 1]
    firsts = [block[0] for block in blocks]
    like_titles = share(
        is_tune(first)
        or _TITLE_LIKE.fullmatch(first)
        or firsts.count(first) > 1
        or 2 * len(first) < median(map(len, rest))
        for first, *rest in blocks
    )
    like_lines = share(len(a) == len(b) or len(lengths_of(a)) > 2 for a, b, *_ in blocks)
    if like_titles > 0.5:
        return Fit("titled")
    return None if like_lines > 0.5 or not blocks else Fit("blocks", "titled")


def with_rows_rejoined(sections: Iterable[Section]) -> Iterator[Section]:
    """A table may have a record for each line or couplet, under the same title."""
    for (key, _), run in groupby(sections, lambda section: (section.key, section.headings)):
        if not key:
            yield from run
            continue
        for is_part, parts in groupby(run, _is_part):
            if is_part:
                first, *others = parts
                first.blocks[0] += [other.blocks[0][0] for other in others]
                yield first
            else:
                yield from parts


def _is_part(section: Section) -> bool:
    rows = section.rows
    return len(rows) == 1 and len(rows[0]) < _LONGEST_STANZA and len(lengths_of(rows[0])) <= 2


def poems_in(section: Section, layout: Layout) -> Iterator[tuple[list[str], str]]:
    """Each poem's own headings, if it has any but the section's, and its rows as one text."""
    blocks = section.blocks
    if layout == "couplets" and not couplets.are_whole(rows := section.rows):
        halves = zip(rows[::2], rows[1::2], strict=False)
        yield from (([], couplets.couplet(upper, lower)) for upper, lower in halves)
        yield from (([], row) for row in rows[len(rows) // 2 * 2 :])
    elif layout in ("lines", "couplets"):
        yield from (([], row) for block in blocks for row in block)
    elif layout == "titled":
        has_authors = share(len(block) > 2 and len(block[1]) <= 3 for block in blocks) > 0.85
        if section.headings and blocks:  # The first block's title has been found already.
            yield [], "\n".join(blocks[0])
        for block in blocks[bool(section.headings) :]:
            start = 2 if has_authors and len(block) > 2 and len(block[1]) <= 4 else 1
            start = min(start, len(block) - 1)
            yield [c for row in block[:start] for c in cells_of(row)], "\n".join(block[start:])
    elif layout == "blocks" or _is_set(section):
        yield from (([], "\n".join(block)) for block in blocks)
    else:
        yield [], "\n".join(section.rows)


def _is_set(section: Section) -> bool:
    """组诗: under one title, blocks of a regular shape are poems of their own, except in a 词."""
    shapes = (lengths_of("\n".join(block)) for block in section.blocks)
    are_regular = len(section.blocks) > 1 and all(map(is_regular, shapes))
    if not are_regular or any(map(is_tune, section.headings)):
        return False
    first, second, *others = ("".join(block) for block in section.blocks)
    is_one_lushi = not others and len(lengths_of(first + second)) == 8
    return not (is_one_lushi and _rhyme(first) & _rhyme(second))
