"""A verdict as text: every character's tone, then the scheme, the rhyme and the faults."""

from dataclasses import asdict

from inkwright.engines.poem.prosody.checker import Verdict
from inkwright.engines.poem.prosody.rhymes import EITHER, LEVEL, OBLIQUE, Reading, tones
from inkwright.engines.poem.script import Script, script_of, to_script
from inkwright.language import say

_MARKS = {LEVEL: "平", OBLIQUE: "仄", EITHER: "中"}
_UNKNOWN = "？"


def tone_marks(line: list[list[Reading]]) -> str:
    return "".join(_MARKS[tones(found)] if found else _UNKNOWN for found in line)


def summary(verdict: Verdict) -> str:
    """七绝 · 仄起首句入韵 · 十一真"""
    if verdict.form is None:
        return ""
    scheme = verdict.scheme.scheme_name(verdict.form.length) if verdict.scheme else ""
    parts = [verdict.form.name.replace("绝", "絕"), scheme, verdict.rhyme and verdict.rhyme.name]
    return to_script(" · ".join(filter(None, parts)), _script(verdict))


def fault_lines(verdict: Verdict) -> list[str]:
    return [
        say(
            "Line {line}, character {position}: {name}, {explanation}.",
            **asdict(fault) | {"name": to_script(fault.name, _script(verdict))},
        )
        for fault in verdict.faults
    ]


def chart(verdict: Verdict) -> str:
    if verdict.form is None:
        return say(
            "This is not one of these forms: 五绝, 七绝, 五律 or 七律, which have four or eight"
            " lines, all of five characters or all of seven."
        )
    marks = [tone_marks(line) for line in verdict.readings]
    faulty = {fault.line for fault in verdict.faults}
    rows = [
        f"{line}　{mark}{'　✗' if number in faulty else ''}"
        for number, (line, mark) in enumerate(zip(verdict.lines, marks, strict=True), 1)
    ]
    judgement = fault_lines(verdict) or [say("In meter.")]
    return "\n".join([summary(verdict), "", *rows, "", *judgement, *_legend(verdict, marks)])


def _legend(verdict: Verdict, marks: list[str]) -> list[str]:
    characters = "".join(verdict.lines)
    marked = list(zip(characters, "".join(marks), strict=True))
    found = [found for line in verdict.readings for found in line]
    kinds = {
        say("中 marks two readings, either of which may fit"): [c for c, m in marked if m == "中"],
        say("？ marks a gap in the rhyme table, not judged"): [
            c for c, m in marked if m == _UNKNOWN
        ],
        say("Derived from Tang and Song usage, not from the rhyme book"): [
            character
            for character, readings in zip(characters, found, strict=True)
            if any(reading.derived for reading in readings)
        ],
    }
    return [f"{kind}: {' '.join(dict.fromkeys(some))}" for kind, some in kinds.items() if some]


def _script(verdict: Verdict) -> Script:
    return script_of("".join(verdict.lines)) or "simplified"
