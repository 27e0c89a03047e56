"""A continuation with its pointer and rules, with only the network's step swapped for a peer's."""

import math
from functools import partial
from pathlib import Path
from unittest.mock import patch

import keras
import numpy as np
import tensorflow as tf
import torch
from threadpoolctl import threadpool_limits

from inkwright.engines.prose.engine import ContinueEngine
from inkwright.engines.protocol import Request
from inkwright.models.prose import networks
from inkwright.models.prose.interpreter import Step
from inkwright.models.prose.weights import load_weights
from peers.racing import race
from peers.runtimes import in_onnx_runtime, lstm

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

    steps = {
        "Inkwright": teller.model.step,
        "ONNX Runtime int8": as_step(
            in_onnx_runtime(TorchStep(weights, architecture), example, True)
        ),
        "tf.function": compiled(),
        "tf.function with XLA": compiled(jit_compile=True),
        "Keras predict": as_step(lambda *inputs: stepper.predict(list(inputs), verbose=0)),
    }
    ours = np.concatenate(teller.model.step([300], blank))
    for name, step in steps.items():
        if np.corrcoef(ours, np.concatenate(step([300], blank)))[0, 1] < 0.995:
            raise SystemExit(f"{name} does not compute the same step.")

    def write(step, words, number):
        tokens = []
        counting = lambda window, state: tokens.append(window) or step(window, state)  # noqa: E731
        with patch.object(teller.model, "step", counting):
            engine.generate(
                teller, Request(engine.options(text=PROMPT, words=words), number, math.inf)
            )
        return len(tokens)

    contenders = {n: partial(write, s, 5 if "predict" in n else 60) for n, s in steps.items()}
    with threadpool_limits(1):
        race("Tokens a second, on one thread", contenders, rounds=5)
