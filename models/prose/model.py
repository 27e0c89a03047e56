"""A continuation network as it is served: the int8 export, with no TensorFlow."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from inkwright.models.arrays import Floats, Tensors
from inkwright.models.prose.architectures import Architecture, first_state
from inkwright.models.prose.interpreter import Step, StepInterpreter
from inkwright.models.prose.phrasebook import CONTEXT, Phrasebook
from inkwright.models.prose.pointer import HIGHEST_OFFER, SERVED_PLACES, Places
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
        export = export or (folder / EXPORT).read_bytes()
        self._interpreter = StepInterpreter(export, len(self.tokenizer.pieces))

    def step(self, window: list[int], state: Floats) -> Step:
        return self._interpreter.step(window, state)

    def begin(self, genre: str | None = None, use_pointer: bool = True) -> "Context":
        """At the start of a paragraph. Told no `genre`, the network infers one as it reads."""
        architecture = self.architecture
        recent = self.tokenizer.encode("\n") * max(architecture.window, CONTEXT)
        step = self.step(recent[-architecture.window :], first_state(architecture, genre))
        places = Places() if use_pointer and architecture.pointer else None
        return Context(self, recent, step, places, count=0)

    def bits_per_byte(self, text: str, use_pointer: bool = True) -> float:
        context, nats = self.begin(use_pointer=use_pointer), 0.0
        for token in self.tokenizer.encode(text):
            nats -= math.log(context.predict()[token] + 1e-30)
            context = context.after(token)
        return (nats / math.log(2) + self.tokenizer.spelling_bits(text)) / len(text.encode())


@dataclass(slots=True)
class Context:
    """What the network has read of one text."""

    model: ProseModel
    recent: list[int]  # The last few tokens.
    step: Step
    places: Places | None
    count: int  # Of the places that are filled.

    def after(self, token: int) -> "Context":
        """The two share their places: going another way from this one spoils all later ones."""
        model, recent = self.model, [*self.recent[1:], token]
        step = model.step(recent[-model.architecture.window :], self.step.state)
        if self.places:
            self.places.record(self.count, self.step.cue, token, step.kind)
        return Context(model, recent, step, self.places, self.count + 1)

    def predict(self) -> Floats:
        """Each token's chance of coming next."""
        logits = self.step.logits
        top = logits.max()
        weights: Floats = np.exp(logits - top)
        if self.places:
            tokens, scores = self.places.scores(self.count, self.step.cue)
            np.add.at(weights, tokens, np.exp(np.minimum(scores - top, HIGHEST_OFFER)))
        weights /= weights.sum()
        self.model.phrasebook.lean(weights, self.recent)
        return weights

    def fork(self) -> "Context":
        """A copy with places of its own, which may go its own way."""
        count = min(self.count, SERVED_PLACES)
        places = self.places and self.places.copy(self.count - count, self.count)
        return replace(self, places=places, count=count)
