"""The subjects of a request in English or in emoji."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import Stemmer

from inkwright.engines.poem.understanding.glossary import Entry, entries
from inkwright.engines.poem.understanding.meanings import character_meaning
from inkwright.engines.poem.understanding.subjects import Negation, Subject
from inkwright.engines.text.folding import fold

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?|[,.;!?]")
_POSSESSIVE = re.compile("['’]s$")
_LONGEST_PHRASE = 5
_NEGATIONS: dict[str, Negation] = {
    **dict.fromkeys("without avoid except mention".split(), "excluded"),
    **dict.fromkeys("hate hates dislike".split(), "disliked"),
    **dict.fromkeys("no not never isn't aren't don't dont won't can't cannot".split(), "lacking"),
}
_LINKING = frozenset("a an the any my our to be so very too really feel go have more".split())
_ADDRESSING = frozenset("for to dear named called".split())
_AFTER_A_NAME = frozenset("and is was has had got just turns turned died passed happy".split())
_FILLER = frozenset(
    """a an the this that these those some any all each every very so too really just more most much
    many i i'm im i've i'll me my mine we us our you you're your yours he him his she her it it's
    its they them their who what when where why how which am is are was were be been being do does
    did have has had having will would shall should can could may might must of in on at to for from
    with about by over under into onto through after before during near up down out off and or but
    if as than then there here now today again still also ever like want wants wanna need feel feels
    feeling go goes going went get gets getting got see seeing look looking make give please write
    compose poem poems chinese classical something anything thing someone one two first last next
    day days good great nice best little big small new long dear name named called soon always well
    back away around own other same such only even yet lot say said tell think thinking know sure
    stop keep take come came put let try use way place enough because while until since both maybe
    yes ok things playing doing done saying watch watching making taking trying using coming gave
    given made took taken seen saw told sent left found forgot stuck keeps kept seems vs everyone
    everybody everything anyone guys y'all pls plz lol idk omg ugh hey oh um btw tbh rn gonna gotta
    kinda literally actually finally almost already quite super against between across along behind
    beside inside outside above below among upon toward towards""".split()
)
# "A bowl of soup" is about the soup.
_MEASURES = frozenset("bowl cup glass bottle plate slice piece pair bunch bit kind sort".split())
# In the names of emoji, these say how a thing is drawn and not what it is.
_DRAWING = frozenset("black white heavy face sign symbol eyes light dark".split())


class _Headword(NamedTuple):
    chinese: str
    entry: Entry


def english_subjects(text: str) -> list[Subject]:
    """One that is neither a name nor known has no `word`."""
    typed = _WORD.findall(text)
    words = [fold(word) for word in typed]
    subjects: list[Subject] = []
    at, negated_at, negation = 0, 0, None
    while at < len(words):
        headword, end = _longest_phrase(words, at)
        word, label = words[at], " ".join(typed[negated_at if negation else at : end])
        if word in _NEGATIONS and end == at + 1:
            negated_at, negation = (negated_at if negation else at), _NEGATIONS[word]
        elif negation == "lacking" and word in ("want", "wanna", "like"):
            negation = "disliked"
        elif word in _MEASURES and end == at + 1 and words[end : end + 1] == ["of"]:
            pass
        elif headword:
            subjects.append(Subject(label, *headword, negation))
            negation = None
        elif word in _FILLER or not word[:1].isalpha():
            negation = negation if word in _LINKING else None
        elif _is_a_name(typed, at, subjects):
            name = _POSSESSIVE.sub("", typed[at])
            if subjects and subjects[-1].is_name and subjects[-1].word == typed[at - 1]:
                name = f"{subjects.pop().word} {name}"
            subjects.append(Subject(name, name, is_name=True))
            negation = None
        else:
            subjects.append(Subject(label, ""))
            negation = None
        at = end
    if any(subject.entry for subject in subjects):
        return subjects
    # A last resort, as one sense in many is a poor guess: "smell" would be 臭, a stench.
    return [s if s.word else Subject(s.typed, character_meaning(fold(s.typed))) for s in subjects]


def emoji_subject(emoji: str) -> Subject:
    """One that the glossary does not list goes by its Unicode name: 🐈 is CAT."""
    if headword := _by_english().get((emoji,)):
        return Subject(emoji, *headword)
    name = "" if len(emoji) > 1 else unicodedata.name(emoji, "")  # A flag is two, and has none.
    names = name.lower().replace("-", " ").split()
    described = english_subjects(" ".join(word for word in names if word not in _DRAWING))
    known = (Subject(emoji, subject.word, subject.entry) for subject in described if subject.entry)
    return next(known, Subject(emoji, ""))


def _is_a_name(typed: Sequence[str], at: int, earlier: Sequence[Subject]) -> bool:
    """For a word that the glossary lacks: "Anna", "for anna" or "happy birthday anna"."""
    word, following = typed[at], "".join(typed[at + 1 : at + 2])
    if word[0].isupper() and at:
        return True
    if character_meaning(word.lower()):
        return False
    is_last = not following[:1].isalnum()
    if word[0].isupper():  # So is the first word of "Crunchy leaves", if typed on a phone.
        is_owner = bool(_POSSESSIVE.search(word))
        return is_last or is_owner or following[0].isupper() or following in _AFTER_A_NAME
    is_after_an_occasion = any(s.entry and s.entry.title for s in earlier[-1:])
    return is_last and at > 0 and (typed[at - 1].lower() in _ADDRESSING or is_after_an_occasion)


def _longest_phrase(words: Sequence[str], at: int) -> tuple[_Headword | None, int]:
    phrase = tuple(words[at : at + _LONGEST_PHRASE])
    stems = _stems(phrase)
    for length in range(len(phrase), 1 if phrase[0] in _FILLER else 0, -1):
        singular = (*phrase[: length - 1], phrase[length - 1].removesuffix("s"))
        listed = _by_english().get(phrase[:length]) or _by_english().get(singular)
        if headword := listed or _by_stems().get(stems[:length]):
            return headword, at + length
    return None, at + 1


def _stems(words: Sequence[str]) -> tuple[str, ...]:
    # A stemmer may not be shared between threads, and costs nothing to make.
    return tuple(Stemmer.Stemmer("english", 0).stemWords(words))


@cache
def _by_english() -> dict[tuple[str, ...], _Headword]:
    return {
        tuple(phrase.split()): _Headword(chinese, entry)
        for entry in entries()
        for phrase, chinese in entry.english
    }


@cache
def _by_stems() -> dict[tuple[str, ...], _Headword]:
    """The shortest headword has a stem. One like "touched" says nothing of "touch"."""
    longest_first = sorted(_by_english().items(), key=lambda item: -len("".join(item[0])))
    return {
        _stems(phrase): headword
        for phrase, headword in longest_first
        if len(phrase) > 1 or not phrase[0].endswith("ed")
    }
