"""Switch off each weight of the story decoder in turn, and count the fault that it is there for.

python benchmarks/story_steering.py [--model DIR]
"""

import argparse
import re
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

import numpy as np
import story_prompts
from story_quality import ENGINE, WORDS, in_rounds, repeated_share

from inkwright.engines.prose import steering
from inkwright.engines.prose.words import words_of
from inkwright.engines.protocol import Generation

PEOPLE = r"\b(?:m[ae]n|wom[ae]n|boys?|girls?|child|children|lady|doctor|captain|king)\b"
NARRATOR = r"\b(?:I|[Mm][ey]|[Ww]e)\b"


def narration(text: str) -> str:
    return re.sub(r"""("[^"]*")|(?<!\w)'[A-Z].*?[,.!?]'""", " ", text)


def opening(story: Generation) -> str:
    return "".join(re.findall(r"\s*\S+", story.text)[:30])


def brings_in(pattern: str, story: Generation, text: str) -> bool:
    return any(word.lower() not in words_of(story.lead) for word in re.findall(pattern, text))


def repeats_words(story: Generation) -> float:
    long = [word for word in words_of(story.text) if len(word) > 4]
    return 1 - len(set(long)) / len(long) if long else 0


def changes_voice(story: Generation) -> bool:
    lead, text = narration(story.lead), narration(story.text)
    if re.search(r"\b(?:is|checks|sighs)\b", lead) and re.search(r"\b(?:was|were|had)\b", text):
        return True
    return bool(re.search(NARRATOR, text) and not re.search(NARRATOR, lead.replace("i ", "I ")))


def loses_narrator(story: Generation) -> bool | None:
    has_one = re.search(NARRATOR, narration(story.lead).replace("i ", "I "))
    return not re.search(NARRATOR, narration(opening(story))) if has_one else None


def drops_things(story: Generation) -> bool | None:
    things = re.findall(r"\b(?i:the|an?|his|her|my|your) (\w+)", story.lead)
    return set(things).isdisjoint(words_of(story.text)) if things else None


def drops_name(story: Generation) -> bool | None:
    name = re.search("Zara|Kowalski|Hana|Kael|Bren|Lucia|Diego|Amara|Ben", story.lead)
    return name[0] not in story.text if name else None


# A measure is None for a prompt that it does not apply to.
FAULTS: dict[str, tuple[str, Callable[[Generation], float | None]]] = {
    "_ECHO": ("Runs of three words that repeat", lambda s: repeated_share(s.lead, s.text, 3)),
    "_WEARINESS": ("Long words that repeat", repeats_words),
    "_VOICE": ("Replies that change person or tense", changes_voice),
    "_NARRATOR": ("Openings that lose the narrator", loses_narrator),
    "_STRANGER": ("Openings with a new person", lambda s: brings_in(PEOPLE, s, opening(s))),
    "_NEW_NAME": (
        "Replies with a new name",
        lambda s: brings_in(r"(?<=[a-z,] )[A-Z][a-z]+", s, s.text),
    ),
    "_SUBJECT": ("Replies with none of the prompt's things", drops_things),
    "Reminder": ("Replies without the prompt's name", drops_name),
    "_SPEECH": ("Words that are speech", lambda s: 1 - len(narration(s.text)) / len(s.text)),
    "_EARLY_BREAK": ("Openings with a new paragraph", lambda s: "\n" in opening(s)),
    "_HASTE": ("Replies 30% too long", lambda s: len(s.text.split()) > 1.3 * WORDS),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, default=ENGINE.shipped_model)
    teller = ENGINE.load(parser.parse_args().model)
    prompts = story_prompts.FOR_TUNING
    usual = in_rounds(teller, prompts, 5 * len(prompts))
    for weight, (fault, measure) in FAULTS.items():
        with patch.object(steering, weight, (lambda *_: None) if weight == "Reminder" else 0):
            without = in_rounds(teller, prompts, len(usual))
        off, on = ([m for m in map(measure, each) if m is not None] for each in (without, usual))
        print(f"{fault}: {np.mean(off):.1%} without {weight}, and {np.mean(on):.1%} with it")


if __name__ == "__main__":
    main()
