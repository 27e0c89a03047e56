"""Prompts for measuring continuations. Nothing in the engine was tuned on these."""

import random
import re

_STARTS = (
    "Bram Cal Dro Elth Fenn Gris Hask Isk Jor Kesh Lum Morv Nyl Orr Pell Rusk Syl Tav Ul Wex Yar"
)
_ENDINGS = "abel adine ander ara eth ian ick ida ilo isande ock olan ora ric um wick wyn"
_INTRODUCTIONS = [
    "{} woke long before the others.",
    "In a hut by the river lived a weaver named {}.",
    '"Where have you hidden it, {}?" asked the miller.',
    "The children were all afraid of {}.",
    "A parcel came for {}, tied with green string.",
    "{} climbed the ladder and looked over the wall.",
    "We called the puppy {}.",
    "The ship had already sailed when {} came to the quay.",
    "Our neighbour, {}, kept bees on the roof.",
    "They all turned to look at {}...",
]
_AWKWARD = [
    "Thunder",
    "NOBODY ANSWERED THE BELL",
    "“Listen,” whispered the girl, “there is",
    "The cake was ready 🎂",
    "He had quite forgot",
    "The lift stopped between floors…",
    "'Is it far?' asked the goose.",
    "in 2003 we moved to the coast",
    "Part Two\nThe well had run dry.",
    "“",
]


def with_invented_names(count: int) -> list[tuple[str, str]]:
    """Each prompt, and its name."""
    rng = random.Random(3)
    names = (rng.choice(_STARTS.split()) + rng.choice(_ENDINGS.split()) for _ in range(count))
    return [(_INTRODUCTIONS[n % 10].format(name), name) for n, name in enumerate(names)]


def awkward(count: int) -> list[str]:
    return [_AWKWARD[n % len(_AWKWARD)] for n in range(count)]


def from_book(text: str, count: int, lengths: tuple[int, ...]) -> list[str]:
    """Passages that begin a paragraph, each of one of the `lengths` in characters."""
    rng, starts = random.Random(4), [found.end() for found in re.finditer("\n(?=.{80})", text)]
    passages = (text[at : at + rng.choice(lengths)] for at in rng.sample(starts, count))
    return [passage.rpartition(" ")[0] for passage in passages]
