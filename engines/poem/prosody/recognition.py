"""Which form a pasted poem is in: the one that it names, or else the one that it fits."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from inkwright.engines.poem.prosody.alignment import MOST_MISCOUNTED, Alignment, alignments
from inkwright.engines.poem.prosody.books import book_named, find_book
from inkwright.engines.poem.prosody.couplets import LONGEST_CLAUSE, MOST_CLAUSES, couplet
from inkwright.engines.poem.prosody.forms import Form, form_named
from inkwright.engines.poem.prosody.judging import judge, scan
from inkwright.engines.poem.prosody.pasted import Body, Paste
from inkwright.engines.poem.prosody.regulated import LENGTHS, is_regulated_shape, regulated
from inkwright.engines.poem.prosody.template import Template
from inkwright.engines.poem.prosody.tunes import Tune, tunes
from inkwright.engines.poem.prosody.verdict import Verdict

# What counts against an account of a poem, where a fault counts 1.
_MISCOUNTED, _MISPUNCTUATED = 1.5, 0.4
_HEADING, _SIGNATURE, _PROSE = 0.02, 0.1, 0.25  # For each character that is passed over.
# A poem that does not name its tune must come this near to it, for each of its characters.
_TUNE_TOLERANCE = 0.11
_SHORTEST_MISCOUNTED = 36  # Any short verse is within a character of some tune.


class _Account(NamedTuple):
    cost: float
    verdict: Verdict


class _Fit(NamedTuple):
    body: Body
    template: Template
    cut: Alignment


def recognise(paste: Paste, form: Form | None, book: str | None, usual_book: str | None) -> Verdict:
    """`form` and `book` overrule the title row, which overrules `usual_book`."""
    bodies = list(paste.bodies())

    def labels(body: Body) -> list[str]:
        return [*paste.labels, *(run.characters for run in body.before + body.after)]

    def book_for(body: Body) -> str | None:
        return book or next(filter(None, map(book_named, labels(body))), usual_book)

    def account(fit: _Fit) -> _Account:
        verdict = judge(fit.cut.lines, fit.template, find_book(book_for(fit.body), fit.template))
        return _Account(len(verdict.faults) + _strain(fit), verdict)

    named = [(body, own) for body in bodies if (own := form or _form_in(body, paste.labels))]
    accounts = [account(fit) for body, own in named for fit in _as_named(body, own)]
    # A title such as 白雪 or 西施 is a tune's name by chance, but 七律 says what it means.
    if not accounts and not form and all(own.tune for _, own in named):
        accounts = _unnamed([body for body in bodies if not body.has_preface], account, bool(named))
    if accounts:
        return min(accounts, key=lambda account: account.cost).verdict

    body, own = named[0] if named else (bodies[0], None)
    body = body if named else Body(paste.runs, [], [])
    template, lines = own and own.template(), [run.characters for run in body.runs]
    chosen = find_book(book_for(body), template)
    return Verdict(lines, scan(lines, chosen).readings, chosen, named=template)


def _form_in(body: Body, labels: list[str]) -> Form | None:
    for label in (*(run.characters for run in body.before), *labels):
        bare = re.sub("^[调調]寄|[一二两兩三四五六七八九十]+[首阕闋]$", "", label)
        prefix = label[:2] if label[0] in LENGTHS.values() else ""  # 七律长征
        if form := form_named(bare) or form_named(prefix):
            return form
    return None


def _as_named(body: Body, form: Form) -> Iterator[_Fit]:
    if tune := form.tune:
        size = len(body.characters)
        near = [n for n, own in enumerate(tune.lengths) if abs(sum(own) - size) <= MOST_MISCOUNTED]
        templates = [tune.variant(index, form.alias) for index in near]
    elif (usual := form.template()).genre == "couplet":
        templates = _couplets(body, is_named=True)
    else:  # 绝句, 律诗 and 排律 leave the length of the lines open.
        ending = usual.name if form.name[0] in LENGTHS.values() else usual.name[-1]
        templates = [template for template in _regulated(body) if template.name.endswith(ending)]
    return (
        _Fit(body, template, cut)
        for template in templates
        for cut in alignments(body, template)
        if template.genre == "ci" or not (cut.strays or _hides_verse(body, template))
    )


def _unnamed(
    bodies: list[Body], account: Callable[[_Fit], _Account], names_a_tune: bool
) -> list[_Account]:
    fits = [
        _Fit(body, template, cut)
        for body in bodies
        for template in _regulated(body) + _couplets(body, is_named=False)
        for cut in alignments(body, template)
        if not cut.strays and not _hides_verse(body, template)
        if cut.miscounted <= (0 if names_a_tune else 1 + (len(cut.lines) >= 8))
    ]
    accounts = list(map(account, fits))
    exact = [
        found.verdict
        for fit, found in zip(fits, accounts, strict=True)
        if fit.template.genre == "shi" and not fit.cut.miscounted
    ]
    # A few tunes are quatrains or 律诗 with a rule relaxed, and must not excuse a learner's slip.
    if exact and not any(len(v.lines) == 8 and (not v.scheme or len(v.faults) > 3) for v in exact):
        return accounts
    as_tunes = [
        found
        for body in bodies
        for fit in _tunes(body)
        if (found := account(fit)).cost <= _tolerance(fit)
    ]
    return as_tunes if as_tunes and exact else accounts + as_tunes


def _tolerance(fit: _Fit) -> float:
    """Lines of one length fit a tune's shape by chance, so they must fit its tones entirely."""
    is_even = len({len(run.characters) for run in fit.body.runs}) == 1 and len(fit.body.runs) > 1
    return 0.9 if is_even else _TUNE_TOLERANCE * len(fit.body.characters)


