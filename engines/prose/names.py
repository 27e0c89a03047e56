"""Finding the names in English books, and swapping them.

A network that meets new names in every passage has none to remember, and learns to copy them.
"""

import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Literal

import numpy as np

# "The Scarecrow" is a role, and becomes another: "the captain". "The Fox" is common: "the fox".
Kind = Literal["male", "female", "surname", "place", "male role", "female role", "common"]
Cast = dict[str, Kind]  # One book's names.

_TITLES = set(
    """Mr Mrs Ms Miss Dr Doctor Sir Lord Lady Madame Madam Monsieur Mademoiselle Herr Master
    Mistress Captain Cap Colonel Major General Lieutenant Sergeant Commander Inspector Professor
    Judge King Queen Prince Princess Duke Duchess Count Countess Baron Father Mother Aunt Auntie
    Aunty Uncle Cousin Brother Sister Grandfather Grandmother Grandpa Grandma Granny Papa Mamma
    Mama Ma Pa Dad Daddy Mummy Mom Doc Chief Nurse God Majesty Highness St Saint Old Little
    Earl Emperor Empress President Admiral Squire Vicar Governor Don The
    """.split()
)
_CAPITALISED = "[A-Z](?:'[A-Z])?[a-zà-ÿ]+(?:[A-Z][a-z]+)?"
_MENTION = re.compile(rf"\b(?:(?<=[Tt]he ){_CAPITALISED}(?:[ -]{_CAPITALISED})+|{_CAPITALISED})\b")
_WORD = re.compile(_CAPITALISED)
_IN_MID_SENTENCE = re.compile(rf"(?:(?<=[a-z,;] )|(?<=[MD]r\. )|(?<=Mrs\. )){_MENTION.pattern}")
_SMALL_WORD = re.compile(r"\b[a-z]+\b")
_PRONOUN = re.compile(r"\b(?:([Hh]e|[Hh]is|himself)|[Ss]he|[Hh]er|herself)\b")
_ACTS = set(
    """said asked cried replied answered exclaimed nodded smiled laughed looked thought whispered
    shook sighed knew felt""".split()
)
_LOCATING = {"in", "at", "from", "near", "into", "through", "toward", "towards"}
_LEAST_MENTIONS, _AMPLE_MENTIONS, _STARRING_MENTIONS = 2, 15, 40  # In one book.
_WIDESPREAD = 0.06  # Of the books. So many know London and Monday, and few know Oz.
_LISTED_CHANCE = 0.7  # Of a name of today, in place of one from the books.

Clues = Counter[str]  # How often a name stands in each telling position.


@cache
def listed_names() -> dict[str, list[str]]:
    """Names of today, and roles, by their kind."""
    listing = tomllib.loads(files(__package__).joinpath("names.toml").read_text("utf-8"))
    return {kind: row.split() for kind, row in listing.items()}


