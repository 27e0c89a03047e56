"""What a poem must keep clear of, so that a gift brings no ill omen and an elegy no merriment."""

from collections.abc import Collection
from functools import cache

from inkwright.engines.poem.tables import read_table

# Each ill omen, with those that come with it when it is asked for.
_OMENS = {
    "death": {"death", "sickness", "parting", "grief"},
    "sickness": {"sickness", "grief"},
    "parting": {"parting", "grief"},
    "grief": {"grief", "parting"},
}


def omens_asked(tags: Collection[str]) -> set[str]:
    return {omen for tag in tags for omen in _OMENS.get(tag, ())}


def omens_in(word: str) -> frozenset[str]:
    return frozenset(omen for omen in _OMENS if any(sign in word for sign in _words()[omen]))


def unfitting_words(tags: Collection[str], is_gift: bool, is_modern: bool) -> set[str]:
    """`is_gift` for a glad occasion or a person; `is_modern` if the subject was translated."""
    kinds = (
        {*_OMENS, "court"} if is_gift else {"death", "sickness", "court"} if is_modern else set()
    )
    kinds -= omens_asked(tags)
    if is_gift and not omens_asked(tags):
        kinds.add("misgiving")
    if "glad" not in tags and not {"death", "grief"}.isdisjoint(tags):
        kinds.add("merriment")
    return {word for kind in kinds for word in _words()[kind]}


@cache
def _words() -> dict[str, list[str]]:
    kinds: dict[str, list[str]] = {}
    for kind, words in read_table("understanding/moods.tsv"):
        kinds.setdefault(kind, []).extend(words.split())
    return kinds
