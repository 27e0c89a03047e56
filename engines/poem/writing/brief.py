"""Reading the options: which form, which of the user's characters go where, and in what script."""

import re
from dataclasses import dataclass, field, replace

from inkwright.engines.poem.options import Phrase, PoemOptions
from inkwright.engines.poem.prosody.meter import FORMS, Form
from inkwright.engines.poem.prosody.rhymes import Group, find_group
from inkwright.engines.poem.script import Script, script_of, to_model_script
from inkwright.engines.poem.writing.keywords import (
    LONGEST_KEYWORD,
    MAX_KEYWORDS,
    keywords_of,
    leaning,
)
from inkwright.han import HAN, HAN_RUN
from inkwright.language import say
from inkwright.models.errors import InkwrightError
from inkwright.models.verse.themes import Themes

MAX_ACROSTIC = 8

_FOREIGN = re.compile(rf"[^\W_{HAN}]")


@dataclass(frozen=True)
class Brief:
    form: Form | None  # None is free.
    script: Script
    rhyme: Group | None
    placed: list[Phrase] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)  # To go wherever the meter has room.
    leaning: dict[str, float] = field(default_factory=dict)
    discarded: str = ""  # A line that is being replaced, and must not come back.
    is_opening: bool = False  # Whether `placed` runs on from line to line.
    notes: list[str] = field(default_factory=list)


def read_brief(options: PoemOptions, themes: Themes) -> Brief:
    runs = HAN_RUN.findall(options.text)
    is_needed = options.text.strip() or options.mode != "theme"
    if (is_needed and not runs) or (options.mode != "theme" and _FOREIGN.search(options.text)):
        raise InkwrightError(
            "Give the text in Chinese characters, like /poem 春 or /poem 明月 故乡."
        )
    if options.rhyme and options.form == "free":
        raise InkwrightError(
            "Form free keeps to no rhyme group: leave out rhyme, or choose a form."
        )
    brief = Brief(
        form=None if options.form == "free" else FORMS[options.form],
        script=options.script or script_of(options.text) or "simplified",
        rhyme=find_group(options.rhyme) if options.rhyme else None,
    )
    if options.mode == "theme":
        brief = _on_theme(brief, runs, themes)
        if _FOREIGN.search(options.text):
            brief.notes.append(say("Only the Chinese characters of your text were used."))
    elif options.mode == "acrostic":
        brief = _acrostic(brief, "".join(runs))
    else:
        brief = _opening(brief, runs, is_form_chosen="form" in options.model_fields_set)
    if revision := options.revision:
        lines, number = revision.lines, revision.line
        kept = [Phrase(line, n) for n, line in enumerate(lines) if n != number]
        kept += [phrase for phrase in revision.own if phrase.line == number]
        form = Form(len(lines), len(lines[0]))
        script = script_of("".join(lines)) or brief.script
        return Brief(form, script, brief.rhyme, kept, [], brief.leaning, lines[number])
    return brief


def _on_theme(brief: Brief, runs: list[str], themes: Themes) -> Brief:
    found = [[run] if len(run) <= LONGEST_KEYWORD else keywords_of(run, themes) for run in runs]
    keywords = list(dict.fromkeys(word for words in found for word in words))
    most = max(MAX_KEYWORDS, brief.form.lines if brief.form else 0)
    is_reduced = any(len(run) > LONGEST_KEYWORD for run in runs)
    if len(keywords) > most and not is_reduced:
        raise InkwrightError("This form has room for {most} keywords: give fewer.", most=most)
    keywords = keywords[:most]
    notes = [say("Keywords: {words}", words="、".join(keywords))] if is_reduced and keywords else []
    lean = leaning(map(to_model_script, keywords), themes)
    return replace(brief, keywords=keywords, leaning=lean, notes=notes)


def _acrostic(brief: Brief, heads: str) -> Brief:
    if len(heads) > MAX_ACROSTIC:
        raise InkwrightError(
            "An acrostic takes up to {most} characters, not {count}.",
            most=MAX_ACROSTIC,
            count=len(heads),
        )
    form = brief.form and Form(
        max(brief.form.lines, 4 if len(heads) <= 4 else 8), brief.form.length
    )
    if form and form != brief.form:
        brief.notes.append(
            say("So many characters need the eight lines of a {form}.", form=form.name)
        )
    return replace(brief, form=form, placed=[Phrase(head, n) for n, head in enumerate(heads)])


def _opening(brief: Brief, runs: list[str], is_form_chosen: bool) -> Brief:
    if brief.form is None:
        placed = [Phrase(run, line) for line, run in enumerate(runs)]
        return replace(brief, placed=placed, is_opening=True)
    lines, length = brief.form
    text = "".join(runs)
    if not is_form_chosen:
        length = next((n for n in (length, 5, 7) if len(runs[0]) % n == 0), length)
        lines = lines if len(text) < lines * length else 8
    form = Form(lines, length)
    if len(text) >= lines * length:
        raise InkwrightError(
            "{count} characters leave nothing to write in a {form}: give fewer, or judge a"
            " whole poem with /check.",
            count=len(text),
            form=form.name,
        )
    pieces = [text[at : at + length] for at in range(0, len(text), length)]
    return replace(brief, form=form, placed=[Phrase(piece, n) for n, piece in enumerate(pieces)])
