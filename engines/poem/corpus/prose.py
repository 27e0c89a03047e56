"""Telling verse from prose: prefaces, translations and essays."""

import re

from inkwright.engines.corpus.documents import MIN_DOCUMENTS
from inkwright.engines.poem.corpus.sections import Section
from inkwright.engines.poem.corpus.titles import STOP
from inkwright.engines.poem.verse import lengths_of
from inkwright.han import HAN_RUN

_PREFACE = re.compile("[自代原]?序言?|前言|[后後][记記]|跋|凡例|(?:出版)?[说說]明")
_WITH_PREFACE = re.compile("[并並有][序引]")
_MODERN = re.compile("[的了这這们們]")
_PARTICLE = re.compile("[曰也者而之其以於则則乎矣的了是]")
_LONGEST_LINE = 11
_ENOUGH = 2_500  # Characters to judge by.


def opens_with_a_preface(sample: list[Section]) -> bool:
    """Uneven text before the first title, where every poem has one."""
    if len(sample) < MIN_DOCUMENTS or sample[0].headings or sample[0].key:
        return False
    are_titled = all(section.headings for section in sample[1:])
    return are_titled and not _has_one_length("\n".join(sample[0].rows)[:_ENOUGH])


def has_own_preface(section: Section, title: str) -> bool:
    """The title says so (并序), and uneven text stands apart above the poem."""
    if len(section.blocks) < 2 or not _WITH_PREFACE.search(title):
        return False
    return not _has_one_length("\n".join(section.blocks[0])[:_ENOUGH])


def holds_verse(text: str) -> bool:
    runs = HAN_RUN.findall(text := text[:_ENOUGH])
    size = sum(map(len, runs))
    is_translation, is_tones = text.count("的") > 0.02 * size, text.count("仄") > 3
    if is_translation or is_tones or size < max(4, len(text) / 6) or size > 12 * len(runs):
        return False
    if "。" in text or STOP.match(text.rstrip()[-1:]):
        return True
    # Titles and tags also come as a few short runs of characters, but they have no stops.
    lengths = {len(run) for run in runs[len(runs) // 3 :]}
    return (
        (len(runs) > 1 and lengths in ({5}, {7}))
        or (len(runs) > 3 and size >= 16 and len(lengths) == 1)
        or (len(runs) > 7 and size > 40)
    )


def is_preface(text: str, title: str) -> bool:
    """By its title, or by modern words in clauses that are too long for verse."""
    if _PREFACE.fullmatch(title):
        return not _has_one_length(text)
    if len(_MODERN.findall(text)) <= 0.02 * len(text):
        return False
    return "兮" not in text and max(lengths_of(text), default=0) > _LONGEST_LINE


def is_classical_prose(poem: str) -> bool:
    """It has short clauses too, but uneven ones that are thick with particles."""
    is_thick = len(_PARTICLE.findall(poem)) > 0.06 * len(poem)
    return is_thick and "兮" not in poem and not _has_one_length(poem)


def _has_one_length(poem: str) -> bool:
    lengths = lengths_of(poem)
    return max(map(lengths.count, set(lengths)), default=0) >= 0.7 * len(lengths) > 0
