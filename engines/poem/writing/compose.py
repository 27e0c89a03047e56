"""Writing one poem from start to finish."""

import re
from collections.abc import Sequence
from typing import Any

from inkwright.engines.poem.options import Phrase, PoemOptions, Revision
from inkwright.engines.poem.prosody import chart
from inkwright.engines.poem.prosody.books import find_book
from inkwright.engines.poem.prosody.checker import check_lines
from inkwright.engines.poem.prosody.regulated import regulated
from inkwright.engines.poem.script import to_model_script, to_script
from inkwright.engines.poem.writing.brief import Brief, read_brief
from inkwright.engines.poem.writing.decoder import write_poem
from inkwright.engines.poem.writing.keywords import classical
from inkwright.engines.poem.writing.poet import Poet
from inkwright.engines.poem.writing.spec import Poem, PoemSpec
from inkwright.engines.poem.writing.titles import title_for
from inkwright.engines.protocol import Generation, Request
from inkwright.language import say
from inkwright.models.errors import InkwrightError
from inkwright.models.verse.layout import lines_of
from inkwright.models.verse.vocabulary import PUNCTUATION


def compose(poet: Poet, request: Request[PoemOptions]) -> Generation:
    options, blocked = request.options, request.blocked_words
    brief = read_brief(options, poet.themes)
    require_unblocked(options.text, blocked)
    template = brief.form and regulated(*brief.form)
    book = find_book("平水韵")
    spec = PoemSpec(
        template,
        book,
        book.find_group(options.rhyme) if options.rhyme else None,
        brief.placed,
        brief.keywords,
        theme=[w for word in brief.keywords for w in classical(to_model_script(word), poet.themes)],
        avoided=[character for character, pull in brief.leaning.items() if pull < 0],
        discarded=brief.discarded,
        is_traditional=brief.script == "traditional",
        is_opening=brief.is_opening,
        is_blocked=lambda line: bool(blocked) and has_blocked(line, blocked),
    )
    poem = write_poem(poet, spec, options.creativity, request.seed, request.deadline)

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


def has_blocked(text: str, blocked: Sequence[str]) -> bool:
    text, *words = (to_script(to_model_script(word), "simplified") for word in (text, *blocked))
    return any(word in text for word in words)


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
