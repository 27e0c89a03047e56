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


def unfitting_words(tags: Collection[str], is_gift: bool) -> set[str]:
    """`is_gift` if the poem is for a glad occasion, or is about somebody."""
    kinds = _OMENS.keys() - omens_asked(tags) if is_gift else set()
    if "glad" not in tags and not {"death", "grief"}.isdisjoint(tags):
        kinds.add("merriment")
    return {word for kind in kinds for word in _words()[kind]}


@cache
def _words() -> dict[str, list[str]]:
    kinds: dict[str, list[str]] = {}
    for kind, words in read_table("understanding/moods.tsv"):
        kinds.setdefault(kind, []).extend(words.split())
    return kinds
