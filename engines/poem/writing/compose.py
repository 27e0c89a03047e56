"""Writing one poem from start to finish."""

import re
from collections.abc import Sequence
from typing import Any

from inkwright.engines.poem.options import Phrase, PoemOptions, Revision
from inkwright.engines.poem.prosody import chart
from inkwright.engines.poem.prosody.judging import judge
from inkwright.engines.poem.prosody.template import Template
from inkwright.engines.poem.prosody.verdict import Verdict
from inkwright.engines.poem.writing.brief import read_brief
from inkwright.engines.poem.writing.poet import Poet
from inkwright.engines.poem.writing.titles import title_for
from inkwright.engines.poem.writing.verses import Verses, screened, write_verses
from inkwright.engines.protocol import Generation, Request
from inkwright.han import HAN_RUN
from inkwright.language import say

_MOST_REWRITES = 25  # A menu holds no more.


def compose(poet: Poet, request: Request[PoemOptions]) -> Generation:
    blocklist, revision = screened(request), request.options.revision
    brief = read_brief(request.options, poet.themes, blocklist)
    verses = write_verses(poet, brief, blocklist, request)
    title = revision.title if revision else title_for(verses, brief, poet.themes)
    if blocklist.refuses(title):
        title = ""
    own = revision.own if revision else verses.own
    details = {"heads": brief.heads} if brief.heads else {}
    if brief.template is None:
        text = _free_text(verses)
        return Generation(text=text, title=title, notes=list(brief.notes), details=details)
    verdict = judge(verses.lines, brief.template, brief.book)
    return Generation(
        text=brief.template.text(verses.lines),
        title=title,
        summary=chart.description(verdict),
        notes=[*brief.notes, *bends(verdict)],
        chart=chart.chart(verdict),
        follow_ups=_rewrites(verses.lines, own, title, brief.template),
        details=details,
    )


def bends(verdict: Verdict) -> list[str]:
    faults = chart.fault_lines(verdict)
    return [say("Your characters bend the meter."), *faults] if faults else []


def _free_text(verses: Verses) -> str:
    lines = iter(verses.lines)
    text = HAN_RUN.sub(lambda _: next(lines), verses.standard)
    return re.sub("(?<=[。？！；])(?!$)", "\n", text)


def _rewrites(
    lines: list[str], own: Sequence[Phrase], title: str, template: Template
) -> dict[str, dict[str, Any]]:
    """For each line that is not all the user's, nor tied to a repeat, the options to redo it."""
    tied = {line for cells in template.repeats.items() for line, _ in cells}
    tied |= {phrase.line for phrase in own if phrase.typed == lines[phrase.line]}
    tune = template.name if template.genre == "ci" else ""
    whole = Revision(title=title, lines=lines, own=list(own), line=0, tune=tune).model_dump()
    return {
        say("Rewrite line {number}: {line}", number=index + 1, line=lines[index]): {
            "revision": whole | {"line": index}
        }
        for index in sorted(set(range(len(lines))) - tied)[:_MOST_REWRITES]
    }
