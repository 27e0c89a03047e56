"""The terms of the art in English, for readers who have no Chinese."""

from inkwright.engines.poem.prosody.forms import form_named, suggest_forms
from inkwright.engines.poem.prosody.template import Template
from inkwright.language import current_language, say

_TERMS = {
    "出律": "wrong tone",
    "孤平": "lone level tone",
    "三平尾": "three level tones at the end",
    "失粘": "couplets not linked",
    "失對": "lines not opposed",
    "出韻": "off rhyme",
    "重韻": "rhyme used twice",
    "仄韻": "oblique rhyme",
    "失疊": "refrain missing",
    "重字": "repeated character",
    "脫字": "character missing",
    "衍字": "extra character",
    "換字": "replacement",
    "多音": "doubtful reading",
    "擠韻": "crowded rhyme",
    "對仗": "parallelism",
    "對句相救": "rescued by the next line",
    "半拗相救": "balanced by the next line",
    "特拗": "two tones exchanged",
    "三仄尾": "three oblique tones at the end",
    "孤平自救": "lone level tone rescued",
}
_BOOKS = {
    "平水韵": "Pingshui rhymes",
    "词林正韵": "Cilin rhymes",
    "新韵": "New Rhymes (modern Mandarin)",
    "通韵": "Common Rhymes (modern Mandarin)",
}
BOOK_CHOICES = {name: f"{name}: {label}" for name, label in _BOOKS.items()}


def form_suggestions(typed: str) -> dict[str, str]:
    """For autocomplete: the names of forms, each with a hint."""
    hints = {}
    for form in suggest_forms(typed):
        template = form.template()
        size = say("{count} characters", count=sum(template.lengths))
        parts = [form_label(template)] if current_language() == "en" else []
        hints[form.name] = ", ".join(parts + [size] * (template.genre == "ci"))
    return hints


def term(name: str) -> str:
    return _TERMS[name]


def book_label(name: str) -> str:
    return _BOOKS.get(name, name)


def form_label(template: Template) -> str:
    if template.genre == "couplet":
        return "couplet"
    if template.genre == "ci":
        form = form_named(template.name)
        tune = form.pinyin.replace("-", " ").replace("v", "ü").title() if form else template.name
        return f"lyric to the tune {tune}"
    kind = "quatrain" if len(template.lines) == 4 else f"{len(template.lines)}-line regulated poem"
    return f"{kind}, {template.lengths[0]} characters a line"
