"""Judging lines against one template, by one rhyme book."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from inkwright.engines.poem.prosody.book import RhymeBook, tones
from inkwright.engines.poem.prosody.rhyme_faults import rhyme_faults, rhyme_groups
from inkwright.engines.poem.prosody.template import Rhyme, Scheme, Template
from inkwright.engines.poem.prosody.tone_faults import Match, Scansion, match, tone_faults
from inkwright.engines.poem.prosody.tones import OBLIQUE
from inkwright.engines.poem.prosody.verdict import Advice, Fault, Mend, Verdict
from inkwright.engines.poem.script import script_of
from inkwright.language import say

GAP = "□"  # In place of a missing character. It fits anywhere.
_PARTICLES = "之也而其以于於乎者矣"  # The halves of a couplet may share these, face to face.


def judge(lines: Sequence[str], template: Template, book: RhymeBook) -> Verdict:
    """There is a line for each of the template's, but it may be too long or too short."""
    for index, length in enumerate(template.lengths):
        if len(lines[index]) != length:
            return _judge_miscounted(lines, index, template, book)
    poem = scan(lines, book)
    if template.genre == "shi" and (old_style := _oblique_rhymed(template, poem)):
        return old_style
    verdicts = (_judge_by(template, poem, *matched) for matched in match(template, poem.tones))
    # A first line that ends in a character with two readings rhymes if it can.
    return min(verdicts, key=lambda verdict: (len(verdict.faults), -len(verdict.rhyme_places)))


def scan(lines: Sequence[str], book: RhymeBook) -> Scansion:
    script = script_of("".join(lines)) or "simplified"
    readings = [book.read(line, script == "traditional") for line in lines]
    return Scansion(lines, readings, [list(map(tones, line)) for line in readings], book, script)


def blanked(lines: Sequence[str], template: Template) -> list[str]:
    """With gaps for each line that has the wrong number of characters."""
    pairs = zip(lines, template.lengths, strict=True)
    return [line if len(line) == length else GAP * length for line, length in pairs]


def _judge_by(template: Template, poem: Scansion, scheme: Scheme, matches: list[Match]) -> Verdict:
    groups = rhyme_groups(poem, scheme.rhymes)
    wanted = {cell: tone for found in matches for cell, tone in found.wanted.items()}
    findings = [
        *(finding for found in matches for finding in tone_faults(template, poem, found)),
        *rhyme_faults(poem, scheme.rhymes, groups, may_repeat=template.genre == "ci"),
        *_unrepeated(template, poem),
        *((fault, Mend(*cell, wanted[cell])) for fault, cell in _shared(template, poem)),
    ]
    findings.sort(key=lambda finding: finding[0])

    def rhyming(mend: Mend) -> Mend:
        rhyme = scheme.rhymes[mend.line]
        if rhyme and rhyme.number in groups and mend.column == template.lengths[mend.line] - 1:
            return mend._replace(rhymes=poem.book.bit(groups[rhyme.number]))
        return mend

    return Verdict(
        lines=list(poem.lines),
        readings=poem.readings,
        book=poem.book,
        form=template,
        scheme=scheme,
        wanted=[[wanted[n, c] for c in range(length)] for n, length in enumerate(template.lengths)],
        rhymes=groups,
        faults=[fault for fault, _ in findings],
        mends=[rhyming(mend) for _, mend in findings if mend],
        advice=[
            Advice(
                passage.lines[rescue.line] + 1,
                1,
                rescue.name,
                say("the rules accept this departure"),
            )
            for passage, _, _, rescues, _ in matches
            for rescue in rescues
        ],
    )


def _oblique_rhymed(template: Template, poem: Scansion) -> Verdict | None:
    """Old-style verse in the shape of regulated verse is told so once, not at every line."""
    endings = [line[-1] for line in poem.tones[1::2]]
    if OBLIQUE not in endings or not all(ending & OBLIQUE for ending in endings):
        return None
    rhymes = (None, Rhyme(0, OBLIQUE)) * len(endings)
    groups = rhyme_groups(poem, rhymes)
    if any(rhyme_faults(poem, rhymes, groups, may_repeat=True)):
        return None
    fault = Fault(2, len(poem.lines[1]), "仄韻", say("an oblique rhyme, as in old-style verse"))
    return Verdict(
        list(poem.lines), poem.readings, poem.book, template, rhymes=groups, faults=[fault]
    )


def _unrepeated(template: Template, poem: Scansion) -> Iterator[tuple[Fault, None]]:
    for line, characters in enumerate(poem.lines):
        sources = [template.repeats[cell] for cell in sorted(template.repeats) if cell[0] == line]
        repeated = "".join(poem.lines[at][column] for at, column in sources)
        if not characters.endswith(repeated) and GAP not in characters + repeated:
            why = say("should repeat {characters}", characters=repeated)
            yield Fault(line + 1, len(characters) - len(repeated) + 1, "失疊", why), None


def _shared(template: Template, poem: Scansion) -> Iterator[tuple[Fault, tuple[int, int]]]:
    """The characters of a couplet's lower half that the upper has too."""
    upper = "".join(poem.lines[above] for above, _ in template.parallels).replace(GAP, "")
    for above, below in template.parallels if template.genre == "couplet" else ():
        for column, character in enumerate(poem.lines[below]):
            is_excused = character in _PARTICLES and character == poem.lines[above][column]
            if character in upper and not is_excused:
                why = say("{character} is in the upper line too", character=character)
                yield Fault(below + 1, column + 1, "重字", why), (below, column)


def _judge_miscounted(
    lines: Sequence[str], index: int, template: Template, book: RhymeBook
) -> Verdict:
    """Finds where a line's characters are missing or extra: wherever that explains its tones."""
    typed, length = lines[index], template.lengths[index]
    extra = len(typed) - length

    def mended(start: int) -> str:
        return typed[:start] + GAP * -extra + typed[start + max(extra, 0) :]

    def judged(start: int, poem: Sequence[str]) -> Verdict:
        return judge([*poem[:index], mended(start), *poem[index + 1 :]], template, book)

    # While this line is tried, any other that is miscounted is left blank.
    others = blanked(lines, template)
    counts = [len(judged(start, others).faults) for start in range(min(len(typed), length) + 1)]
    starts = [start for start, count in enumerate(counts) if count == min(counts)]
    doubled = [n for n in starts if extra > 0 and typed[:n].endswith(typed[n : n + extra])]
    first, last = (doubled or starts)[0], (doubled or starts)[-1]

    why = say(
        "the line has {count} {count:character|characters}, and needs {length}",
        count=len(typed),
        length=length,
    )
    if first < last:
        why += say(
            "; the slip is at one of characters {first} to {last}", first=first + 1, last=last + 1
        )
    verdict = judged(first, lines)
    fault = Fault(index + 1, first + 1, "衍字" if extra > 0 else "脫字", why)
    shown = [*verdict.lines[:index], typed, *verdict.lines[index + 1 :]]
    return replace(
        verdict,
        lines=shown,
        readings=scan(shown, book).readings,
        faults=sorted([fault, *(other for other in verdict.faults if other.line != fault.line)]),
        advice=[advice for advice in verdict.advice if advice.line != fault.line],
        mends=[
            mend for mend in verdict.mends if len(lines[mend.line]) == template.lengths[mend.line]
        ],
    )
