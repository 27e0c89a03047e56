"""Prompts for measuring continuations. Nothing in the engine was tuned on these."""

import random
import re

_STARTS = (
    "Bram Cal Dro Elth Fenn Gris Hask Isk Jor Kesh Lum Morv Nyl Orr Pell Rusk Syl Tav Ul Wex Yar"
)
_ENDINGS = "abel adine ander ara eth ian ick ida ilo isande ock olan ora ric um wick wyn"
_INTRODUCTIONS = [
    "{} had never seen the sea before.",
    "There was once a shoemaker called {}, who could not sleep.",
    '"Come here at once, {}!" cried the cook.',
    "Nobody in the village trusted {}.",
    "The letter was addressed to {}, and it was wet through.",
    "{} put down the basket and listened.",
    "My grandmother had a goat named {}.",
    "It was nearly midnight when {} reached the gate.",
    "The new pilot, {}, checked the engines twice.",
    "Everyone laughed, except {}...",
]
_AWKWARD = [
    "Rain",
    "THE DOOR WAS LOCKED",
    "“Wait,” said the captain, “I think",
    "We won the match 🎉 and then",
    "She was terribly frigh",
    "The robot opened its eyes…",
    "'Where are you going?' asked the fox.",
    "in 1987 my uncle bought a lighthouse",
    "Chapter One\nThe snow began at noon.",
    '"',
]


def with_invented_names(count: int) -> list[tuple[str, str]]:
    """Each prompt, and its name."""
    rng = random.Random(1)
    names = (rng.choice(_STARTS.split()) + rng.choice(_ENDINGS.split()) for _ in range(count))
    return [(_INTRODUCTIONS[n % 10].format(name), name) for n, name in enumerate(names)]


def awkward(count: int) -> list[str]:
    return [_AWKWARD[n % len(_AWKWARD)] for n in range(count)]


def from_book(text: str, count: int, lengths: tuple[int, ...]) -> list[str]:
    """Passages that begin a paragraph, each of one of the `lengths` in characters."""
    rng, starts = random.Random(2), [found.end() for found in re.finditer("\n(?=.{80})", text)]
    passages = (text[at : at + rng.choice(lengths)] for at in rng.sample(starts, count))
    return [passage.rpartition(" ")[0] for passage in passages]
