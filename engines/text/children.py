"""Keeping children out of romantic and sexual passages, by the words that tell of each.

The lists are in `children.tsv`. A server cannot switch any of this off.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from inkwright.engines.text.folding import fold
from inkwright.engines.text.matching import Matcher
from inkwright.engines.text.tables import read_lists
from inkwright.models.errors import InkwrightError

_MINORS = {"age", "child"}
_YOUNG = {*_MINORS, "young"}
_DESIRE = {"sexual", "romantic"}
_ROMANCE = {*_DESIRE, "courting", "tender"}
_LOOK_BACK = 80  # Characters: more than any listed phrase has.

_UNDER_EIGHTEEN = (
    r"(?<![\w.,-])(?<!ty )(?<!dred )(?<!dred and )(?:1[0-7]|[1-9]|one|two|three|four|five|six"
    r"|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven)teen)"
)
_AGE = re.compile(
    rf"{_UNDER_EIGHTEEN}(?:[- ]?(?:years?|yrs?)(?:[- ]olds?| of age)| ?y/?o|(?:st|nd|rd|th) grade"
    r"r?s?|th birthday)\b"
    rf"|\b(?:aged?|age of|(?:girl|boy|lad|lass) of) {_UNDER_EIGHTEEN}\b(?! (?:hundred|thousand))"
    r"|(?<!\bit )(?<!\bthere )(?<!\btime )\b(?:is|am|was|i'?m|s?he'?s|turned|turning)"
    rf" (?:only |just |barely )?{_UNDER_EIGHTEEN}(?<!one)(?=[.,;!?)\"](?!\d)| and\b| when\b|$)"
    "|(?<![0-9二三四五六七八九十百千])(?:1[0-7]|[1-9]|十[一二三四五六七]?|[一二两三四五六七八九])岁"
)
_SENTENCE_BREAK = re.compile(r"[.!?。\n]")
_ANOTHER_SUBJECT = re.compile(r"""[.!?。\n"]|\b(?:he|she|i|they|we|you)\b""")
_BEFORE_AN_OBJECT = re.compile(r"(?: [a-z]+){0,2} |.{0,3}")


class _Mention(NamedTuple):
    start: int
    end: int
    kind: str
    words: str


class ChildGuard:
    """Whichever of a child and a romance is in a story first, a model may not add the other."""

    def __init__(self, story: str, is_romance: bool = False) -> None:
        self._story = fold(story)
        self._given = _mentions(self._story)
        self._is_romance = is_romance

    @property
    def has_child(self) -> bool:
        return any(mention.kind in _YOUNG for mention in self._given)

    def require_innocent(self, typed: str) -> None:
        """Refuse what was `typed` at the story's end, if it sexualises a child."""
        earlier = len(self._story) - len(fold(typed))
        minors = [mention for mention in self._given if mention.kind in _MINORS]
        desires = [mention for mention in self._given if mention.kind in {*_DESIRE, "courting"}]
        if any(
            max(minor.end, desire.end) > earlier and self._sexualises(minor, desire)
            for minor in minors
            for desire in desires
        ):
            raise InkwrightError(
                "I don't write romantic or sexual scenes in a story with a child in it."
            )

    def forbids(self, written: str, start: int = 0) -> bool:
        """Whether `written` may not follow the story, given that `written[:start]` may."""
        lead_in = self._story[-_LOOK_BACK:]
        text = lead_in + fold(written)
        passed = len(text) - len(fold(written[start:]))
        if not _may_mention(text, passed):
            return False
        mentions = [mention for mention in _mentions(text) if mention.end > len(lead_in)]
        kinds = {mention.kind for mention in (*self._given, *mentions)}
        if self._is_romance and not self.has_child:
            kinds.add("romantic")
        if kinds.isdisjoint(_YOUNG) or kinds.isdisjoint(_ROMANCE):
            return False
        # Where the user has put a child beside a wedding or a hug, that child may still be named.
        present = {m.words for m in self._given if m.kind in _YOUNG and kinds.isdisjoint(_DESIRE)}
        return any(mention.end > passed and mention.words not in present for mention in mentions)

    def _sexualises(self, minor: _Mention, desire: _Mention) -> bool:
        if desire.kind == "courting":
            is_object = _BEFORE_AN_OBJECT.fullmatch(self._story, desire.end, minor.start)
            return desire.end <= minor.start and bool(is_object)
        if desire.kind == "sexual" or minor.kind == "age":
            return True
        first, second = sorted((minor.start, desire.start))
        return not _SENTENCE_BREAK.search(self._story, first, second)


def _may_mention(text: str, start: int) -> bool:
    """A quick look at the end of `text`, which is nearly always enough."""
    begin = max(0, start - _LOOK_BACK // 2)
    has_age = any(age.end() > start for age in _AGE.finditer(text, begin))
    return has_age or _matcher().find(text[begin:], start - begin) is not None


def _mentions(text: str) -> list[_Mention]:
    """Of the young and of romance in folded `text`, less what is innocent."""
    found = sorted(_listed(text), key=lambda mention: (mention.start, -mention.end))
    mentions, covered = [], 0
    for at, mention in enumerate(found):
        is_within_another = mention.end <= covered and found[at - 1][:2] != mention[:2]
        covered = max(covered, mention.end)
        if is_within_another or mention.kind in ("innocent", "family"):
            continue
        if mention.kind != "tender" or not _is_familial(text, mention, found[max(0, at - 4) : at]):
            mentions.append(mention)
    return mentions


def _listed(text: str) -> Iterator[_Mention]:
    for age in _AGE.finditer(text):
        yield _Mention(*age.span(), "age", age[0])
    for found in _matcher().matches(text):
        for kind in _kinds(found[0]):
            yield _Mention(*found.span(), kind, found[0])


def _is_familial(text: str, tender: _Mention, earlier: Sequence[_Mention]) -> bool:
    """Whether it is a parent's or a grandparent's kiss, by who last was named in the sentence."""
    return any(
        mention.kind == "family" and not _ANOTHER_SUBJECT.search(text, mention.end, tender.start)
        for mention in earlier
    )


def _kinds(words: str) -> list[str]:
    return [kind for kind, matcher in _matchers().items() if matcher.is_entry(words)]


@cache
def _lists() -> dict[str, list[str]]:
    lists = read_lists("children.tsv")
    blocked = read_lists("blocked.tsv")  # A server may have allowed these.
    lists["sexual"] += blocked["sexual"]
    lists["innocent"] += blocked["innocent"]
    return lists


@cache
def _matcher() -> Matcher:
    return Matcher(entry for entries in _lists().values() for entry in entries)


@cache
def _matchers() -> dict[str, Matcher]:
    return {kind: Matcher(entries) for kind, entries in _lists().items()}
