"""A finished 七绝, with only the network's step swapped for each peer's."""

import math
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from inkwright.engines.poem.engine import PoemEngine
from inkwright.engines.poem.writing import drafting
from inkwright.engines.protocol import Request
from inkwright.models.verse.layout import lay_out
from inkwright.models.verse.sheet import Sheet
from inkwright.models.verse.vocabulary import START
from peers.racing import race
from peers.runtimes import in_onnx_runtime, in_pytorch, lstm

THEMES = "灯 潮 雁 寺 笛 桂 舟 棋".split()


class Network(torch.nn.Module):
    def __init__(self, weights):
        super().__init__()
        self.w = torch.nn.ParameterDict({name: torch.tensor(w) for name, w in weights.items()})

    def forward(self, previous, place, neighbours, hidden, cell):
        w = self.w
        around = w["embedding"][neighbours].flatten(1)
        x = w["embedding"][previous] + w["place"][place] + around @ w["neighbours_in"]
        hidden, cell = lstm(x @ w["input0"] + hidden @ w["recurrent0"] + w["bias0"], cell)
        features = hidden @ w["projection"] + around @ w["neighbours_out"]
        return (features @ w["embedding"].T + w["output_bias"]).log_softmax(1), hidden, cell


class PeerSheet:
    """Every candidate goes through the network and a full softmax at every step."""

    def __init__(self, step, palette, pen, shape, count):
        self._step, self._palette, self._breaks = step, palette, pen.breaks
        self._shapes, self._tokens = np.full(count, shape), np.empty((0, count), np.int64)
        self._state = [np.zeros((count, pen.network.architecture.layers[0]), np.float32)] * 2
        self.write(np.full(count, START))

    def write(self, *rows):
        for row in rows:
            self._tokens = np.vstack([self._tokens, row])
            cues = (cue[-1] for cue in lay_out(self._tokens, self._shapes, self._breaks))
            self._log_chances, *self._state = self._step(*cues, *self._state)

    def keep(self, poems):
        self._tokens, self._log_chances = self._tokens[:, poems], self._log_chances[poems]
        self._state = [part[poems] for part in self._state]

    def predict(self):
        return self._log_chances.take(self._palette, axis=1), np.arange(len(self._shapes))


def run(data: Path, minutes: float) -> None:
    engine = PoemEngine()
    poet = engine.load(engine.shipped_model)
    network, ids = Network(poet.model.network.weights), np.zeros((2, 3), np.int64)
    state = np.zeros((2, poet.model.network.architecture.layers[0]), np.float32)
    steps = {
        "ONNX Runtime": in_onnx_runtime(network, [ids[:, 0], ids[:, 1], ids, state, state.copy()]),
        "PyTorch": in_pytorch(network),
    }
    sheets = {"Inkwright": Sheet}
    sheets |= {name: partial(PeerSheet, step, poet.palette.tokens) for name, step in steps.items()}

    def write(sheet, number, **options):
        asked = engine.options(text=THEMES[number % len(THEMES)], **options)
        with patch.object(drafting, "Sheet", sheet):
            return engine.generate(poet, Request(asked, number, math.inf)).text

    with threadpool_limits(1):
        if len({write(sheet, 0, creativity=0) for sheet in sheets.values()}) > 1:
            raise SystemExit("The peers do not write the same poem.")
        contenders = {name: lambda n, s=sheet: bool(write(s, n)) for name, sheet in sheets.items()}
        race("七绝 a second, on one thread", contenders, rounds=24)
