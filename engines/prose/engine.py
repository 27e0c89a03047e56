"""The continuation engine, as the registry sees it."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field

from inkwright.engines.corpus.documents import Corpus
from inkwright.engines.corpus.files import Source
from inkwright.engines.prose.corpus import read_paragraphs, texts_of
from inkwright.engines.prose.draft import StoryDraft
from inkwright.engines.prose.storyteller import Storyteller
from inkwright.engines.prose.words import WordRules, has_any
from inkwright.engines.protocol import Generation, Lesson, Options, Request
from inkwright.language import say
from inkwright.models.errors import InkwrightError
from inkwright.models.folder import SHIPPED
from inkwright.models.prose.recipes import PRESETS
from inkwright.models.sampler import Sampling, sample

MAX_PROMPT = 4000

_FLOOR = 0.025
_STEPS_A_WORD = 10  # Ample for long words, and for words that are taken back.
_ELLIPSIS = re.compile(r"(?:\.\.\.|\. \. \.|…|。。。)[.…]*$")


class ContinueOptions(Options, frozen=True):
    text: str = Field(max_length=MAX_PROMPT, description="The story so far, such as: Alice is...")
    words: int = Field(default=60, ge=1, le=500, description="About how many words to add")


class ContinueEngine:
    name = "continue"
    description = "Carry a story on from where your text stops"
    options = ContinueOptions
    shipped_model = SHIPPED / "continue"
    measure = "bits_per_byte"
    presets: Collection[str] = tuple(PRESETS)

    def load(self, folder: Path) -> Storyteller:
        return Storyteller(folder)

    def generate(self, model: Storyteller, request: Request[ContinueOptions]) -> Generation:
        options = request.options
        typed = "\n".join(filter(None, (" ".join(s.split()) for s in options.text.splitlines())))
        prompt = _ELLIPSIS.sub("", typed).rstrip()
        if not prompt:
            raise InkwrightError("Give the start of a story, like: Alice is...")
        model.lexicon.require_known_language(prompt)
        if has_any(prompt, request.blocked_words):
            raise InkwrightError("Your text has a word that is blocked here.")
        rules = WordRules(model.fingerprints, request.blocked_words)
        is_word_whole = prompt != typed or options.text[-1].isspace()
        draft = StoryDraft(model, prompt, is_word_whole, options.words, rules, request.deadline)
        sampling = Sampling(options.creativity, _FLOOR)
        steps = _STEPS_A_WORD * (options.words + 20)
        sample(draft, sampling, np.random.default_rng(request.seed), steps, request.deadline)
        text = draft.result()
        if options.text[-1].isspace() and prompt == typed:
            prompt, text = prompt + " " * text.startswith(" "), text.removeprefix(" ")
        go_on = {"text": (prompt + text)[-MAX_PROMPT:]}
        return Generation(text=text, lead=prompt, follow_ups={say("Go on"): go_on})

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
        opening = " ".join(max(documents[:20], key=len).split()[:6])[:40]
        return {"text": f"{opening}...", "words": 40}
