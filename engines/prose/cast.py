"""Who is in an English story, so far as single words tell."""

import re
from collections.abc import Callable, Container
from functools import cache

from inkwright.engines.prose.names import listed_names
from inkwright.engines.prose.words import WORD, words_of

_PRONOUNS = {"male": "he him his himself", "female": "she her hers herself"}
_PEOPLE = {
    "male": "man men boy gentleman fellow father husband brother son uncle king prince duke mr sir",
    "female": "woman women girl lady mother wife sister daughter aunt queen princess mrs miss",
}
_OTHERS = "child children boys girls ladies people youth servant servants manager"
_MAYBE_A_PERSON = re.compile(r"[A-Z](?<!\b[Ii]n .)(?<!\b[Tt]he .)(?<!\w.)[a-z]+\b(?! [A-Z][a-z])")


@cache
def _listed() -> dict[str, frozenset[str]]:
    """The names and roles that the network is trained with."""
    return {kind: frozenset(map(str.lower, names)) for kind, names in listed_names().items()}


@cache
def _everyone() -> frozenset[str]:
    return frozenset().union(*_listed().values(), *map(str.split, (*_PEOPLE.values(), _OTHERS)))


def strangers(story: str, is_name: Callable[[str], bool]) -> set[str]:
    """Words for people who are not in `story`, and the pronouns of a sex that it lacks."""
    words, listed = set(words_of(story)), _listed()
    absent = set(_everyone()) - words
    names = {word.lower() for word in WORD.findall(story) if word.istitle()}
    if any(map(is_name, names - listed["male"] - listed["female"])):
        return absent  # That one may be of either sex.
    for sex, pronouns in _PRONOUNS.items():
        signs = {*pronouns.split(), *_PEOPLE[sex].split(), *listed[sex]}
        if words.isdisjoint(signs):
            absent.update(pronouns.split())
    return absent


def people_named(text: str, known_words: Container[str]) -> dict[str, list[str]]:
    """Each name that is a listed one or no known word, with the pronouns that may stand for it."""
    listed, people = _listed(), {}
    for name in _MAYBE_A_PERSON.findall(text):
        word = name.lower()
        if sexes := [sex for sex in _PRONOUNS if word in listed[sex]]:
            people[name] = [_PRONOUNS[sex].split()[0] for sex in sexes]
        elif word not in known_words or word in listed["surname"]:
            people[name] = ["he", "she"]
    return people
