"""The poem engine, as the registry sees it."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from inkwright.engines.corpus.documents import Corpus
from inkwright.engines.corpus.files import Source
from inkwright.engines.poem.corpus import read_poems
from inkwright.engines.poem.gloss import gloss
from inkwright.engines.poem.learning import learn
from inkwright.engines.poem.options import FREE as FREE_FORM
from inkwright.engines.poem.options import InscriptionOptions, PoemOptions
from inkwright.engines.poem.prosody.forms import find_template
from inkwright.engines.poem.prosody.terms import BOOK_CHOICES, form_suggestions
from inkwright.engines.poem.writing.compose import compose
from inkwright.engines.poem.writing.poet import Poet
from inkwright.engines.protocol import Generation, Lesson, Request
from inkwright.engines.traits import Traits
from inkwright.language import say
from inkwright.models.folder import SHIPPED
from inkwright.models.verse.layout import FREE, shape_of
from inkwright.models.verse.model import VerseModel
from inkwright.models.verse.recipes import PRESETS

CHOICE_LABELS = BOOK_CHOICES | {
    "theme": "Subject: write about my text",
    "opening": "Opening: start with my text",
    "acrostic": "Acrostic: start each line with one of my characters",
    "reply": "Reply: answer this poem on its own rhymes",
    "simplified": "Simplified characters",
    "traditional": "Traditional characters",
}


def _form_suggestions(typed: str) -> dict[str, str]:
    forms = form_suggestions(typed).items()
    hints = {name: hint for name, hint in forms if find_template(name).genre != "couplet"}
    if not (FREE_FORM.startswith(typed.lower()) or "自由体".startswith(typed)):
        return hints
    first, rest = list(hints.items())[:4], list(hints.items())[4:]
    return dict([*first, (FREE_FORM, say("no set meter")), *rest])


class PoemEngine:
    name = "poem"
    description = "Write a classical Chinese poem that obeys the meter"
    options = PoemOptions
    shipped_model = SHIPPED / "poem"
    measure = "perplexity"
    presets: Collection[str] = tuple(PRESETS)
    traits = Traits(
        settings=("form", "script", "book", "creativity"),
        writes="zh",
        examples={
            "text:missing home": "a poem on any subject, with a button that tells what it means",
            "text:happy birthday, Anna": "a poem to give, which you can have as a picture",
            "text:spring rain form:浣溪沙": "a lyric to one of 800 old tunes",
            "text:生日快乐 mode:acrostic": "each line starts with one of your characters",
        },
        choice_labels=CHOICE_LABELS,
        suggestions={"form": _form_suggestions},
        title_format="《{}》",
        chart_label="Tones",
        views={"Meaning": gloss},
        picture_options=InscriptionOptions,
    )

    def load(self, folder: Path) -> Poet:
        return Poet(folder)

    def generate(self, model: Poet, request: Request[PoemOptions]) -> Generation:
        return compose(model, request)

    def picture(
        self, generation: Generation, with_pinyin: bool, dedication: str = "", signature: str = ""
    ) -> bytes:
        from inkwright.engines.poem.picture.scroll import draw_poem  # Pillow is slow to import.

        title, text, heads = generation.title, generation.text, generation.details.get("heads", 0)
        return draw_poem(title, text, with_pinyin, heads, dedication, signature)

    def read(self, sources: Sequence[Source], field: str | None) -> Corpus:
        return read_poems(sources, field)

    def train(self, lesson: Lesson, folder: Path) -> dict[str, Any]:
        return learn(lesson, folder)

    def score(self, model: Poet, documents: Sequence[str]) -> float:
        return VerseModel.load(model.folder).perplexity(documents)

    def evaluate(self, model: Poet, sources: Sequence[Source], field: str | None) -> float:
        return self.score(model, read_poems(sources, field).documents)

    def sample_options(self, documents: Sequence[str]) -> dict[str, Any]:
        free = sum(shape_of(poem) == FREE for poem in documents)
        return {"form": FREE_FORM} if 2 * free > len(documents) else {}
