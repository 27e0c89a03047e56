"""Pinyin for verse: the reading of each character that its word and the meter call for."""

from collections.abc import Sequence

from inkwright.engines.poem.prosody.book import Reading, simplified, tones
from inkwright.engines.poem.prosody.books import find_book
from inkwright.engines.poem.prosody.judging import scan
from inkwright.engines.poem.prosody.mandarin import called_for, syllables
from inkwright.engines.poem.prosody.pasted import Paste, Run
from inkwright.engines.poem.prosody.recognition import recognise
from inkwright.engines.poem.prosody.tones import EITHER, is_beat


def pinyin(lines: Sequence[str]) -> list[list[str]]:
    """A syllable for each character of a poem's lines, or "" for one that has none."""
    text = "".join(lines)
    if not text:
        return [[] for _ in lines]
    verdict = recognise(Paste([Run(line, "。") for line in lines if line], []))
    wanted = [tone for line in verdict.wanted for tone in line]
    metrical = iter(wanted if len(wanted) == len(text) else [EITHER] * len(text))
    return [
        [_syllable(line, column, found, next(metrical)) for column, found in enumerate(readings)]
        for line, readings in zip(lines, scan(lines, find_book()).readings, strict=True)
    ]


def _syllable(line: str, column: int, old: list[Reading], metrical: int) -> str:
    own = dict(syllables(line[column]) or syllables(simplified(line[column])))
    common = [syllable for syllable, usage in own.items() if usage != "rare"]
    in_word = [s for s in own if s == called_for("".join(map(simplified, line)), column)]
    # The entering tone (入声) is gone, so it says nothing of today's tones.
    is_telling = all(reading.group.tone_name != "入" for reading in old)
    tone = (tones(old) & metrical or tones(old)) if is_telling else EITHER
    in_tone = [syllable for syllable in in_word + common if syllable.tone & tone]
    # On a beat, the meter outranks today's dictionary: 不胜簪 is bù shēng zān.
    ranked = in_tone + in_word if is_beat(line, column) else in_word + in_tone
    return next((syllable.pinyin for syllable in ranked + common), "")
