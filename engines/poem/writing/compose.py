"""Writing one poem from start to finish."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from inkwright.engines.poem.options import Phrase, PoemOptions, Revision
from inkwright.engines.poem.prosody import chart
from inkwright.engines.poem.prosody.checker import check_lines
from inkwright.engines.poem.script import to_script
from inkwright.engines.poem.writing.brief import Brief, read_brief
from inkwright.engines.poem.writing.drafting import Poem, has_blocked
from inkwright.engines.poem.writing.free import FreeDraft
from inkwright.engines.poem.writing.poet import Poet
from inkwright.engines.poem.writing.regulated import RegulatedDraft
from inkwright.engines.poem.writing.titles import title_for
from inkwright.engines.protocol import Generation, Request
from inkwright.language import say
from inkwright.models.errors import InkwrightError
from inkwright.models.sampler import Sampling, sample
from inkwright.models.verse.layout import lines_of
from inkwright.models.verse.vocabulary import PUNCTUATION

_MAX_STEPS = 1_500  # A character that is taken back costs a step too.
_FLOOR = 0.04


def compose(poet: Poet, request: Request[PoemOptions]) -> Generation:
    options, blocked = request.options, request.blocked_words
    brief = read_brief(options, poet.themes)
    require_unblocked(options.text, blocked)
    # Plans are drawn by lot too, and a greedy poem should be the same for every seed.
    rng = np.random.default_rng(request.seed if options.creativity else 0)
    draft: RegulatedDraft | FreeDraft
    if brief.form:
        draft = RegulatedDraft(poet, brief, brief.form, blocked, rng)
    else:
        draft = FreeDraft(poet, brief, blocked)
    sample(draft, Sampling(options.creativity, _FLOOR), rng, _MAX_STEPS, request.deadline)
    poem = draft.result()
    if poem is None:
        raise InkwrightError("No poem came out that may be shown: try again, or change the text.")

    lines = _as_typed(lines_of(to_script(poem.text, brief.script)), poem.phrases)
    marks = re.findall(f"[{PUNCTUATION}]", poem.text)
    text = re.sub("(?<=[。？！；])(?!$)", "\n", "".join(map(str.__add__, lines, marks)))
    title = _title(poem, brief, options, poet)
    if blocked and has_blocked(title, blocked):
        title = ""
    if brief.form is None:
        return Generation(text=text, title=title, notes=brief.notes)
    verdict = check_lines(lines)
    bends = chart.fault_lines(verdict)
    return Generation(
        text=text,
        title=title,
        summary=chart.summary(verdict),
        notes=brief.notes + ([say("Your characters bend the meter."), *bends] if bends else []),
        chart=chart.chart(verdict),
        follow_ups=_rewrites(
            lines, options.revision.own if options.revision else poem.phrases, title
        ),
    )


def require_unblocked(text: str, blocked: Sequence[str]) -> None:
    if blocked and has_blocked(text, blocked):
        raise InkwrightError("Your text has a word that is blocked here.")


def _as_typed(lines: Sequence[str], phrases: Sequence[Phrase]) -> list[str]:
    """Conversion between scripts is lossy, so the user's characters go back in afterwards."""
    cells = [list(line) for line in lines]
    for phrase in phrases:
        cells[phrase.line][phrase.column : phrase.column + len(phrase.typed)] = phrase.typed
    return ["".join(line) for line in cells]


def _title(poem: Poem, brief: Brief, options: PoemOptions, poet: Poet) -> str:
    if options.revision:
        return options.revision.title
    if options.mode == "acrostic":
        return "".join(phrase.typed for phrase in brief.placed)
    keyword = max(brief.keywords, key=len, default="")
    return title_for(poem.text, keyword, poet.themes, brief.script)


def _rewrites(lines: list[str], own: Sequence[Phrase], title: str) -> dict[str, dict[str, Any]]:
    """For each line that is not all the user's, the options that write it again."""
    return {
        say("Rewrite line {number}: {line}", number=index + 1, line=line): {
            "revision": Revision(title=title, lines=lines, own=list(own), line=index).model_dump()
        }
        for index, line in enumerate(lines)
        if not any(phrase.typed == line for phrase in own)
    }
