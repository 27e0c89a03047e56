"""A continuation with its pointer and rules, with only the network's step swapped for a peer's.

So every peer has Inkwright's decoder and its kept state. The steps are also raced alone.
"""

import math
from functools import partial
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import keras
import numpy as np
import tensorflow as tf
import torch
from onnxruntime import OrtValue
from threadpoolctl import threadpool_limits

from inkwright.engines.prose.engine import ContinueEngine
from inkwright.engines.protocol import Request
from inkwright.models.prose import networks
from inkwright.models.prose.interpreter import Step
from inkwright.models.prose.weights import load_weights
from peers.racing import race
from peers.runtimes import lstm, onnx_session, running

PROMPT = "The ferryman would not take the money"


class KerasStep(keras.Model):
    def __init__(self, network):
        super().__init__()
        self._parts = network.body, network.logits, network.kinds

    def call(self, inputs):
        body, logits, kinds = self._parts
        out = body(inputs)
        return (
            logits(out["features"][:, 0]),
            out["state"],
            out["cues"][:, 0],
            kinds(inputs[0][:, 0]),
        )


class TorchStep(torch.nn.Module):
    def __init__(self, weights, architecture):
        super().__init__()
        self.architecture = architecture
        named = {name.replace(".", "_"): torch.tensor(w) for name, w in weights.items()}
        self.w = torch.nn.ParameterDict(named | {"table": named["embedding_embeddings"].T.clone()})

    def forward(self, tokens, state):
        sizes = [size for size in self.architecture.layers for _ in range(2)]
        *states, genre = state.split([*sizes, len(self.architecture.genres)], 1)
        w, new = self.w, []

        def normalised(x, name):
            return x * (x.square().mean(1, True) + 1e-6).rsqrt() * w[f"{name}_norm_scale"]

        x = w["embedding_embeddings"][tokens[:, 0]] + genre @ w["genre_embedding_kernel"]
        for n in range(len(self.architecture.layers)):
            gates = normalised(x, f"rnn{n}") @ w[f"rnn{n}_kernel"] + w[f"rnn{n}_bias"]
            new += lstm(gates + states[2 * n] @ w[f"rnn{n}_recurrent_kernel"], states[2 * n + 1])
            x = x + new[-2] @ w[f"rnn{n}_out_kernel"]
            widened = (normalised(x, f"feed{n}") @ w[f"feed{n}_kernel"]).relu()
            x = x + widened @ w[f"feed{n}_out_kernel"]
        x = normalised(x, "top")
        logits = x * networks.output_gain(x.shape[1]) @ w["table"] + w["output_bias"]
        cues = (x @ w["cue_kernel"] + w["cue_bias"]) * networks.CUE_GAIN
        return logits, torch.cat([*new, genre], 1), cues, w["output_kinds"][tokens[:, 0]]


def with_bound_buffers(session, example):
    """As Inkwright does: the same buffers at every step, and one copy of all the outputs."""
    inputs = {each.name: x.copy() for each, x in zip(session.get_inputs(), example, strict=True)}
    ends = np.cumsum([0, *(output.size for output in session.run(None, inputs))]).tolist()
    parts = [slice(*span) for span in pairwise(ends)]
    outputs, binding = np.empty(ends[-1], np.float32), session.io_binding()
    for name, array in inputs.items():
        binding.bind_cpu_input(name, array)
    for each, part in zip(session.get_outputs(), parts, strict=True):
        binding.bind_ortvalue_output(each.name, OrtValue.ortvalue_from_numpy(outputs[None, part]))
    bound_tokens, bound_state = inputs.values()

    def step(window, state):
        bound_tokens[0], bound_state[0] = window, state
        session.run_with_iobinding(binding)
        return Step(*map(outputs.copy().__getitem__, parts))

    return step


def run(data: Path, minutes: float) -> None:
    engine = ContinueEngine()
    teller, weights = engine.load(engine.shipped_model), load_weights(engine.shipped_model)
    architecture = teller.model.architecture
    network = networks.Network(architecture, len(weights["output_bias"]), for_export=True)
    network.assign(weights)
    stepper, blank = KerasStep(network), np.zeros(architecture.state_size, np.float32)
    example = [np.zeros((1, 1), np.int32), blank[None]]
    stepper(example)

    def as_step(peer):
        def step(window, state):
            return Step(*(np.asarray(out)[0] for out in peer(np.int32([window]), state[None])))

        return step

    def compiled(**options):
        return as_step(tf.function(lambda *inputs: stepper(list(inputs)), **options))

    own, module = teller.model.step, TorchStep(weights, architecture)
    session = onnx_session(module, example, int8=True)
    steps = {
        "Inkwright": own,
        "ONNX Runtime int8": as_step(running(session)),
        "ONNX Runtime int8, with bound buffers": with_bound_buffers(session, example),
        "tf.function": compiled(),
        "tf.function with XLA": compiled(jit_compile=True),
        "Keras predict": as_step(lambda *inputs: stepper.predict(list(inputs), verbose=0)),
    }
    state = own([400], blank).state
    ours = np.concatenate(own([300], state))
    for name, step in steps.items():
        if np.corrcoef(ours, np.concatenate(step([300], state)))[0, 1] < 0.995:
            raise SystemExit(f"{name} does not compute the same step.")

    def write(step, number, words=60, replies=1):
        options, windows = engine.options(text=PROMPT, words=words), []

        def counted(window, state):
            windows.append(window)
            return step(window, state)

        with patch.object(teller.model, "step", counted):
            for seed in range(number * replies, (number + 1) * replies):
                engine.generate(teller, Request(options, seed, math.inf))
        return len(windows)

    def read(step, _):
        state = blank
        for token in range(300, 700):
            state = step([token], state).state
        return 400

    # These are so slow that they get a shorter race.
    slow = {name: partial(write, steps.pop(name)) for name in list(steps) if "tf." in name}
    slow["Keras predict"] = partial(write, steps.pop("Keras predict"), words=5)
    # Several replies a round, since a contender starts with another's weights in the cache.
    writers = {name: partial(write, step, replies=5) for name, step in steps.items()}
    with threadpool_limits(1):
        race("Tokens a second, on one thread", writers, rounds=25)
        race("Steps alone", {name: partial(read, step) for name, step in steps.items()}, rounds=25)
        race("Tokens a second, beside TensorFlow", {"Inkwright": writers["Inkwright"]} | slow, 5)
