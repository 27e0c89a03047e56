"""Finding the poems in a corpus."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from statistics import median

from inkwright.engines.corpus.documents import Corpus
from inkwright.engines.corpus.files import Source
from inkwright.engines.corpus.records import find_texts
from inkwright.engines.poem import verse
from inkwright.engines.poem.script import to_model_script
from inkwright.models.errors import InkwrightError
from inkwright.models.verse.layout import lines_of

MAX_POEM_CHARACTERS = 2_500

_PARTICLE = re.compile("[曰也者而之其以於則乎矣的了是]")
_SAMPLE = 500


def read_poems(sources: Sequence[Source], field: str | None = None) -> Corpus:
    """Distinct poems in the model's script, without titles, authors or notes."""
    corpus = Corpus("poems")
    seen: set[str] = set()
    for source in sources:
        texts = find_texts(source, _holds_verse, field)
        titled = _plain_poems(source.text) if texts is None else (("", text) for text in texts)
        for title, text in titled:
            if len(text) > MAX_POEM_CHARACTERS:
                corpus.skipped[f"longer than {MAX_POEM_CHARACTERS:,} characters"] += 1
            elif verse.has_lost_character(text):
                corpus.skipped["with a lost character"] += 1
            elif not verse.is_verse(poem := verse.tidy(text)):
                corpus.skipped["not Chinese verse"] += 1
            elif (words := "".join(lines_of(poem := to_model_script(poem)))) in seen:
                corpus.skipped["repeated"] += 1
            else:
                seen.add(words)
                corpus.documents.append(poem)
                corpus.titles[poem] = title
    if not corpus.documents or _is_prose(corpus.documents):
        cause = (
            "This is prose, not Chinese verse" if corpus.documents else "No Chinese verse was found"
        )
        raise InkwrightError(
            f"{cause}: the poem engine learns verse, and the continue engine prose."
        )
    return corpus


def _holds_verse(text: str) -> bool:
    poem = verse.tidy(text[:MAX_POEM_CHARACTERS])
    # Titles and tags also come as a few short runs of characters, but they have no stops.
    is_stopped = verse.is_punctuated([text[:200]])
    return verse.is_verse(poem) and (is_stopped or (len(poem) >= 16 and _is_even(poem)))


def _plain_poems(text: str) -> Iterator[tuple[str, str]]:
    """Titles and poems that stand one to a line, or in blocks between blank lines and headings."""
    lines = [line.strip()[: MAX_POEM_CHARACTERS * 2] for line in text.splitlines()]
    punctuated = verse.is_punctuated(lines[:_SAMPLE])
    runs = groupby(lines, key=lambda line: verse.is_heading(line, punctuated))
    blocks = [list(block) for is_heading, block in runs if not is_heading]
    if _is_poem_a_line(blocks):
        for line in chain.from_iterable(blocks):
            poem = verse.without_title(line)
            yield line.removesuffix(poem), poem
    else:
        yield from (("", "\n".join(verse.unheaded(block))) for block in blocks)


def _is_poem_a_line(blocks: list[list[str]]) -> bool:
    sample = [(line, len(block)) for block in blocks[:_SAMPLE] for line in block[:_SAMPLE]]
    sample = sample[:_SAMPLE]
    if not sample:
        return False
    titled = sum(verse.without_title(line) != line for line, _ in sample)
    verse_lines = median(len(lines_of(verse.tidy(line))) for line, _ in sample)
    # Four verse lines in a row of text can also be a stanza, but then blocks are short.
    is_one_list = len(blocks) == 1 or median(size for _, size in sample) > 12
    return 2 * titled > len(sample) or (verse_lines >= 4 and is_one_list)


def _is_even(poem: str) -> bool:
    lengths = Counter(map(len, lines_of(poem)))
    return max(lengths.values()) >= 0.7 * lengths.total()


def _is_prose(poems: list[str]) -> bool:
    """Classical prose has short clauses too, but uneven ones that are thick with particles."""
    sample = poems[:: len(poems) // _SAMPLE + 1]
    prose = [
        poem
        for poem in sample
        if len(_PARTICLE.findall(poem)) > 0.06 * len(poem)
        and "兮" not in poem
        and not _is_even(poem)
    ]
    return 2 * sum(map(len, prose)) > sum(map(len, sample))
