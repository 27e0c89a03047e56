"""Where the user's characters go in each mode, and the form that they need."""

from collections.abc import Sequence
from typing import NamedTuple

from inkwright.engines.poem.options import Phrase, Revision
from inkwright.engines.poem.prosody.forms import form_named
from inkwright.engines.poem.prosody.regulated import regulated
from inkwright.engines.poem.prosody.template import Template
from inkwright.engines.poem.prosody.verdict import Verdict
from inkwright.language import say
from inkwright.models.errors import InkwrightError

_MOST_HEADS = 8  # Unless a longer form was chosen.


class Layout(NamedTuple):
    template: Template | None  # None is free.
    placed: Sequence[Phrase] = ()
    notes: Sequence[str] = ()


def acrostic(template: Template | None, heads: str) -> Layout:
    notes = []
    if template and template.genre == "shi" and len(template.lines) < len(heads) <= _MOST_HEADS:
        template = regulated(_MOST_HEADS, template.lengths[0])
        notes.append(
            say("So many characters need the eight lines of a {form}.", form=template.name)
        )
    lines = list(range(_MOST_HEADS))
    if template and (template.genre == "ci" or len(template.lines) > _MOST_HEADS):
        # A line that repeats another (叠) cannot have a head of its own.
        lines = [n for n in range(len(template.lines)) if (n, 0) not in template.repeats]
    if len(heads) > len(lines):
        raise InkwrightError(
            "An acrostic takes up to {most} characters, not {count}.",
            most=len(lines),
            count=len(heads),
        )
    return Layout(template, list(map(Phrase, heads, lines)), notes)


def opening(template: Template | None, runs: Sequence[str], is_form_chosen: bool) -> Layout:
    if template is None:
        return Layout(None, [Phrase(run, line) for line, run in enumerate(runs)])
    text = "".join(runs)
    if template.genre == "shi" and not is_form_chosen:
        lines, length = len(template.lines), template.lengths[0]
        length = next((n for n in (length, 5, 7) if len(runs[0]) % n == 0), length)
        template = regulated(lines if len(text) < lines * length else max(lines, 8), length)
    if len(text) >= sum(template.lengths):
        raise InkwrightError(
            "{count} characters leave nothing to write in a {form}: give fewer, or judge a"
            " whole poem with /check.",
            count=len(text),
            form=template.name,
        )
    return Layout(template, [Phrase(piece, n) for n, piece in enumerate(template.cut(text))])


def reply(original: Verdict) -> Layout:
    """次韵: the same form, and the same rhyme characters in the same places."""
    if original.form is None:
        raise InkwrightError("To be answered, a poem must be a whole 绝句, 律诗, 排律 or 词.")
    ends = {line: original.lines[line] for line in original.rhyme_places}
    placed = [Phrase(text[-1], line, len(text) - 1) for line, text in ends.items()]
    return Layout(original.form, placed)


def revised(revision: Revision, first_template: Template | None) -> Layout:
    """`first_template` is the one that the request would get today, which may not be the poem's."""
    lines, number = revision.lines, revision.line
    lengths = tuple(map(len, lines))
    tune = form_named(revision.tune) if revision.tune else None
    candidates = [first_template, tune.template() if tune else None]
    fitting = (template for template in candidates if template and template.lengths == lengths)
    kept = [Phrase(line, n) for n, line in enumerate(lines) if n != number]
    kept += [phrase for phrase in revision.own if phrase.line == number]
    return Layout(next(fitting, None) or regulated(len(lines), lengths[0]), kept)
