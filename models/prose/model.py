"""A continuation network as it is served: the int8 export, with no TensorFlow."""

import math
import threading
from copy import copy
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from inkwright.models.arrays import Floats, Tensors
from inkwright.models.prose.architectures import Architecture, first_state
from inkwright.models.prose.interpreter import Step, StepInterpreter
from inkwright.models.prose.phrasebook import CONTEXT, Phrasebook
from inkwright.models.prose.recall import HIGHEST_OFFER, SERVED_PLACES, Places
from inkwright.models.prose.tokenizers import Tokenizer
from inkwright.models.prose.weights import EXPORT, save_weights

_DESCRIPTION = "network.json"


def save_model(
    folder: Path, architecture: Architecture, tokenizer: Tokenizer, weights: Tensors, export: bytes
) -> None:
    (folder / _DESCRIPTION).write_text(architecture.model_dump_json())
    tokenizer.save(folder)
    save_weights(folder, weights, export)


class ProseModel:
    def __init__(self, folder: Path, export: bytes | None = None) -> None:
        """Another `export` of the same network may stand in for the folder's, to compare them."""
        described = (folder / _DESCRIPTION).read_bytes()
        self.architecture: Architecture = TypeAdapter(Architecture).validate_json(described)
        self.genres: tuple[str, ...] = self.architecture.genres
        self.is_verse = self.architecture.is_verse
        kind = self.architecture.tokenizer
        self.tokenizer: Tokenizer = kind((folder / kind.file).read_bytes())
        self.phrasebook = Phrasebook.load(folder)
        self._export = export or (folder / EXPORT).read_bytes()
        self._threads = threading.local()
        self._interpreter()  # A damaged export should fail here, not in mid-story.

    def step(self, window: list[int], state: Floats) -> Step:
        return self._interpreter().step(window, state)

    def bits_per_byte(self, text: str, use_pointer: bool = True) -> float:
        context, nats = Context(self, use_pointer=use_pointer), 0.0
        for token in self.tokenizer.encode(text):
            nats -= math.log(context.predict()[token] + 1e-30)
            context.read(token)
        return (nats / math.log(2) + self.tokenizer.spelling_bits(text)) / len(text.encode())

    def _interpreter(self) -> StepInterpreter:
        """Each thread has its own."""
        if not hasattr(self._threads, "interpreter"):
            self._threads.interpreter = StepInterpreter(self._export, len(self.tokenizer.pieces))
        interpreter: StepInterpreter = self._threads.interpreter
        return interpreter


class Context:
    """What the network has read of one text, from the start of a paragraph."""

    def __init__(
        self, model: ProseModel, genre: str | None = None, use_pointer: bool = True
    ) -> None:
        """Told no `genre`, the network infers one as it reads."""
        architecture = model.architecture
        self._model, self._count = model, 0
        self._places = Places() if use_pointer and architecture.pointer else None
        self._recent = model.tokenizer.encode("\n") * max(architecture.window, CONTEXT)
        self._step = self._stepped(first_state(architecture, genre))

    def read(self, token: int) -> None:
        before = self._step
        self._recent = [*self._recent[1:], token]
        self._step = self._stepped(before.state)
        if self._places:
            self._places.record(self._count, before.cue, token, self._step.kind)
        self._count += 1

    def predict(self) -> Floats:
        """Each token's chance of coming next."""
        logits = self._step.logits
        top = logits.max()
        weights: Floats = np.exp(logits - top)
        if self._places:
            tokens, scores = self._places.scores(self._count, self._step.cue)
            np.add.at(weights, tokens, np.exp(np.minimum(scores - top, HIGHEST_OFFER)))
        weights /= weights.sum()
        self._model.phrasebook.lean(weights, self._recent)
        return weights

    def bookmark(self) -> "Context":
        """A copy to go back to. It shares the pointer's places, whose older ones do not change."""
        return copy(self)

    def fork(self) -> "Context":
        """A copy that shares nothing which changes, and so may go its own way."""
        own = copy(self)
        own._count = min(self._count, SERVED_PLACES)
        own._places = self._places and self._places.copy(self._count - own._count, self._count)
        return own

    def _stepped(self, state: Floats) -> Step:
        return self._model.step(self._recent[-self._model.architecture.window :], state)
