"""A continuation network as it is served: the int8 export, with no TensorFlow."""

import math
import threading
from copy import copy
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from inkwright.models.arrays import Floats, Tensors, log_softmax
from inkwright.models.folder import save_weights
from inkwright.models.prose.architectures import Architecture, Stateful
from inkwright.models.prose.interpreter import StepInterpreter
from inkwright.models.prose.tokenizers import Tokenizer

_DESCRIPTION = "network.json"
_EXPORT = "step.tflite"

_CACHE_SIZE = 2000  # Recent hidden states.
_CACHE_SHARPNESS = 12  # Multiplies the cosine between two of them.
_CACHE_CLOSE = 0.8  # One match with this cosine earns the cache half of its greatest share.
_CACHE_SHARE = 0.3
_CACHE_DELAY = 4  # The very latest states always look alike, and would make the writer stutter.


def save_model(
    folder: Path, architecture: Architecture, tokenizer: Tokenizer, weights: Tensors, export: bytes
) -> None:
    """The export is what serves. The weights beside it are for training further."""
    (folder / _DESCRIPTION).write_text(architecture.model_dump_json())
    (folder / _EXPORT).write_bytes(export)
    tokenizer.save(folder)
    save_weights(folder, weights)


class ProseModel:
    def __init__(self, folder: Path) -> None:
        described = (folder / _DESCRIPTION).read_bytes()
        self.architecture: Architecture = TypeAdapter(Architecture).validate_json(described)
        kind = self.architecture.tokenizer
        self.tokenizer: Tokenizer = kind((folder / kind.file).read_bytes())
        self._export = (folder / _EXPORT).read_bytes()
        self._threads = threading.local()
        self._interpreter()  # A damaged export should fail here, not in mid-story.

    def step(self, window: list[int], state: Floats) -> tuple[Floats, Floats]:
        """The logits for the next token, and the new state."""
        return self._interpreter().step(window, state)

    def bits_per_byte(self, text: str) -> float:
        reading, nats = Reading(self), 0.0
        for token in self.tokenizer.encode(text):
            nats -= float(reading.predict()[token])
            reading.read(token)
        return (nats / math.log(2) + self.tokenizer.spelling_bits(text)) / len(text.encode())

    def _interpreter(self) -> StepInterpreter:
        """Each thread has its own."""
        if not hasattr(self._threads, "interpreter"):
            self._threads.interpreter = StepInterpreter(self._export)
        interpreter: StepInterpreter = self._threads.interpreter
        return interpreter


class Reading:
    """One pass through a text, from the start of a paragraph.

    A stateful network's prediction is mixed with a cache (Grave and others, 2016): the tokens that
    followed recent hidden states like the present one. That is how names come back.
    """

    def __init__(self, model: ProseModel) -> None:
        architecture = model.architecture
        self._model = model
        self._has_cache = isinstance(architecture, Stateful)
        self._keys = np.empty((_CACHE_SIZE, architecture.layers[-1]), np.float32)
        self._followers = np.empty(_CACHE_SIZE, np.intp)
        self._count = 0
        self._window = model.tokenizer.encode("\n") * architecture.window
        self._logits, self._state = model.step(
            self._window, np.zeros(architecture.state_size, np.float32)
        )

    def read(self, token: int) -> None:
        if self._has_cache:
            slot = self._count % _CACHE_SIZE
            self._keys[slot], self._followers[slot] = self._key(), token
        self._count += 1
        self._window = [*self._window[1:], token]
        self._logits, self._state = self._model.step(self._window, self._state)

    def predict(self) -> Floats:
        """Log-probabilities for the next token."""
        if not self._has_cache or self._count <= _CACHE_DELAY:
            return log_softmax(self._logits)
        filled = min(self._count, _CACHE_SIZE)
        closeness = np.exp(_CACHE_SHARPNESS * (self._keys[:filled] @ self._key() - _CACHE_CLOSE))
        closeness[np.arange(self._count - _CACHE_DELAY, self._count) % _CACHE_SIZE] = 0
        recalled = np.bincount(self._followers[:filled], closeness, len(self._logits))
        recalled *= _CACHE_SHARE / (recalled.sum() + 1)
        weights = np.exp(self._logits - self._logits.max())
        mixed = weights * ((1 - recalled.sum()) / weights.sum()) + recalled
        log_chances: Floats = np.log(mixed + 1e-30)
        return log_chances

    def bookmark(self) -> "Reading":
        """A copy to go back to. It shares the cache, whose older entries do not change."""
        return copy(self)

    def _key(self) -> Floats:
        hidden = self._state[: self._keys.shape[1]]
        return hidden / (math.sqrt(hidden @ hidden) + 1e-9)
