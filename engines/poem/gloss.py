"""A poem for a reader without Chinese: how each line sounds, and what each word means."""

from collections.abc import Iterator

from inkwright.engines.poem.prosody.pinyin import pinyin
from inkwright.engines.poem.script import to_model_script
from inkwright.engines.poem.understanding.meanings import senses
from inkwright.engines.protocol import Generation
from inkwright.han import HAN_RUN
from inkwright.language import say


def gloss(generation: Generation) -> str:
    whole = generation.lead + generation.text
    lines = HAN_RUN.findall(whole)
    # Converted as a whole, since one line alone may not show which script it is in.
    standard = HAN_RUN.findall(to_model_script(whole))
    blocks = [
        f"{line}\n{' '.join(syllables)}\n{' · '.join(_senses_of(spelling))}"
        for line, syllables, spelling in zip(lines, pinyin(lines), standard, strict=True)
    ]
    return "\n\n".join([say("A word-by-word gloss, not a translation:"), *blocks])


def _senses_of(line: str) -> Iterator[str]:
    at = 0
    while at < len(line):
        # The rhythm is 2 + 2 + 3, so only in the last three may a word begin off the beat.
        may_pair = at % 2 == 0 or at == len(line) - 2
        word = line[at : at + 2] if may_pair and line[at : at + 2] in senses() else line[at]
        yield senses().get(word, word)
        at += len(word)
