"""A verdict as text: its form and rhyme, every character's tone, the faults and the advice."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from string import ascii_lowercase
from typing import Any

from inkwright.engines.poem.prosody.book import Reading, tones
from inkwright.engines.poem.prosody.terms import book_label, form_label, term
from inkwright.engines.poem.prosody.tones import EITHER, MARKS, is_beat
from inkwright.engines.poem.prosody.verdict import Advice, Fault, Verdict
from inkwright.engines.poem.script import Script, script_of, to_script
from inkwright.language import current_language, say

_UNKNOWN = "？"
_MOST_UNNUMBERED = 8  # Lines, which a reader can count at a glance.


def tone_marks(line: list[list[Reading]]) -> str:
    return "".join(MARKS[tones(found)] if found else _UNKNOWN for found in line)


def summary(verdict: Verdict) -> str:
    """七绝 · 仄起首句入韵 · 十一真"""
    if verdict.form is None:
        return ""
    script = _script(verdict)
    name = verdict.form.traditional_name if script == "traditional" else verdict.form.name
    parts = [verdict.scheme.name if verdict.scheme else "", _rhymes(verdict)]
    return " · ".join([name, *(to_script(part, script) for part in parts if part)])


def description(verdict: Verdict) -> str:
    """The summary for a reader of the current language, with the rhyme book."""
    if verdict.form is None:
        return ""
    if current_language() != "en":
        return _heading(verdict)
    rhyme = _rhymes(verdict) and f"rhyme {to_script(_rhymes(verdict), _script(verdict))}"
    parts = [f"{summary(verdict).split()[0]} ({form_label(verdict.form)})", rhyme]
    return " · ".join(filter(None, [*parts, book_label(verdict.book.name)]))


def fault_lines(verdict: Verdict) -> list[str]:
    return [_remark(fault, verdict) for fault in verdict.faults]


def chart(verdict: Verdict) -> str:
    if not verdict.rest:
        return "\n".join([*_poem(verdict), *_legend([verdict])]).strip()
    poems = [verdict, *verdict.rest]
    rows = [
        row
        for number, poem in enumerate(poems, 1)
        for row in (say("Poem {number}", number=number), *_poem(poem))
    ]
    return "\n".join([*rows, *_legend(poems)]).strip()


def as_json(verdict: Verdict) -> dict[str, Any]:
    """A set has the keys of its first poem, but `regulated` is of all, and `poems` has each."""
    keys = {
        "regulated": verdict.regulated,
        "form": verdict.form and verdict.form.name,
        "book": verdict.book.name,
        "summary": summary(verdict),
        "lines": verdict.lines,
        "tones": [tone_marks(line) for line in verdict.readings],
        "faults": [asdict(fault) for fault in verdict.faults],
        "advice": [asdict(advice) for advice in verdict.advice],
    }
    if verdict.rest:
        keys["poems"] = [as_json(poem) for poem in (replace(verdict, rest=[]), *verdict.rest)]
    return keys


def _poem(verdict: Verdict) -> Iterator[str]:
    if verdict.form is None:
        yield from (_no_form(verdict), "")
        return
    yield _heading(verdict)
    if current_language() == "en":
        yield _in_english(verdict)
    yield from ("", *_rows(verdict), "", *(fault_lines(verdict) or [say("In meter.")]), "")
    if verdict.advice:
        yield from (say("Advice:"), *(_remark(advice, verdict) for advice in verdict.advice), "")


def _no_form(verdict: Verdict) -> str:
    if verdict.named is None:
        return say(
            "This is not one of these forms: 绝句, 律诗 or 排律, whose lines all have five"
            " characters or all seven; a couplet; or a 词 to a known tune. For a 词, give its tune"
            " as the title."
        )
    if verdict.named.genre == "couplet":
        return say("A couplet needs two halves with the same pauses: give each on its own row.")
    return say(
        "This is not the shape of {form}, which usually has {size} characters, in lines of"
        " {lengths}. This has {count}.",
        form=verdict.named.name,
        size=sum(verdict.named.lengths),
        lengths=", ".join(map(str, verdict.named.lengths)),
        count=sum(map(len, verdict.lines)),
    )


def _heading(verdict: Verdict) -> str:
    book = verdict.book.name
    if _script(verdict) == "traditional":
        book = book.replace("韵", "韻").replace("词", "詞")
    return f"{summary(verdict)} · {book}"


def _in_english(verdict: Verdict) -> str:
    assert verdict.form
    parts = [form_label(verdict.form)]
    if verdict.form.genre == "shi" and verdict.scheme:
        parts.append("first line rhymed" if verdict.scheme.rhymes[0] else "first line unrhymed")
    text = ", ".join([*parts, f"judged by {book_label(verdict.book.name)}"])
    return text[0].upper() + text[1:]


def _rows(verdict: Verdict) -> Iterator[str]:
    """A 词 has a letter for each of its rhymes, and a faulty line has the tones that it needs."""
    assert verdict.form
    is_tune, faulty = verdict.form.genre == "ci", {fault.line - 1 for fault in verdict.faults}
    for line, characters in enumerate(verdict.lines):
        if is_tune and line in verdict.form.stanzas[1:]:
            yield ""
        cells = [characters, tone_marks(verdict.readings[line])]
        if len(verdict.lines) > _MOST_UNNUMBERED:
            cells.insert(0, f"{line + 1:02}")
        if is_tune and verdict.scheme and (rhyme := verdict.scheme.rhymes[line]):
            cells.append(ascii_lowercase[rhyme.number])
        if line in faulty:
            cells.append(f"✗ {_needed_tones(verdict, line)}".strip())
        yield "　".join(cells)


def _needed_tones(verdict: Verdict, line: int) -> str:
    """Nothing, if the line has them already."""
    wanted, found = verdict.wanted[line] if verdict.wanted else [], verdict.readings[line]
    has_them = len(wanted) == len(found) and all(map(int.__and__, wanted, map(tones, found)))
    return "" if has_them else "".join(MARKS[tone] for tone in wanted)


def _remark(remark: Fault | Advice, verdict: Verdict) -> str:
    name = to_script(remark.name, _script(verdict))
    return say(
        "Line {line}, character {position}: {name}, {explanation}.",
        line=remark.line,
        position=remark.position,
        name=f"{name} ({term(remark.name)})" if current_language() == "en" else name,
        explanation=remark.explanation,
    )


def _legend(poems: list[Verdict]) -> Iterator[str]:
    judged = [poem for poem in poems if poem.form]
    if judged and current_language() == "en":
        yield "平 is a level tone, and 仄 an oblique one."
    if any(_needed_tones(poem, fault.line - 1) for poem in judged for fault in poem.faults):
        yield say("After ✗ come the tones that the line needs, where 中 is either.")
    noted: dict[str, dict[str, None]] = {}
    for poem in judged:
        for line, characters in enumerate(poem.lines):
            for column, character in enumerate(characters):
                for note in _notes(poem, line, column):
                    noted.setdefault(note, {})[character] = None
    for note, some in noted.items():
        yield say("{note}: {characters}", note=note, characters=" ".join(some))


def _notes(verdict: Verdict, line: int, column: int) -> Iterator[str]:
    found, characters = verdict.readings[line][column], verdict.lines[line]
    sources = {reading.source for reading in found}
    usual = [r for r in verdict.book.readings(characters[column]) if r.usage == "usual"]
    if not found:
        yield say("？ marks a gap in the rhyme table, not judged")
    elif tones(found) == EITHER:
        yield say("中 marks two readings, either of which may fit")
    elif is_beat(characters, column) and tones(found + usual) == EITHER:
        yield say("Of two readings, the one that suits the word was taken")
    if sources == {"poets"}:
        yield say("Derived from Tang and Song usage, not from the rhyme book")
    elif "today" in sources and "book" not in sources:
        yield say("Not in the rhyme book, so judged by today's sound")


def _rhymes(verdict: Verdict) -> str:
    return "、".join(dict.fromkeys(group.name for group in verdict.rhymes.values()))


def _script(verdict: Verdict) -> Script:
    return script_of("".join(verdict.lines)) or "simplified"
