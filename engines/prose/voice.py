"""The person and tense that an English story is told in, by the words outside its quotations."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from inkwright.engines.prose.words import words_of

FIRST_PERSON = frozenset("i me my mine myself we us our ours ourselves".split())
SECOND_PERSON = frozenset("you your yours yourself".split())
PRESENT = frozenset("is are am has does says isn aren hasn doesn".split())
# The present of each, after "I" and after "she".
_AUXILIARIES = {
    "was": ("am", "is"),
    "were": ("are", "are"),
    "had": ("have", "has"),
    "could": ("can", "can"),
    "would": ("will", "will"),
    "wasn": ("am", "isn"),
    "weren": ("aren", "aren"),
    "hadn": ("haven", "hasn"),
    "didn": ("don", "doesn"),
    "couldn": ("cannot", "cannot"),
    "wouldn": ("won", "won"),
}
_IRREGULAR = dict(
    pair.split(":")
    for pair in """
    ate:eat became:become began:begin bent:bend bit:bite blew:blow bore:bear broke:break
    brought:bring built:build came:come caught:catch chose:choose clung:cling crept:creep did:do
    drank:drink drew:draw drove:drive dug:dig fell:fall felt:feel flew:fly flung:fling
    forgot:forget fought:fight found:find froze:freeze gave:give got:get grew:grow heard:hear
    held:hold hid:hide hung:hang kept:keep knelt:kneel knew:know laid:lay lay:lie leapt:leap
    led:lead left:leave lit:light lost:lose made:make meant:mean met:meet paid:pay put:put
    ran:run rang:ring rode:ride rose:rise said:say sang:sing sank:sink sat:sit saw:see sent:send
    shone:shine shook:shake shot:shoot slept:sleep slid:slide sought:seek spent:spend
    spoke:speak sprang:spring spun:spin stole:steal stood:stand strode:stride struck:strike
    stuck:stick swam:swim swept:sweep swore:swear swung:swing taught:teach thought:think
    threw:throw told:tell took:take tore:tear understood:understand went:go wept:weep woke:wake
    won:win wore:wear wrote:write agreed:agree
    """.split()
)
BEFORE_A_PLAIN_VERB = frozenset("i you we they".split())
# After these, a form such as "locked" or "lost" is no past tense.
BEFORE_A_PARTICIPLE = frozenset(
    "is are am be been being has have s ve to a an the his her its my your their".split()
)

_SPEECH = re.compile(r"""(?m)"[^"\n]*"?|(?<!\S)'[A-Z].*?(?:[,.!?]'|$)""")
# A line with no subject: "Draws his sword."
_ACTION = re.compile(r"(?m)^[A-Z][a-z]+[^\Wsuia]s (?:an?|the|his|her|their|up|down)\b")
_SUBJECT_AND_VERB = re.compile(  # "Kael sighs", "she waits", "You enter the"
    r"\b(?:[Ss]?[Hh]e|[Ii]t|[Ss]ome(?:one|thing)|(?!The |His |Her |My |Our |Your |Their |Two |All )"
    r"[A-Z]\w+|\d+) [a-z]+[^\Wsuia]s\b|\b(?:I|[Yy]ou|[Ww]e) [a-z]+ (?:an?|the|in|into|up|my|your)\b"
)


def is_past(word: str) -> bool:
    is_regular = word.endswith("ed") and len(word) > 4 and word[-3] != "e"
    return is_regular or word in _IRREGULAR or word in _AUXILIARIES


def in_the_present(past: str, is_word: Callable[[str], bool]) -> tuple[str, str] | None:
    """A verb's forms after "I" and after "she", if they can be told."""
    if past in _AUXILIARIES:
        return _AUXILIARIES[past]
    if past in _IRREGULAR:
        stems = [_IRREGULAR[past]]
    else:  # As for smiled, looked, nodded and cried.
        stems = [past[:-1], past[:-2], past[:-3], past[:-3] + "y"]
    for stem in stems:
        form = re.sub("(?<=[^aeiou])y$", "ie", re.sub("(ch|sh|s|x|o)$", r"\1e", stem)) + "s"
        if is_word(stem) and is_word(form):
            return stem, form
    return None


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
    present = sum(word in PRESENT for word in words) + sum(not is_past(verb) for verb in verbs)
    return present + len(_ACTION.findall(narration)) - past
