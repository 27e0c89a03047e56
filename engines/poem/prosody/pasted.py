"""Telling the verse in a paste from its title, author, preface and notes."""

import re
from collections.abc import Iterator
from itertools import accumulate, product
from typing import NamedTuple

from inkwright.engines.poem.verse import unadorned
from inkwright.han import HAN, HAN_RUN

_RUN = re.compile(f"([{HAN}]+)([^{HAN}]*)")
_BRACKETED = re.compile(r"[（(【\[〔]([^（(【\[〔）)】\]〕\n]*)[）)】\]〕]")
_NUMBER = "[一二三四五六七八九十]{1,3}"
_NEXT_POEM = re.compile(
    rf"(?<![{HAN}])[（(【]?[其之]{_NUMBER}(?![{HAN}，,])[）)】、.:：]?"
    rf"|^[ \t　]*(?:[（(]{_NUMBER}[）)]|{_NUMBER}[、.]|{_NUMBER}[ \t\r]*$)"
    r"|^[ \t　]*[（(]?\d\d?[、.）)]?[ \t\r]*$",  # Beside verse, a figure may number its lines.
    re.MULTILINE,
)
_NOTE = re.compile(
    r"(?:^|(?<=[。？！]))[ \t　]*(?:[【\[]?(?:自?[注註][释釋解]?|[备備][注註]|按"
    r"|[赏賞简簡]析|[译譯]文|跋|[后後][记記]|[说說]明)\d*[】\]:：]|[作写寫][于於]|\d{4}[年./-])",
    re.MULTILINE,
)
_BANNER = re.compile(rf"[横橫][批披][:： ]*[{HAN}]+")
_HALF = re.compile(r"\n?(?:[上下][联聯]|[出对對]句)[ \t]*[:： ]")
_SENTENCE_ENDS, _LINE_ENDS = "。？！；", "，。？！；\n"
_MOST_BEFORE, _MOST_AFTER = 6, 3  # Runs of a title, dynasty and author; or of a signature.
_MOST_ROWS = 4


class Run(NamedTuple):
    characters: str
    gap: str  # All that stands between it and the next.

    def has(self, marks: str) -> bool:
        return any(mark in self.gap for mark in marks)


class Body(NamedTuple):
    """One guess at which runs are the verse."""

    runs: list[Run]
    before: list[Run]
    after: list[Run]

    @property
    def characters(self) -> str:
        return "".join(run.characters for run in self.runs)

    def offsets(self, marks: str | None = _LINE_ENDS) -> set[int]:
        """Where its runs end in one of `marks`; or with None, in anything, a space included."""
        ends = accumulate(len(run.characters) for run in self.runs)
        pairs = zip(ends, self.runs[:-1], strict=False)
        return {end for end, run in pairs if marks is None or run.has(marks)}

    @property
    def has_preface(self) -> bool:
        return not _is_heading(self.before)


class Paste(NamedTuple):
    runs: list[Run]
    labels: list[str]  # Words in brackets, and the title of the set that it is in.

    def bodies(self) -> Iterator[Body]:
        runs = self.runs
        rows = [at for at in range(1, len(runs)) if runs[at - 1].has("\n")]
        starts = {at for at in range(min(_MOST_BEFORE + 1, len(runs))) if _is_heading(runs[:at])}
        ends = {len(runs), *range(max(1, len(runs) - _MOST_AFTER), len(runs)), *rows[-_MOST_ROWS:]}
        for start, end in product(sorted(starts | {*rows[:_MOST_ROWS]}), sorted(ends)):
            is_signature = not any(run.has("，" + _SENTENCE_ENDS) for run in runs[end:])
            is_signature &= end == len(runs) or not runs[end - 1].has("，、")
            is_note = runs[end - 1].gap.count("\n") > 1 and not any(at > end for at in rows)
            if start < end and (is_signature or is_note):
                yield Body(runs[start:end], runs[:start], runs[end:])


def read_paste(text: str) -> list[Paste]:
    """One for each poem: there are several if they are numbered, as 其一 and 其二."""
    parts = _NEXT_POEM.split(_BANNER.sub("（对联）", text.replace("\\n", "\n")))
    pastes = [paste for paste in map(_read, parts) if paste.runs or paste.labels]
    is_title = len(parts) > 1 and pastes and not _has_verse(pastes[0]) and parts[0].strip()
    if not is_title or len(pastes) == 1:
        return [paste for paste in pastes if paste.runs]
    title = [*pastes[0].labels, *(run.characters for run in pastes[0].runs)]
    return [Paste(runs, title + labels) for runs, labels in pastes[1:] if runs]


def _read(text: str) -> Paste:
    labels = [word for inside in _BRACKETED.findall(text) for word in HAN_RUN.findall(inside)]
    text, halves = _HALF.subn("\n", text)
    # A note ends the poem, but one before it, such as a date, is only a row to pass over.
    for note in reversed(list(_NOTE.finditer(text))):
        before, after = text[: note.start()], text[note.start() :]
        text = before if _has_verse(_plain(before)) else before + after.partition("\n")[2]
    return Paste(_plain(text).runs, labels + ["对联"] * bool(halves))


def _plain(text: str) -> Paste:
    return Paste([Run(*found) for found in _RUN.findall(unadorned(text))], [])


def _has_verse(paste: Paste) -> bool:
    is_long = sum(len(run.characters) for run in paste.runs) >= 20
    return is_long or any(run.has(_SENTENCE_ENDS) for run in paste.runs)


def _is_heading(runs: list[Run]) -> bool:
    """Whether these can be a title and a name, and not the start of the verse."""
    if any(run.has(_SENTENCE_ENDS) for run in runs):
        return False
    return not (runs and runs[-1].has("，") and (len(runs) < 2 or len(runs[-1].characters) > 3))
