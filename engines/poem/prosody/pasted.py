"""Finding the lines of a poem in whatever was pasted with it."""

import re
from typing import NamedTuple

from inkwright.engines.poem.prosody.meter import FORMS, Form
from inkwright.engines.poem.verse import unadorned
from inkwright.han import HAN

_RUN = re.compile(f"([{HAN}]+)[ \u3000]*([，、；。？！]?)")
_MOST_BEFORE, _MOST_AFTER = 4, 3  # A title in two parts, a dynasty and an author; or a signature.


class _Run(NamedTuple):
    characters: str
    mark: str


def pasted_lines(text: str) -> list[str]:
    """The lines of a regulated form if the text holds one, or else every run of characters."""
    runs = [_Run(*found) for found in _RUN.findall(unadorned(text))]
    for form in reversed(FORMS.values()):
        for end in range(len(runs), max(0, len(runs) - _MOST_AFTER - 1), -1):
            for start in range(min(_MOST_BEFORE, end - 1) + 1):
                lines = _as_lines(runs[start:end], form)
                if lines and _are_headings(runs[:start], runs[end:], form):
                    return lines
    return [run.characters for run in runs]


def _as_lines(runs: list[_Run], form: Form) -> list[str] | None:
    """A run may be several lines, whose breaks were not typed."""
    text = "".join(run.characters for run in runs)
    if len(text) != form.lines * form.length or any(len(r.characters) % form.length for r in runs):
        return None
    return [text[at : at + form.length] for at in range(0, len(text), form.length)]


def _are_headings(before: list[_Run], after: list[_Run], form: Form) -> bool:
    """Whether what is left over can be a title and a name, and not more verse."""
    if any(run.mark for run in after) or any(run.mark not in "，、" for run in before):
        return False
    runs_on = before and before[-1].mark and (len(before) < 2 or len(before[-1].characters) > 3)
    return not runs_on and sum(len(run.characters) == form.length for run in before + after) < 2
