"""The person and tense that an English story is told in, by the words outside its quotations."""

import re
from dataclasses import dataclass
from itertools import pairwise

from inkwright.engines.prose.words import words_of

FIRST_PERSON = frozenset("i me my mine myself we us our ours ourselves".split())
SECOND_PERSON = frozenset("you your yours yourself".split())
PRESENT = frozenset("is are am has does says isn aren hasn doesn".split())
_IRREGULAR_PAST = frozenset(
    """was were had did said could would wasn weren hadn didn couldn wouldn ate became began
    bent bit blew bore broke brought built came caught chose clung crept drank drew drove dug
    fell felt flew flung forgot fought found froze gave got grew heard held hid hung kept knelt
    knew laid lay leapt led left lit lost made meant met paid ran rang rode rose sang sank sat
    saw sent shone shook shot slept slid sought spent spoke sprang spun stole stood strode
    struck stuck swam swept swore swung taught thought threw told took tore understood went wept
    woke won wore wrote put agreed""".split()
)
# After these, a form such as "locked" or "lost" is no past tense.
BEFORE_A_PARTICIPLE = frozenset(
    "is are am be been being has have s ve a an the his her its my your their".split()
)

_SPEECH = re.compile(r"""(?m)"[^"\n]*"?|(?<!\S)'[A-Z].*?(?:[,.!?]'|$)""")
_SUBJECT_AND_VERB = re.compile(  # "Kael sighs", "she waits", "You enter the"
    r"\b(?:[Ss]?[Hh]e|[Ii]t|[Ss]ome(?:one|thing)|(?!The |His |Her |My |Our |Your |Their |Two |All )"
    r"[A-Z]\w+|\d+) [a-z]+[^\Wsuia]s\b|\b(?:I|[Yy]ou|[Ww]e) [a-z]+ (?:an?|the|in|into|up|my|your)\b"
)


def is_past(word: str) -> bool:
    return word in _IRREGULAR_PAST or (word.endswith("ed") and len(word) > 4 and word[-3] != "e")


@dataclass(frozen=True)
class Voice:
    has_narrator: bool  # Who says "I" or "we".
    addresses_reader: bool
    is_present: bool | None  # None if nothing tells.

    @classmethod
    def of(cls, story: str, typed: str) -> "Voice | None":
        """None if it is nothing but speech. What was just `typed` may change the tense."""
        if not (words := words_of(_narration(story))):
            return None
        lead = _lead_of_present(_narration(typed)) or _lead_of_present(_narration(story))
        return cls(
            has_narrator=not FIRST_PERSON.isdisjoint(words),
            addresses_reader=not SECOND_PERSON.isdisjoint(words),
            is_present=lead > 0 if lead else None,
        )


def _narration(text: str) -> str:
    return _SPEECH.sub(" ", text)


def _lead_of_present(narration: str) -> int:
    """How many more verbs are in the present tense than in the past."""
    words = words_of(narration)
    pairs = pairwise(["", *words])
    past = sum(is_past(word) and before not in BEFORE_A_PARTICIPLE for before, word in pairs)
    verbs = (found.split()[1] for found in _SUBJECT_AND_VERB.findall(narration))
    return sum(word in PRESENT for word in words) + sum(not is_past(verb) for verb in verbs) - past
