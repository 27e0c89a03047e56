"""Which form a pasted poem is in: the one that it names, or else the one that it fits."""

import math
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from inkwright.engines.poem.prosody.alignment import Alignment, alignments
from inkwright.engines.poem.prosody.book import RhymeBook
from inkwright.engines.poem.prosody.books import book_named, find_book
from inkwright.engines.poem.prosody.candidates import any_tunes, as_named, plain_forms
from inkwright.engines.poem.prosody.forms import Form, form_named
from inkwright.engines.poem.prosody.judging import blanked, judge, scan
from inkwright.engines.poem.prosody.pasted import Body, Paste
from inkwright.engines.poem.prosody.regulated import LENGTHS
from inkwright.engines.poem.prosody.template import Template
from inkwright.engines.poem.prosody.verdict import Verdict

# What counts against a way to read a paste, where a fault counts 1.
_MISCOUNTED, _MISPUNCTUATED = 2.5, 0.4
_HEADING, _SIGNATURE, _PROSE = 0.02, 0.1, 0.25  # For each character that is passed over.
# A poem that does not name its tune must come this near to it, for each of its characters.
_TUNE_TOLERANCE = 0.11
_ENTIRE_FIT = 0.9  # No faults.

BookChoice = Callable[[Body, Template | None], RhymeBook]


class _Fit(NamedTuple):
    cost: float
    cut: Alignment
    verdict: Verdict  # With any miscounted line left blank, which is quicker to judge.


def recognise(
    paste: Paste, form: Form | None = None, book: str | None = None, usual_book: str | None = None
) -> Verdict:
    """`form` and `book` overrule the title row, which overrules `usual_book`."""

    def book_for(body: Body, template: Template | None) -> RhymeBook:
        labels = (*paste.labels, *(run.characters for run in body.before + body.after))
        return find_book(book or next(filter(None, map(book_named, labels)), usual_book), template)

    bodies = list(paste.bodies())
    named = [(body, own) for body in bodies if (own := form or _form_in(body, paste.labels))]
    fit = _best(((body, t) for body, own in named for t in as_named(body, own)), book_for)
    # A title such as 白雪 or 西施 is a tune's name by chance, but 七律 says what it means.
    if not fit and not form and all(own.tune for _, own in named):
        fit = _unnamed([body for body in bodies if not body.has_preface], book_for, bool(named))
    if fit and fit.verdict.form:
        _, cut, verdict = fit
        return judge(cut.lines, fit.verdict.form, verdict.book) if cut.miscounted else verdict

    body, own = named[0] if named else (Body(paste.runs, [], []), None)
    template, lines = own and own.template(), [run.characters for run in body.runs]
    chosen = book_for(body, template)
    return Verdict(lines, scan(lines, chosen).readings, chosen, named=template)


def _form_in(body: Body, labels: list[str]) -> Form | None:
    for label in (*(run.characters for run in body.before), *labels):
        bare = re.sub("^[调調]寄|[一二两兩三四五六七八九十]+[首阕闋]$", "", label)
        prefix = label[:2] if label[0] in LENGTHS.values() else ""  # 七律长征
        if form := form_named(bare) or form_named(prefix):
            return form
    return None


def _unnamed(bodies: list[Body], book_for: BookChoice, names_a_tune: bool) -> _Fit | None:
    size = max((len(body.characters) for body in bodies), default=0)
    candidates = ((body, template) for body in bodies for template in plain_forms(body))
    plain = _best(
        candidates, book_for, most_miscounted=0 if names_a_tune else 2 if size > 36 else 1
    )
    limit = min(_TUNE_TOLERANCE * size, plain.cost if plain else math.inf)
    if plain and len(set(map(len, plain.verdict.lines))) == 1:
        # Some tunes are 绝句 or 律诗 with a rule relaxed, and must not excuse a learner's slip.
        verdict = plain.verdict
        if len(verdict.lines) != 8 or (verdict.scheme and len(verdict.faults) <= 3):
            return plain
    # Lines of one length fit a tune's shape by chance, so they must fit its tones entirely.
    shapes = ([len(run.characters) for run in body.runs] for body in bodies)
    if any(len(shape) > 1 and len(set(shape)) == 1 for shape in shapes):
        limit = min(limit, _ENTIRE_FIT)
    candidates = ((body, template) for body in bodies for template in any_tunes(body))
    return _best(candidates, book_for, limit) or plain


def _best(
    candidates: Iterable[tuple[Body, Template]],
    book_for: BookChoice,
    limit: float = math.inf,
    most_miscounted: float = math.inf,
) -> _Fit | None:
    """The cheapest below `limit`, and of equals, the first."""

    def least_cost(candidate: tuple[Body, Template]) -> float:
        body, template = candidate
        return _passed_over(body) + _MISCOUNTED * abs(len(body.characters) - sum(template.lengths))

    best = None
    for body, template in sorted(candidates, key=least_cost):
        is_tune = template.genre == "ci"
        if least_cost((body, template)) >= limit or (not is_tune and _hides_verse(body, template)):
            continue
        for cut in alignments(body, template):
            cost = _passed_over(body) + _MISCOUNTED * cut.miscounted
            cost += _MISPUNCTUATED * (cut.unmarked + cut.strays)
            # Editors punctuate a tune in many ways, and the other forms in one.
            if cost < limit and cut.miscounted <= most_miscounted and (is_tune or not cut.strays):
                verdict = judge(blanked(cut.lines, template), template, book_for(body, template))
                if cost + len(verdict.faults) < limit:
                    limit = cost + len(verdict.faults)
                    best = _Fit(limit, cut, verdict)
    return best


def _hides_verse(body: Body, template: Template) -> bool:
    """Whether what is passed over is more lines of the same kind, rather than a title or a note."""
    alike = sum(len(run.characters) in template.lengths for run in body.before + body.after)
    return alike >= (2 if template.genre == "shi" else 1 + (len(template.lines) > 2))


def _passed_over(body: Body) -> float:
    before, after = (sum(len(run.characters) for run in runs) for runs in (body.before, body.after))
    is_note = any(run.has("，。") for run in body.after)
    before_cost = _PROSE if body.has_preface else _HEADING
    after_cost = _PROSE if is_note else _SIGNATURE
    return before * before_cost + after * after_cost