class NameSwapper:
    def __init__(self, books: Sequence[str]) -> None:
        self._listed = listed_names()
        clues = [_clues_in(book) for book in books]
        everywhere: defaultdict[str, Clues] = defaultdict(Counter)
        for found in clues:
            for name, seen in found.items():
                everywhere[name].update(
                    seen, books=1, starring=seen["mentions"] >= _STARRING_MENTIONS
                )
        many = max(3, _WIDESPREAD * len(books))
        words = Counter(word for book in books for word in set(_SMALL_WORD.findall(book)))

        def kind_of(name: str, seen: Clues) -> Kind | None:
            is_word, is_widespread = words[name.lower()] >= many, everywhere[name]["books"] >= many
            kind = _kind(seen, is_word or is_widespread or " " in name)
            if name in _TITLES or kind is None:
                return None
            if "role" in kind:
                is_common = words[name.lower()] >= (1 if is_widespread else 5) * many
                return "common" if is_common else None if is_widespread else kind
            if kind in ("male", "female"):
                return next((k for k in ("male", "female") if name in self._listed[k]), kind)
            return kind

        usual = {name: kind_of(name, seen) for name, seen in everywhere.items()}
        self.casts: list[Cast] = [
            {
                name: kind
                for name, seen in found.items()
                if (kind := seen["mentions"] >= _AMPLE_MENTIONS and kind_of(name, seen))
                or (kind := usual[name])
            }
            for found in clues
        ]
        # No book's own character is dealt out, so the network never meets Tarzan or Marilla.
        self._pools: defaultdict[Kind, list[str]] = defaultdict(list)
        for name, seen in everywhere.items():
            is_clear = seen["acting"] + seen["titled"] + seen["located"] >= 0.2 * seen["mentions"]
            is_free = not seen["starring"] and words[name.lower()] < many
            if is_clear and is_free and (kind := usual[name]) and "role" not in kind:
                self._pools[kind] += [name] * seen["books"]

    def swap(self, passage: str, book: int, rng: np.random.Generator) -> str:
        """The passage with another name of the same kind for each name, the same throughout."""
        cast = self.casts[book]
        dealt: dict[str, str] = {}

        def swapped(mention: re.Match[str]) -> str:
            name = mention[0]
            if name not in cast:
                return name if _WORD.fullmatch(name) else _WORD.sub(swapped, name)
            if cast[name] == "common":
                return name.lower()
            if name not in dealt:
                draws = (self._draw(cast[name], rng) for _ in range(5))
                dealt[name] = next((new for new in draws if new not in dealt.values()), name)
            return dealt[name]

        return _MENTION.sub(swapped, passage)

    def _draw(self, kind: Kind, rng: np.random.Generator) -> str:
        is_listed = not self._pools[kind] or rng.random() < _LISTED_CHANCE
        pool = self._listed[kind] if is_listed else self._pools[kind]
        return pool[rng.integers(len(pool))]


def _kind(seen: Clues, is_general: bool) -> Kind | None:
    """A word that `is_general`, as London and Street are, is swapped only if it is a person's."""
    share = defaultdict(float, {clue: count / seen["mentions"] for clue, count in seen.items()})
    is_person = share["acting"] + share["titled"] >= 0.025
    is_female = seen["she"] > seen["he"]
    if share["after an article"] > 0.35:
        is_role = is_person and seen["mentions"] >= _AMPLE_MENTIONS
        return None if not is_role else "female role" if is_female else "male role"
    if share["located"] > max(0.12, 4 * share["acting"], share["titled"]):
        return None if is_general else "place"
    if is_general and not is_person:
        return None
    if share["titled"] + share["after a name"] > 0.4:
        return "surname"
    if not is_person and seen["mentions"] < _AMPLE_MENTIONS:
        return None
    return "female" if is_female else "male"


def _clues_in(book: str) -> dict[str, Clues]:
    small = Counter(_SMALL_WORD.findall(book))
    capitalised = Counter(_IN_MID_SENTENCE.findall(book))
    candidates = {name for name, count in capitalised.items() if count > small[name.lower()]}
    found: defaultdict[str, Clues] = defaultdict(Counter)
    for mention in _MENTION.finditer(book):
        if mention[0] not in candidates:
            continue
        start, end = mention.span()
        earlier, _, before = book[max(0, start - 20) : max(0, start - 1)].rpartition(" ")
        before = before.lstrip("\"'")
        verb = earlier.rpartition(" ")[2] if before == "the" else before
        after = book[end : end + 100].partition("\n")[0].partition('"')[0]
        seen = found[mention[0]]
        seen["mentions"] += 1
        seen["acting"] += verb in _ACTS or (after + " ").split(" ")[1].rstrip(".,") in _ACTS
        seen["titled"] += before in ("Mr.", "Mrs.", "Dr.", "Miss")
        seen["located"] += before in _LOCATING
        seen["after an article"] += before.lower() in ("the", "a", "an")
        seen["after a name"] += before in candidates and before not in _TITLES
        if pronoun := _PRONOUN.search(after):
            seen["he" if pronoun[1] else "she"] += 1
    return {name: seen for name, seen in found.items() if seen["mentions"] >= _LEAST_MENTIONS}
