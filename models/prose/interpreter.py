"""Running an exported step under LiteRT."""

import os
import re
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from inkwright.models.arrays import Floats
from inkwright.models.prose.pointer import CUE

_GREETING = re.compile(rb"INFO: Created TensorFlow Lite.*\n")
_GREETED = threading.Event()
_GREETING_LOCK = threading.Lock()


class Step(NamedTuple):
    """The export's one output vector, in its parts. Without a pointer, the last two are empty."""

    logits: Floats
    state: Floats
    cue: Floats
    kind: Floats  # Of the token just read.


class StepInterpreter:
    """Threads take turns at it. One for each would have its own copy of the weights."""

    def __init__(self, export: bytes, vocabulary_size: int) -> None:
        from ai_edge_litert.interpreter import Interpreter  # A poem need not wait for this.

        self._size, self._lock = vocabulary_size, threading.Lock()
        self._interpreter = Interpreter(model_content=export, num_threads=1)
        with _without_greeting():
            self._interpreter.allocate_tensors()
        inputs = {d["dtype"]: d["index"] for d in self._interpreter.get_input_details()}
        self._tokens, self._state = inputs[np.int32], inputs[np.float32]
        self._output = self._interpreter.get_output_details()[0]["index"]

    def step(self, window: list[int], state: Floats) -> Step:
        tokens = np.array([window], np.int32)
        with self._lock:
            self._interpreter.set_tensor(self._tokens, tokens)
            self._interpreter.set_tensor(self._state, state[None])
            self._interpreter.invoke()
            output = self._interpreter.get_tensor(self._output)[0]
        size, cue = self._size, self._size + len(state)
        return Step(output[:size], output[size:cue], output[cue : cue + CUE], output[cue + CUE :])


@contextmanager
def _without_greeting() -> Iterator[None]:
    """LiteRT announces itself once on the process's standard error, and has no switch for it."""
    with _GREETING_LOCK:
        if _GREETED.is_set():
            yield
            return
        with tempfile.TemporaryFile() as captured, os.fdopen(os.dup(2), "wb") as original:
            os.dup2(captured.fileno(), 2)
            try:
                yield
            finally:
                os.dup2(original.fileno(), 2)
                captured.seek(0)
                original.write(_GREETING.sub(b"", captured.read()))
        _GREETED.set()
