"""The poem engine, as the registry sees it."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from inkwright.engines.corpus.documents import Corpus
from inkwright.engines.corpus.files import Source
from inkwright.engines.poem.corpus import read_poems
from inkwright.engines.poem.learning import learn
from inkwright.engines.poem.options import PoemOptions
from inkwright.engines.poem.writing.compose import compose
from inkwright.engines.poem.writing.poet import Poet
from inkwright.engines.protocol import Generation, Lesson, Request
from inkwright.models.folder import SHIPPED
from inkwright.models.verse.layout import FREE, shape_of
from inkwright.models.verse.recipes import PRESETS


class PoemEngine:
    name = "poem"
    description = "Write a classical Chinese poem that obeys the meter"
    options = PoemOptions
    shipped_model = SHIPPED / "poem"
    measure = "perplexity"
    presets: Collection[str] = tuple(PRESETS)

    def load(self, folder: Path) -> Poet:
        return Poet(folder)

    def generate(self, model: Poet, request: Request[PoemOptions]) -> Generation:
        return compose(model, request)

    def picture(self, generation: Generation, with_pinyin: bool) -> bytes:
        from inkwright.engines.poem.picture.scroll import draw_poem  # Pillow is slow to import.

        return draw_poem(generation.title, generation.text, with_pinyin)

    def read(self, sources: Sequence[Source], field: str | None) -> Corpus:
        return read_poems(sources, field)

    def train(self, lesson: Lesson, folder: Path) -> dict[str, Any]:
        return learn(lesson, folder)

    def score(self, model: Poet, documents: Sequence[str]) -> float:
        return model.model.perplexity(documents)

    def evaluate(self, model: Poet, sources: Sequence[Source], field: str | None) -> float:
        return self.score(model, read_poems(sources, field).documents)

    def sample_options(self, documents: Sequence[str]) -> dict[str, Any]:
        free = sum(shape_of(poem) == FREE for poem in documents)
        return {"form": "free"} if 2 * free > len(documents) else {}
