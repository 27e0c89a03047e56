"""Finding a form by what people call it: a name in either script, an alias, or pinyin."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from functools import cache, partial
from typing import NamedTuple

from inkwright.engines.poem.prosody.couplets import couplet
from inkwright.engines.poem.prosody.regulated import regulated
from inkwright.engines.poem.prosody.template import Template
from inkwright.engines.poem.prosody.tunes import Tune, tunes
from inkwright.engines.poem.script import to_script
from inkwright.models.errors import InkwrightError

# By lines and their length: each name, with its pinyin.
_REGULATED = {
    (4, 7): "七绝 qi-jue 七言绝句 qi-yan-jue-ju 绝句 jue-ju",
    (4, 5): "五绝 wu-jue 五言绝句 wu-yan-jue-ju",
    (8, 7): "七律 qi-lv 七言律诗 qi-yan-lv-shi 律诗 lv-shi",
    (8, 5): "五律 wu-lv 五言律诗 wu-yan-lv-shi",
    (12, 5): "五排 wu-pai 五言排律 wu-yan-pai-lv 排律 pai-lv",
    (12, 7): "七排 qi-pai 七言排律 qi-yan-pai-lv",
}
_COUPLET = "对联 dui-lian 楹联 ying-lian 春联 chun-lian 对子 dui-zi"


class Form(NamedTuple):
    """One name of a form."""

    name: str
    pinyin: str  # wan-xi-sha
    template: Callable[[], Template]  # The usual variant, which a tune gives this name.
    tune: Tune | None = None
    alias: int = 0  # Which of the tune's names this is.


def form_named(name: str) -> Form | None:
    return _by_spelling().get(_spelling(name))


def find_form(name: str) -> Form:
    if form := form_named(name):
        return form
    close = get_close_matches(_spelling(name), _by_spelling(), 3, 0.5)
    if near := "、".join(dict.fromkeys(_by_spelling()[spelling].name for spelling in close)):
        raise InkwrightError("No form or tune has that name. The nearest: {near}.", near=near)
    raise InkwrightError("No form or tune has that name. Try 七绝, 五律, 浣溪沙 or 如梦令.")


def find_template(name: str) -> Template:
    return find_form(name).template()


def suggest_forms(typed: str, limit: int = 25) -> list[Form]:
    """For autocomplete: exact names, then those that start so, then those that contain it."""
    wanted = _spelling(typed)
    ranks: dict[object, tuple[int, Form]] = {}
    for form, spellings in _spellings():
        if wanted in spellings:
            rank = 3 - (f" {wanted}" in spellings) - (f" {wanted} " in spellings)
            same = form.tune.names[0] if form.tune else form.template
            if same not in ranks or rank < ranks[same][0]:
                ranks[same] = rank, form
    return [form for _, form in sorted(ranks.values(), key=lambda ranked: ranked[0])[:limit]]


def _forms() -> Iterator[Form]:
    named = {partial(regulated, *shape): names for shape, names in _REGULATED.items()}
    for template, names in (named | {partial(couplet, [7]): _COUPLET}).items():
        words = names.split()
        yield from (Form(*pair, template) for pair in zip(words[::2], words[1::2], strict=True))
    for tune in tunes():
        for alias, (name, pinyin) in enumerate(zip(tune.names, tune.pinyin, strict=True)):
            yield Form(name, pinyin, partial(tune.variant, None, alias), tune, alias)


@cache
def _by_spelling() -> dict[str, Form]:
    """Of two forms that sound alike, the more used has the pinyin."""
    return {
        spelling: form
        for form, spellings in reversed(_spellings())
        for spelling in spellings.split()[:-1]
    }


@cache
def _spellings() -> list[tuple[Form, str]]:
    """Each form with its names, its pinyin and last its initials, between spaces."""
    found = []
    for form in _forms():
        syllables = form.pinyin.replace("v", "u").split("-")
        initials = "".join(syllable[0] for syllable in syllables)
        found.append((form, f" {form.name} {''.join(syllables)} {initials} "))
    return found


def _spelling(name: str) -> str:
    """Without tone marks, spaces or brackets, and with ü and v as u."""
    letters = re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name[:40]).lower())
    return letters.replace("v", "u") if letters.isascii() else to_script(letters, "simplified")
