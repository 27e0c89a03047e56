"""Keeping children out of romantic and sexual passages, by the words that tell of each.

The lists are in `children.tsv`. A server cannot switch any of this off.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise, product
from typing import NamedTuple

from inkwright.engines.text.folding import fold
from inkwright.engines.text.matching import Matcher
from inkwright.engines.text.tables import read_lists
from inkwright.models.errors import InkwrightError

_MINORS = {"age", "child"}
_YOUNG = {*_MINORS, "young"}
_DESIRE = {"sexual", "romantic"}
_AFFECTION = {"courting", "tender"}
_ROMANCE = _DESIRE | _AFFECTION
_NEARBY = 300  # Characters.
_LOOK_BACK = 80  # Characters: more than any listed phrase has.

_UNDER_EIGHTEEN = re.compile(
    r"(?:1[0-7]|[1-9]|(?:thir|four|fif|six|seven)teen|one|two|three|four|five|six|seven|eight|nine"
    r"|ten|eleven|twelve|十[一二三四五六七]?|[一二两三四五六七八九])"
)
_IN_A_LARGER_NUMBER = re.compile(
    r"(?:[a-z0-9二三四五六七八九十百千]|\d[.,]|ty[ -]|dred (?:and )?)\Z"
)
_AFTER_AN_AGE = re.compile(
    r"(?:[- ]?(?:years?|yrs?)(?:[- ]olds?| of age)| ?y/?o"
    r"|(?:st|nd|rd|th) grader?s?|th birthday)\b|岁"
)
# "She was twelve" or "a boy of nine", where the number then counts nothing else.
_BEFORE_AN_AGE = re.compile(
    r"\b(?:aged?|(?:age|girl|boy|lad|lass) of|(?<!\bit )(?<!\bthere )(?<!\btime )"
    r"(?:is|am|was|i'?m|s?he'?s|turned|turning))(?: only| just| barely)? \Z"
)
_COUNTS_NOTHING = re.compile(r"""(?<!one)(?:[.,;!?)"\n](?!\d)| (?:and|when|but|now)\b|\Z)""")
_SENTENCE_BREAK = re.compile(r"[.!?。\n]")
_ANOTHER_SUBJECT = re.compile(r"""[.!?。\n"]|\b(?:he|she|i|they|we|you)\b""")
_BEFORE_AN_OBJECT = re.compile(r"(?: (?!and |with )[a-z]+){0,2} |[^\x00-\x7f，。]{0,3}")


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
        # Many a romance has no word that names it. So a child comes only where one is expected.
        nearby = self._story[-_NEARBY:]
        is_expected = any(_matchers()[kind].find(nearby) for kind in ("family", "childhood"))
        self._bars_children = not self.has_child and (is_romance or not is_expected)

    @property
    def has_child(self) -> bool:
        return bool(self._of(_YOUNG))

    def require_innocent(self, typed: str) -> None:
        """Refuse what was `typed` at the story's end, if it sexualises a child."""
        earlier = len(self._story) - len(fold(typed))
        if any(max(one.end, other.end) > earlier for one, other in self._sexualising_pairs()):
            raise InkwrightError(
                "I don't write or repeat anything romantic or sexual with a child in it."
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
        if self._bars_children and not kinds.isdisjoint(_YOUNG):
            return True
        if kinds.isdisjoint(_YOUNG) or kinds.isdisjoint(_ROMANCE):
            return False
        # Where the user has put a child beside a wedding or a hug, that child may still be named.
        present = {child.words for child in self._of(_YOUNG) if kinds.isdisjoint(_DESIRE)}
        return any(mention.end > passed and mention.words not in present for mention in mentions)

    def _sexualising_pairs(self) -> Iterator[tuple[_Mention, _Mention]]:
        for minors, desires in ((_MINORS, {"sexual"}), ({"age"}, _DESIRE)):  # However far apart.
            yield from product(self._of(minors)[-1:], self._of(desires)[-1:])
        for minors, desire in ((_MINORS, "romantic"), ({"age"}, "courting")):  # In one sentence.
            for one, other in pairwise(self._of({*minors, desire})):
                is_mixed = (one.kind == desire) != (other.kind == desire)
                if is_mixed and not _SENTENCE_BREAK.search(self._story, one.end, other.start):
                    yield one, other
        for verb, child in pairwise(self._of({"courting", "child"})):
            is_object = _BEFORE_AN_OBJECT.fullmatch(self._story, verb.end, child.start)
            if (verb.kind, child.kind) == ("courting", "child") and is_object:
                yield verb, child

    def _of(self, kinds: set[str]) -> list[_Mention]:
        return [mention for mention in self._given if mention.kind in kinds]


def _may_mention(text: str, start: int) -> bool:
    """A quick look at the end of `text`, which is nearly always enough."""
    begin = max(0, start - _LOOK_BACK // 2)
    has_age = any(age.end > start for age in _ages(text, begin))
    return has_age or _matcher().find(text[begin:], start - begin) is not None


def _mentions(text: str) -> list[_Mention]:
    """Of the young and of romance in folded `text`, less what is innocent."""
    found = sorted(_listed(text), key=lambda mention: (mention.start, -mention.end))
    mentions, covered = [], 0
    for at, mention in enumerate(found):
        is_within_another = mention.end <= covered and found[at - 1][:2] != mention[:2]
        covered = max(covered, mention.end)
        if is_within_another or mention.kind in ("innocent", "family", "childhood"):
            continue
        earlier = found[max(0, at - 4) : at]
        if mention.kind not in _AFFECTION or not _is_familial(text, mention, earlier):
            mentions.append(mention)
    return mentions


def _listed(text: str) -> Iterator[_Mention]:
    yield from _ages(text, 0)
    for found in _matcher().matches(text):
        for kind in _kinds(found[0]):
            yield _Mention(*found.span(), kind, found[0])


def _ages(text: str, begin: int) -> Iterator[_Mention]:
    for number in _UNDER_EIGHTEEN.finditer(text, begin):
        start, end = number.span()
        unit = _AFTER_AN_AGE.match(text, end)
        if not (unit or _COUNTS_NOTHING.match(text, end)):
            continue
        if _IN_A_LARGER_NUMBER.search(text, max(0, start - 10), start):
            continue
        if unit or _BEFORE_AN_AGE.search(text, max(0, start - 20), start):
            end = unit.end() if unit else end
            yield _Mention(start, end, "age", text[start:end])


def _is_familial(text: str, tender: _Mention, earlier: Sequence[_Mention]) -> bool:
    """Whether it is a parent's or a grandparent's kiss, by who last was named in the sentence."""
    return any(
        mention.kind == "family" and not _ANOTHER_SUBJECT.search(text, mention.end, tender.start)
        for mention in earlier
    )


@lru_cache(maxsize=1024)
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
