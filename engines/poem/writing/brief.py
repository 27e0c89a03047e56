"""Reading the options: which form, what about, whose characters go where, and in what script."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from inkwright.engines.poem.options import FREE, CoupletOptions, Phrase, PoemOptions, Revision
from inkwright.engines.poem.prosody.book import Group, RhymeBook
from inkwright.engines.poem.prosody.books import find_book
from inkwright.engines.poem.prosody.checker import check
from inkwright.engines.poem.prosody.forms import find_template
from inkwright.engines.poem.prosody.template import Template
from inkwright.engines.poem.script import Script, converted, script_of, to_model_script
from inkwright.engines.poem.understanding.account import account
from inkwright.engines.poem.understanding.directions import CUT, Directions, read_directions
from inkwright.engines.poem.understanding.request import read_subjects
from inkwright.engines.poem.understanding.subjects import Subject
from inkwright.engines.poem.understanding.theme import Theme, theme_of
from inkwright.engines.poem.writing import layouts
from inkwright.engines.poem.writing.layouts import Layout
from inkwright.engines.text.blocklist import Blocklist
from inkwright.han import HAN, HAN_RUN
from inkwright.language import current_language, say
from inkwright.models.errors import InkwrightError
from inkwright.models.verse.themes import Themes

_MOST_KEYWORDS = 4  # Unless the form has more lines.
_FOREIGN = re.compile(rf"[^\W_{HAN}]")

ValueT = TypeVar("ValueT")


@dataclass(frozen=True)
class Brief:
    template: Template | None  # None is free.
    book: RhymeBook
    theme: Theme
    script: Script
    is_script_chosen: bool  # If so, the user's own words are converted too, apart from names.
    mode: str = "theme"
    rhyme: Group | None = None
    placed: Sequence[Phrase] = ()
    heads: int = 0  # How many lines begin with an acrostic's characters.
    keywords: Sequence[str] = ()  # In the model's script, to go wherever the meter has room.
    discarded: str = ""  # A line that is being replaced, and must not come back.
    wording: str = ""  # What the user said that it is about.
    notes: Sequence[str] = ()


def read_brief(options: PoemOptions, themes: Themes, blocklist: Blocklist) -> Brief:
    """An option that was given outranks what the text says, and that outranks a default."""
    said = _directions(options)
    mode, own = said.mode or options.mode, said.own
    chosen_script: Script | None = _chosen(options, "script", said.script)
    script = chosen_script or script_for(options.text + (options.theme or ""))
    if chosen_script and mode != "acrostic":
        own = converted(own, chosen_script)

    form, book_name = _chosen(options, "form", said.form), book_asked(options, said)
    is_form_chosen = bool(said.form) or "form" in options.model_fields_set
    if mode == "reply":
        original = check(own, form if is_form_chosen and form != FREE else None, book_name)
        layout, book, own = layouts.reply(original), original.book, "，".join(original.lines)
    else:
        layout = _layout(mode, own, None if form == FREE else find_template(form), is_form_chosen)
        book = find_book(book_name, layout.template)
    blocklist.require_clean("".join(phrase.typed for phrase in layout.placed))

    subjects = subjects_asked(said, themes) if mode == "theme" else read_subjects(said.rest, themes)
    implied = _implied(mode, own, themes, is_theme_given=bool(subjects))
    kept = to_model_script(own, script) if mode == "opening" else ""
    theme = theme_of([*subjects, *implied], themes, blocklist.forbids, kept, mode == "acrostic")

    obeyed = [said.form == form and said.form, said.book == book.name and said.book]
    directions = [converted(name, script) for name in obeyed if name] + _mode_obeyed(said)
    notes = account(replace(theme, subjects=subjects), directions, script, CUT in said.rest)
    if mode == "theme" and HAN_RUN.search(said.rest) and not subjects:
        notes.append(say("No subject was found in your text."))
    brief = Brief(
        template=layout.template,
        book=book,
        theme=theme,
        script=script,
        is_script_chosen=chosen_script is not None,
        mode=mode,
        rhyme=_rhyme(options.rhyme or said.rhyme, layout.template, book),
        placed=layout.placed,
        heads=layout.placed[-1].line + 1 if mode == "acrostic" else 0,
        keywords=_keywords(theme, subjects, layout),
        wording=said.rest.strip(f"{CUT} "),
        notes=[*notes, *layout.notes],
    )
    return _revised(brief, options.revision, book_name) if options.revision else brief


def _directions(options: PoemOptions) -> Directions:
    """In other modes than theme, the text goes into the poem and is not read for directions."""
    is_acrostic_request = options.mode == "acrostic" and re.search(
        "藏[头頭].|.藏[头頭]", options.text
    )
    if options.mode == "theme" or is_acrostic_request:
        return read_directions(f"{options.text} {options.theme or ''}".strip())
    return replace(read_directions(options.theme or ""), mode=None, own=options.text)


def _revised(brief: Brief, revision: Revision, book_name: str | None) -> Brief:
    template, placed, _ = layouts.revised(revision, brief.template)
    script = script_of("".join(revision.lines)) or brief.script
    return replace(
        brief,
        template=template,
        book=brief.book if template is brief.template else find_book(book_name, template),
        script=script,
        placed=placed,
        keywords=(),
        discarded=to_model_script(revision.lines[revision.line], script),
        notes=(),
    )


def subjects_asked(said: Directions, themes: Themes) -> list[Subject]:
    """Refuses a request of which nothing at all can be read."""
    subjects = read_subjects(said.rest, themes)
    is_readable = HAN_RUN.search(said.rest) or any(subject.word for subject in subjects)
    is_only_wording = not subjects and re.search(rf"[^\W\d]|{CUT}", said.rest)
    if said.rest.strip() and not (is_readable or is_only_wording):
        raise InkwrightError(
            "None of that is known here: try a plainer word in Chinese or English, like /poem 春"
            " or /poem moonlight."
        )
    return subjects


def script_for(text: str) -> Script:
    """The one that it is typed in, or if it does not show, the one that its reader uses."""
    return script_of(text) or ("traditional" if current_language() == "zh-TW" else "simplified")


def chinese_runs(text: str) -> list[str]:
    runs = HAN_RUN.findall(text)
    if not runs or _FOREIGN.search(text):
        raise InkwrightError(
            "These words stand in the verse, so give them in Chinese characters. Say what it is"
            " about, in any language, as theme."
        )
    return runs


def book_asked(options: PoemOptions | CoupletOptions, said: Directions) -> str | None:
    is_default = not (said.book or "book" in options.model_fields_set)
    # A server that prefers the old sounds means 平水韵 for a 诗, and 词林正韵 for a 词.
    if is_default and options.book in ("平水韵", "词林正韵"):
        return None
    return _chosen(options, "book", said.book)


def _chosen(options: PoemOptions | CoupletOptions, name: str, said: ValueT | None) -> ValueT:
    value: ValueT = getattr(options, name)
    return value if value and name in options.model_fields_set else said or value


def _mode_obeyed(said: Directions) -> list[str]:
    if said.mode == "acrostic":
        return [say("an acrostic on {heads}", heads=said.own)]
    if said.mode == "opening":
        return [say("starting with {opening}", opening=said.own)]
    return [say("a reply on the same rhymes")] if said.mode else []


def _layout(mode: str, own: str, template: Template | None, is_form_chosen: bool) -> Layout:
    if mode == "acrostic":
        return layouts.acrostic(template, "".join(chinese_runs(own)))
    if mode == "opening":
        return layouts.opening(template, chinese_runs(own), is_form_chosen)
    return Layout(template)


def _implied(mode: str, own: str, themes: Themes, is_theme_given: bool) -> list[Subject]:
    """What the user's own characters are about: an acrostic of 新婚快乐 is a wedding poem."""
    if mode == "theme" or (is_theme_given and mode != "acrostic"):
        return []
    text = "".join(HAN_RUN.findall(own)) if mode == "acrostic" else own
    found = [replace(subject, is_listed=False) for subject in read_subjects(text, themes)]
    if mode != "acrostic":
        return [subject for subject in found if subject.entry and not subject.negation]
    telling = [s for s in found if s.is_name or (s.entry and len(s.word) > 1)]
    return telling or [Subject(text, text, is_name=True)]


def _keywords(theme: Theme, asked: Sequence[Subject], layout: Layout) -> list[str]:
    if layout.placed:  # The user's characters leave room for one at most, in a line of its own.
        words = [word for t in theme.topics if t.subject in asked for word in t.keywords]
        placed = to_model_script("".join(phrase.typed for phrase in layout.placed), "simplified")
        has_room = layout.template and len(placed) <= sum(layout.template.lengths) // 2
        return [word for word in words if has_room and set(word).isdisjoint(placed)][:1]
    most = max(_MOST_KEYWORDS, len(layout.template.lines) if layout.template else 0)
    if len(theme.keywords) > most and all(subject.is_listed for subject in asked):
        raise InkwrightError("This form has room for {most} keywords: give fewer.", most=most)
    return theme.keywords[:most]


def _rhyme(wanted: str | None, template: Template | None, book: RhymeBook) -> Group | None:
    if not wanted:
        return None
    if template is None:
        raise InkwrightError(
            "Form free keeps to no rhyme group: leave out rhyme, or choose a form."
        )
    first = next(rhyme for rhyme in template.schemes[0].rhymes if rhyme)
    return book.find_group(wanted, first.tone)
