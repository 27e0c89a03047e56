"""Which of a sentence's subjects it is about, and which only colour another."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from inkwright.engines.poem.script import converted, to_model_script
from inkwright.engines.poem.tables import read_table
from inkwright.engines.poem.understanding.glossary import Entry
from inkwright.engines.poem.understanding.subjects import Subject

_DYING = frozenset(["died", "dies", "dying", "dead", "死了"])
_UNMOURNED = frozenset(["food", "landscape", "pastimes", "seasons", "work"])  # Fields.


def by_emphasis(
    subjects: Sequence[Subject], text: str, is_classical: Callable[[str], bool]
) -> list[Subject]:
    """A noun comes before its adjective, and an hour last. Typed keywords keep their order."""
    ordered: list[Subject] = []
    for subject in reversed(subjects):
        if ordered and _are_neighbours(subject, ordered[0], text):
            ordered[:1] = _as_a_phrase(subject, ordered[0], is_classical)
        else:
            ordered.insert(0, subject)
    return sorted(ordered, key=lambda subject: "setting" in subject.tags and not subject.is_listed)


def _are_neighbours(first: Subject, second: Subject, text: str) -> bool:
    if any(s.is_listed or s.is_name or s.negation for s in (first, second)):
        return False
    between = r"(?:的| | \w+ of )?"
    return bool(re.search(re.escape(first.typed) + between + re.escape(second.typed), text))


def _as_a_phrase(
    first: Subject, second: Subject, is_classical: Callable[[str], bool]
) -> list[Subject]:
    if _plain(second) in _DYING and _is_unmourned(first):
        return [first]  # A battery that died wants no elegy.
    noun, is_dying = second.entry, _plain(first) in _DYING
    if noun is None or noun.title or (is_dying and not _is_unmourned(second)):
        return [first, second]
    qualities = _qualities().get(_plain(first), [])
    if compounds := [quality + thing for quality in qualities for thing in _short_names(noun)]:
        known = next(filter(is_classical, compounds), "")
        word = known or compounds[0]
        typed = (" " if first.typed.isascii() else "的").join([first.typed, second.typed])
        return [Subject(typed, word, _with_compound(noun, word, is_known=bool(known)))]
    if qualities:
        return [second, first] if first.entry and not is_dying else [second]
    is_a_mood = first.entry and first.entry.field == "feelings" != noun.field
    return [second, first] if is_a_mood else [first, second]


def _is_unmourned(subject: Subject) -> bool:
    return subject.entry is not None and subject.entry.field in _UNMOURNED


def _with_compound(noun: Entry, word: str, is_known: bool) -> Entry:
    """孤舟 can stand in a poem. A pair that the corpus seldom has goes in as its two halves."""
    image = to_model_script(word, "simplified")
    quality, thing = image[0], image[1]
    others = (other for other in noun.imagery if thing not in other)
    return noun._replace(imagery=(image, *others) if is_known else (thing, quality, *others))


def _short_names(noun: Entry) -> list[str]:
    """Of one character: 舟 and 船 for a boat, and 叶 for 叶子. A cold war is no 寒战."""
    if noun.field == "feelings":
        return []
    image = converted(noun.imagery[0], "simplified")
    names = [image] if image in noun.chinese[0] else []
    names += sorted(noun.chinese, key=lambda name: name != image)
    return [name for name in names if len(name) == 1]


def _plain(subject: Subject) -> str:
    return converted(subject.typed, "simplified").lower()


@cache
def _qualities() -> dict[str, list[str]]:
    rows = read_table("understanding/qualities.tsv")
    return {word: characters.split() for characters, words in rows for word in words.split()}
