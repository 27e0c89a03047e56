"""Judging a poem as it was pasted, with advice."""

from dataclasses import replace

from inkwright.engines.poem.prosody.advice import Ranker, remarks, replacements
from inkwright.engines.poem.prosody.forms import find_form
from inkwright.engines.poem.prosody.pasted import read_paste
from inkwright.engines.poem.prosody.recognition import recognise
from inkwright.engines.poem.prosody.verdict import Verdict
from inkwright.models.errors import InkwrightError

MAX_CHARACTERS = 4_000
_MOST_POEMS = 20
_MOST_MENDED = 12  # Faults that get replacements, each of which costs a run of the model.


def check(
    text: str,
    form: str | None = None,
    book: str | None = None,
    *,
    usual_book: str | None = None,
    rank: Ranker | None = None,
) -> Verdict:
    """Judge a poem, or a numbered set, with or without its title, author and punctuation.

    Unless they are given, the form and the book are those that the title row names. Failing that,
    the form is recognised, and the book is `usual_book` or the one that is usual for the form.
    With `rank`, the advice has characters that would mend each fault.
    """
    if len(text) > MAX_CHARACTERS:
        raise InkwrightError(
            "Give one poem to check, of up to {most:,} characters.", most=MAX_CHARACTERS
        )
    named, pastes = find_form(form) if form else None, read_paste(text)
    if not pastes:
        raise InkwrightError("Give a poem in Chinese characters, like 白日依山尽，黄河入海流。…")
    if len(pastes) > _MOST_POEMS:
        raise InkwrightError("Give a set of up to {most} poems to check.", most=_MOST_POEMS)
    verdicts, room = [], _MOST_MENDED
    for paste in pastes:
        verdict = recognise(paste, named, book, usual_book)
        mends, room = verdict.mends[:room], max(0, room - len(verdict.mends))
        mending = [found for mend in mends if rank and (found := replacements(verdict, mend, rank))]
        verdicts.append(
            replace(verdict, advice=mending + sorted(verdict.advice + remarks(verdict)))
        )
    return replace(verdicts[0], rest=verdicts[1:])
