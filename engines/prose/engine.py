"""The continuation engine, as the registry sees it."""

import textwrap
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from inkwright.engines.corpus.documents import Corpus
from inkwright.engines.corpus.files import Source
from inkwright.engines.prose.corpus import read_paragraphs, texts_of
from inkwright.engines.prose.draft import StoryDraft
from inkwright.engines.prose.larger import continue_remotely
from inkwright.engines.prose.scene import ContinueOptions, Scene
from inkwright.engines.prose.storyteller import Storyteller
from inkwright.engines.protocol import Generation, Lesson, Request
from inkwright.engines.traits import Traits
from inkwright.language import say
from inkwright.models.folder import SHIPPED
from inkwright.models.prose.recipes import PRESETS
from inkwright.models.remote import RemoteModel
from inkwright.models.sampler import Sampling, sample

_FLOOR = 0.04
_COOLING = 0.85  # At the creativity that suits poems and larger models, this network rambles.
_STEPS_A_WORD = 10  # Ample for long words, and for words that are taken back.


class ContinueEngine:
    name = "continue"
    description = "Carry a story on from where your text stops"
    options = ContinueOptions
    shipped_model = SHIPPED / "continue"
    measure = "bits_per_byte"
    presets: Collection[str] = tuple(PRESETS)
    traits = Traits(
        tells_stories=True,
        writes="en",
        message_menu="Continue this",
        examples={
            "text:The door opened, and Mara saw...": "Carries your sentence on",
            "text:*Kael draws his sword.* genre:fantasy": "Role-play, in the genre that you choose",
            "text:It was the last train home. words:200": "A longer passage",
        },
        choice_labels={
            "auto": "Whatever fits the story",
            "scifi": "Science fiction",
            "mystery": "Mystery",
            "fantasy": "Fantasy",
            "horror": "Horror",
            "adventure": "Adventure",
            "romance": "Romance",
            "everyday": "Everyday life",
        },
    )

    def load(self, folder: Path) -> Storyteller:
        return Storyteller(folder)

    def generate(self, model: Storyteller, request: Request[ContinueOptions]) -> Generation:
        scene = Scene(request)
        model.lexicon.require_known_language(scene.typed)
        draft = StoryDraft(model, scene, request.deadline)
        sampling = Sampling(_COOLING * request.options.creativity, _FLOOR)
        steps = _STEPS_A_WORD * (scene.words + 20)
        sample(draft, sampling, np.random.default_rng(request.seed), steps, request.deadline)
        is_unheeded = scene.genre is not None and scene.genre not in model.model.genres
        notes = [say("This model was not taught genres.")] if is_unheeded else []
        return scene.continued(draft.finish(), notes)

    def generate_remotely(
        self, model: RemoteModel, request: Request[ContinueOptions]
    ) -> Generation:
        return continue_remotely(model, request)

    def read(self, sources: Sequence[Source], field: str | None) -> Corpus:
        return read_paragraphs(sources, field)

    def train(self, lesson: Lesson, folder: Path) -> dict[str, Any]:
        from inkwright.engines.prose.learning import learn  # Only training needs TensorFlow.

        return learn(lesson, folder)

    def score(self, model: Storyteller, documents: Sequence[str]) -> float:
        return model.model.bits_per_byte("\n".join(documents) + "\n")

    def evaluate(self, model: Storyteller, sources: Sequence[Source], field: str | None) -> float:
        """Plain text is scored whole, headings and all, so that the figure can be compared."""
        texts = [text.removesuffix("\n") for text in texts_of(sources, field)]
        return self.score(model, texts or self.read(sources, field).documents)

    def sample_options(self, documents: Sequence[str]) -> dict[str, Any]:
        words = " ".join(max(documents[:20], key=len).split()[:6])
        opening = textwrap.wrap(words, 40)[0]  # Whole words, in a script that has spaces.
        return {"text": f"{opening}...", "words": 40}