def _regulated(body: Body) -> list[Template]:
    shapes = ((2 * round(len(body.characters) / length / 2), length) for length in LENGTHS)
    return [regulated(*shape) for shape in shapes if is_regulated_shape(*shape)]


def _couplets(body: Body, is_named: bool) -> list[Template]:
    """Its halves part at the firmest break near its middle. Either may have the right count."""
    size, marked = len(body.characters), body.offsets() or body.offsets(None)
    partings = body.offsets("；") or body.offsets("\n")
    if is_named:
        partings = partings or body.offsets("。") or marked or {size // 2}
    elif len(marked) == 1 and size >= 8:
        partings = marked
    elif len(partings) != 1:
        return []
    middle = min(partings, key=lambda offset: abs(2 * offset - size))
    pauses = sorted({0, middle, size, *body.offsets(), *body.offsets("、")})
    if is_named and size // 2 > LONGEST_CLAUSE:
        pauses = sorted({*pauses, *body.offsets(None)})
    clauses = [end - start for start, end in pairwise(pauses)]
    halves = clauses[: pauses.index(middle)], clauses[pauses.index(middle) :]
    return [
        couplet(half)
        for half in halves[: 1 + (halves[0] != halves[1])]
        if half and max(half) <= LONGEST_CLAUSE and len(half) <= MOST_CLAUSES
        if is_named or len(half) == 1 or set(half) not in ({5}, {7})
    ]


def _tunes(body: Body) -> Iterator[_Fit]:
    size, marked = len(body.characters), body.offsets(None)
    for extra in (0, 1, -1) if marked and size >= _SHORTEST_MISCOUNTED else (0,):
        for tune, index in _variants_by_size().get(size - extra, []):
            *ends, _ = accumulate(tune.lengths[index])
            unmarked = sum(end not in marked and end + extra not in marked for end in ends)
            if not marked or unmarked <= (0 if extra else len(ends) / 4):
                template = tune.variant(index)
                yield from (_Fit(body, template, cut) for cut in alignments(body, template))


@cache
def _variants_by_size() -> dict[int, list[tuple[Tune, int]]]:
    variants = defaultdict(list)
    for tune in tunes():
        for index, lengths in enumerate(tune.lengths):
            variants[sum(lengths)].append((tune, index))
    return dict(variants)


def _hides_verse(body: Body, template: Template) -> bool:
    """Whether what is passed over is more lines of the same kind, rather than a title or a note."""
    alike = sum(len(run.characters) in template.lengths for run in body.before + body.after)
    return alike >= (2 if template.genre == "shi" else 1 + (len(template.lines) > 2))


def _strain(fit: _Fit) -> float:
    body, cut = fit.body, fit.cut
    before, after = (sum(len(run.characters) for run in runs) for runs in body[1:])
    is_note = any(run.has("，。") for run in body.after)
    return (
        _MISCOUNTED * cut.miscounted
        + _MISPUNCTUATED * (cut.unmarked + cut.strays)
        + (_PROSE if body.has_preface else _HEADING) * before
        + (_PROSE if is_note else _SIGNATURE) * after
    )
