"""A prompt as people type it, brought to the form that the model's books have."""

import re

from inkwright.engines.prose.storyteller import Storyteller
from inkwright.engines.prose.words import WORD, words_of
from inkwright.models.prose.model import Reading

_MOST_HEALED = 6  # Tokens at the end of the prompt that may be chosen again.
_ODDS_OF_STOPPING = 30  # At the end of a known word, against within a longer one that it begins.
_FEWEST_TITLE_WORDS = 4  # Fewer words with capitals may be a name.
_SENTENCE_START = re.compile(r"""(?:\A|\n|[.!?]["']? | ")["']?\Z""")


def in_sentence_case(teller: Storyteller, prompt: str) -> str:
    """Without capitals that only shout or make a headline. The length stays the same."""
    words = WORD.findall(prompt)
    is_headline = len(words) >= _FEWEST_TITLE_WORDS and all(w[0].isupper() for w in words)
    is_all_capitals = is_headline or prompt.isupper()

    def calmed(found: re.Match[str]) -> str:
        word, before = found[0], prompt[max(0, found.start() - 4) : found.start()]
        small, capital = word.lower(), word.capitalize()
        is_shouted = word.isupper() and len(word) > 1 and small in teller.lexicon
        if not (is_all_capitals or is_shouted) or word == "I" or len(small) != len(word):
            return word
        # A word that the books mostly have with a capital takes fewer tokens so.
        as_small, as_capital = (len(teller.model.tokenizer.encode(w)) for w in (small, capital))
        is_name = small not in teller.lexicon or as_capital < as_small
        is_suffix = before[-1:] == "'" and before[-2:-1].isalpha()
        return capital if _SENTENCE_START.search(before) or (is_name and not is_suffix) else small

    return WORD.sub(calmed, prompt)


def to_heal(teller: Storyteller, prompt: str, tokens: list[int]) -> tuple[int, str]:
    """How many of the prompt's last tokens to choose again as one that covers them, and their text.

    A word that is cut short is encoded unlike the start of the whole word, which would mislead.
    """
    *earlier, last = words_of(prompt)
    if teller.lexicon.has_word_beginning(last) or any(word.startswith(last) for word in earlier):
        for count in range(min(len(tokens), _MOST_HEALED), 0, -1):
            tail = "".join(teller.additions[tokens[-count:]])
            is_typed = teller.writable[tokens[-count:]].all() and prompt.endswith(tail.lstrip())
            if is_typed and teller.covering(tail).any():
                return count, tail
    return 0, ""


def is_cut_short(teller: Storyteller, reading: Reading, tokens: list[int], tail: str) -> bool:
    """Whether a known word, which `tokens` would end after `reading`, begins a longer one."""
    covered = reading.predict()[teller.covering(tail)].sum()
    whole, reading = 1.0, reading.bookmark()
    for token in tokens:
        whole *= float(reading.predict()[token])
        reading.read(token)
    whole *= float(reading.predict()[~teller.joins_word].sum())
    return bool(covered > _ODDS_OF_STOPPING * whole)
