"""Finding the poems in a corpus."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, islice
from statistics import median

from inkwright.engines.corpus.documents import Corpus
from inkwright.engines.corpus.files import Source, single_spaced
from inkwright.engines.corpus.markup import without_markup
from inkwright.engines.corpus.records import find_texts
from inkwright.engines.poem import headings, verse
from inkwright.engines.poem.script import to_model_script
from inkwright.language import say
from inkwright.models.errors import InkwrightError
from inkwright.models.verse.layout import FREE, lines_of, shape_of

MAX_POEM_CHARACTERS = 2_500

_PARTICLE = re.compile("[曰也者而之其以於則乎矣的了是]")
_SPACED_OUT = re.compile(r"(?:\S ){9,}\S")  # As for a tokenizer that splits at spaces.
_SAMPLE = 500
_MOST_STANZAS = 16  # In a usual poem.
_STANZAS_A_TITLE = 4  # With fewer titles than this suggests, they head chapters and not poems.


def read_poems(sources: Sequence[Source], field: str | None = None) -> Corpus:
    """Distinct poems in the model's script, without titles, authors or notes."""
    corpus = Corpus(say("poems"))
    seen: set[str] = set()
    too_long = say("longer than {most:,} characters", most=MAX_POEM_CHARACTERS)
    for source in sources:
        texts = find_texts(source, _holds_verse, field)
        for title, text in _poems(source.text) if texts is None else _poems_in_records(texts):
            if len(text) > MAX_POEM_CHARACTERS:
                corpus.skipped[too_long] += 1
            elif verse.has_lost_character(text):
                corpus.skipped[say("with a lost character")] += 1
            elif not verse.is_verse(poem := verse.tidy(text)):
                corpus.skipped[say("not Chinese verse")] += 1
            elif (words := "".join(lines_of(poem := to_model_script(poem)))) in seen:
                corpus.skipped[say("repeated")] += 1
            else:
                seen.add(words)
                corpus.documents.append(poem)
                corpus.titles[poem] = title
    if not corpus.documents and corpus.skipped.keys() == {too_long}:
        raise InkwrightError(
            "Every poem here is over {most:,} characters: put a blank line between poems,"
            " and punctuation or a space between lines.",
            most=MAX_POEM_CHARACTERS,
        )
    if not corpus.documents:
        raise InkwrightError(
            "No Chinese verse was found: the poem engine learns verse,"
            " and the continue engine prose."
        )
    if _is_prose(corpus.documents):
        raise InkwrightError(
            "This is prose, not Chinese verse: the poem engine learns verse,"
            " and the continue engine prose."
        )
    return corpus


def _holds_verse(text: str) -> bool:
    rows = _rows(text[:MAX_POEM_CHARACTERS])
    poem = verse.tidy("\n".join(headings.unheaded(list(filter(None, rows)))))
    is_translation, is_tones = poem.count("的") > 0.02 * len(poem), poem.count("仄") > 3
    if not verse.is_verse(poem) or is_translation or is_tones:
        return False
    # Titles and tags also come as a few short runs of characters, but they have no stops.
    return headings.is_punctuated(rows) or (len(poem) >= 16 and _is_even(poem))


def _rows(text: str) -> list[str]:
    rows = (row.strip()[: 2 * MAX_POEM_CHARACTERS] for row in without_markup(text).splitlines())
    rows = (row[::2] if _SPACED_OUT.fullmatch(row) else row for row in rows)
    return list(headings.without_commentary(rows))


def _poems_in_records(texts: list[str]) -> Iterator[tuple[str, str]]:
    blocks = [list(filter(None, _rows(text))) for text in texts]
    return _poems_in_blocks(blocks, _is_poem_a_row(blocks, _MOST_STANZAS))


def _poems(text: str) -> Iterator[tuple[str, str]]:
    """Titles and poems that stand one to a row, or in blocks between blank rows and headings."""
    rows = _rows(single_spaced(text))
    punctuated = headings.is_punctuated(rows[:_SAMPLE])
    blocks, titled, has_title = [], [], False
    for is_heading, run in groupby(rows, key=lambda row: headings.is_heading(row, punctuated)):
        block = list(run)
        if is_heading or headings.is_title_with_a_comma(block):
            has_title = has_title or any(block)
        else:
            blocks.append(block)
            titled.append(has_title)
            has_title = False
    if _STANZAS_A_TITLE * sum(titled) >= len(blocks):
        blocks = _with_stanzas_joined(blocks, titled)
    return _poems_in_blocks(
        blocks, _is_poem_a_row(blocks, 2 if len(blocks) == 1 else _MOST_STANZAS)
    )


def _with_stanzas_joined(blocks: list[list[str]], titled: list[bool]) -> list[list[str]]:
    """Under one title, blocks of a regular shape are a cycle of poems, and any others stanzas."""
    poems: list[list[str]] = []
    for block, has_title in zip(blocks, titled, strict=True):
        if has_title or not poems or shape_of(verse.tidy("\n".join(block))) != FREE:
            poems.append(block)
        else:
            poems[-1] += block
    return poems


def _poems_in_blocks(blocks: list[list[str]], is_poem_a_row: bool) -> Iterator[tuple[str, str]]:
    if is_poem_a_row:
        for row in chain.from_iterable(blocks):
            poem = headings.without_title(row)
            yield row.removesuffix(poem), poem
    else:
        yield from (("", "\n".join(headings.unheaded(block))) for block in blocks)


def _is_poem_a_row(blocks: list[list[str]], most_stanzas: int) -> bool:
    """A row of four lines or more may be a poem or a stanza."""
    sample = list(islice(((row, len(block)) for block in blocks for row in block), _SAMPLE))
    if len(sample) < 2:
        return False
    verses = [headings.without_title(row) for row, _ in sample]
    titled = sum(found != row for found, (row, _) in zip(verses, sample, strict=True))
    poems = list(map(verse.tidy, verses))
    regular = sum(shape_of(poem) != FREE for poem in poems)
    is_long = median(len(lines_of(poem)) for poem in poems) >= 4
    most_rows = 2 if 2 * regular > len(sample) else most_stanzas
    return is_long and (2 * titled > len(sample) or median(n for _, n in sample) > most_rows)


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
