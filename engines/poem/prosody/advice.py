"""What a teacher would add: remarks on what breaks no rule, and ways to mend what does."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Protocol

from inkwright.engines.poem.prosody.book import Reading, simplified, tones
from inkwright.engines.poem.prosody.books import MODERN_BOOKS
from inkwright.engines.poem.prosody.judging import judge
from inkwright.engines.poem.prosody.mandarin import syllables
from inkwright.engines.poem.prosody.parallelism import is_weak, likeness
from inkwright.engines.poem.prosody.template import Template
from inkwright.engines.poem.prosody.tones import EITHER, is_beat
from inkwright.engines.poem.prosody.usage import leans_against
from inkwright.engines.poem.prosody.verdict import Advice, Mend, Verdict
from inkwright.engines.poem.script import script_of, to_script
from inkwright.language import say

_REPLACEMENTS, _CANDIDATES = 3, 8  # A candidate may fail by the word that it makes.


class Ranker(Protocol):
    def __call__(
        self,
        lines: Sequence[str],
        line: int,
        column: int,
        allowed: Callable[[str], bool],
        count: int,
    ) -> list[str]:
        """The allowed characters that read best in that place, in the model's script."""


def replacements(verdict: Verdict, mend: Mend, rank: Ranker) -> Advice | None:
    book, lines, template = verdict.book, verdict.lines, verdict.form
    assert template
    script, used = script_of("".join(lines)) or "simplified", {*map(simplified, "".join(lines))}

    def is_allowed(character: str) -> bool:
        usual = book.usual_readings(character)
        if not usual or not tones(usual) & mend.tone or simplified(character) in used:
            return False
        if not mend.rhymes:
            return True
        return bool(book.rhyme_mask(book.read(character)[0], mend.tone) & mend.rhymes)

    def mends(character: str) -> bool:
        line = lines[mend.line]
        changed = line[: mend.column] + character + line[mend.column + 1 :]
        after = judge([*lines[: mend.line], changed, *lines[mend.line + 1 :]], template, book)
        return len(after.faults) < len(verdict.faults)

    ranked = rank(lines, mend.line, mend.column, is_allowed, _CANDIDATES)
    candidates = dict.fromkeys(to_script(character, script) for character in ranked)
    found = list(islice(filter(mends, candidates), _REPLACEMENTS))
    why = say(
        "in place of {character}, try {others}",
        character=lines[mend.line][mend.column],
        others="、".join(found),
    )
    return Advice(mend.line + 1, mend.column + 1, "換字", why, found) if found else None


def remarks(verdict: Verdict) -> list[Advice]:
    template = verdict.form
    if not template or tuple(map(len, verdict.lines)) != template.lengths:
        return []
    return [
        *_doubtful(verdict, template),
        *_repeated(verdict, template),
        *_crowded(verdict),
        *_unparallel(verdict, template),
    ]


def _doubtful(verdict: Verdict, template: Template) -> Iterator[Advice]:
    """多音字: a character that passes by the less likely of its readings. Only sense can tell."""
    script = script_of("".join(verdict.lines)) or "simplified"
    for line, column, reading in _strained_readings(verdict, template):
        why = say(
            "{character} fits only if you mean {reading}, which is its less likely reading here",
            character=verdict.lines[line][column],
            reading=to_script(reading.group.label, script),
        )
        yield Advice(line + 1, column + 1, "多音", why)


def _strained_readings(verdict: Verdict, template: Template) -> Iterator[tuple[int, int, Reading]]:
    if not verdict.scheme or verdict.book.name in MODERN_BOOKS:
        return
    for line, rhyme in enumerate(verdict.scheme.rhymes):
        plain, readings = "".join(map(simplified, verdict.lines[line])), verdict.readings[line]
        for column, wanted in enumerate(verdict.wanted[line]):
            is_open = wanted != EITHER == tones(readings[column]) and is_beat(plain, column)
            if is_open and leans_against(plain, column, wanted):
                fitting = [r for r in readings[column] if r.group.tone == wanted]
                yield from ((line, column, reading) for reading in fitting[:1])
        if rhyme and rhyme.number in verdict.rhymes and template.genre != "ci":
            own = [r for r in readings[-1] if r.group.tone == rhyme.tone]
            usual = {r.group.family for r in own if r.usage == "usual"}
            family = verdict.rhymes[rhyme.number].family
            if usual and family not in usual:
                fitting = [r for r in own if r.group.family == family]
                yield from ((line, len(plain) - 1, reading) for reading in fitting[:1])


def _repeated(verdict: Verdict, template: Template) -> Iterator[Advice]:
    """重字. A character that comes again within its line (叠字, 花开花落) is taken as meant."""
    faulted = {(fault.line, fault.position) for fault in verdict.faults}
    seen: set[str] = set()
    again: dict[str, tuple[int, int]] = {}
    for line, characters in enumerate(verdict.lines):
        for column, character in enumerate(characters):
            place = line + 1, column + 1
            is_excused = (line, column) in template.repeats or place in faulted
            if character in seen and not is_excused:
                again.setdefault(character, place)
        seen |= set(characters)
    if again and template.genre != "couplet":
        why = say("in more than one line: {characters}", characters="、".join(again))
        yield Advice(*min(again.values()), "重字", why)


def _crowded(verdict: Verdict) -> Iterator[Advice]:
    """挤韵: a character within a line that chimes with the rhyme at its end, then and today."""
    rhymes = verdict.scheme.rhymes if verdict.scheme else ()
    for line, rhyme in enumerate(rhymes):
        if not rhyme or rhyme.number not in verdict.rhymes:
            continue
        characters, family = verdict.lines[line], verdict.book.bit(verdict.rhymes[rhyme.number])
        last = characters[-1]
        # Next to the rhyme, such a character makes a rhyming word (叠韵), as in 阑干.
        for column, character in enumerate(characters[:-2]):
            own = verdict.book.rhyme_mask(verdict.readings[line][column], rhyme.tone)
            if own & family and character != last and _final(character) == _final(last):
                why = say(
                    "{character} chimes with the rhyme, {rhyme}", character=character, rhyme=last
                )
                yield Advice(line + 1, column + 1, "擠韻", why)


def _final(character: str) -> str:
    return next((syllable.final for syllable, _ in syllables(character)), character)


def _unparallel(verdict: Verdict, template: Template) -> Iterator[Advice]:
    for above, below in template.parallels if verdict.scheme else ():
        upper, lower = verdict.lines[above], verdict.lines[below]
        doubles = [list(map(str.__eq__, line, line[1:])) for line in (upper, lower)]
        if doubles[0] != doubles[1]:
            column = list(map(bool.__ne__, *doubles)).index(True)
            why = say(
                "a doubled character should face another, but {upper} faces {lower}",
                upper=upper[column : column + 2],
                lower=lower[column : column + 2],
            )
        elif is_weak(upper, lower):
            column = min(range(len(upper)), key=lambda n: likeness(upper[n], lower[n]))
            why = say(
                "this answers line {other} only loosely: poets seldom set {lower} against a word"
                " like {upper}",
                other=above + 1,
                upper=upper[column],
                lower=lower[column],
            )
        else:
            continue
        yield Advice(below + 1, column + 1, "對仗", why)
