"""A finished 七绝 and a 词, with only the network swapped for each peer's.

Every peer is given the same distinct drafts and the same cues. As its users would run it, it scores
the whole vocabulary; with Inkwright's shortcut, only the characters that the decoder may choose.
"""

import math
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from inkwright.engines.poem.engine import PoemEngine
from inkwright.engines.protocol import Request
from inkwright.models.verse.cues import BAG_SIZE, BAGS, NEIGHBOURS
from inkwright.models.verse.residual import INPUT_GAIN
from peers.racing import race
from peers.runtimes import in_onnx_runtime, in_pytorch, lstm

THEMES = "灯 潮 雁 寺 笛 桂 舟 棋".split()
FORMS = {"七绝": 24, "水调歌头": 8}  # With the rounds that each is raced for.


def normalised(x):
    return x * ((x * x).mean(dim=1, keepdim=True) + 1e-6).rsqrt()


class Network(torch.nn.Module):
    def __init__(self, weights, classes):
        super().__init__()
        weights = weights | {
            "output": weights["embedding"][classes].T.copy(),
            "output_bias": weights["output_bias"][classes],
        }
        self.w = torch.nn.ParameterDict({name: torch.tensor(w) for name, w in weights.items()})

    def forward(self, singles, facts, bags, shares, *states):
        w, new_states = self.w, []
        bagged = (shares.unsqueeze(3) * w["embedding"][bags]).sum(dim=2)
        shown = torch.cat([w["embedding"][singles], bagged], dim=1).flatten(1)
        x = INPUT_GAIN * (shown @ w["cues"] + w["place"][facts].sum(dim=1))
        for n, (hidden, cell) in enumerate(zip(states[::2], states[1::2], strict=True)):
            gates = normalised(x) @ w[f"input{n}"] + hidden @ w[f"recurrent{n}"] + w[f"bias{n}"]
            new_states += lstm(gates, cell)
            x = x + new_states[-2] @ w[f"merge{n}"]
            x = x + (normalised(x) @ w[f"expand{n}"]).relu().square() @ w[f"contract{n}"]
        return normalised(x) @ w["projection"] @ w["output"] + w["output_bias"], *new_states


class Peer:
    """Stands in for a `Predictor`, and for its network and output layer."""

    def __init__(self, step, layers, columns):
        self._step, self._layers, self._columns = step, layers, columns
        self.network = self.output_layer = self

    def forward(self, cues, states):
        flat = [part for state in states for part in state]
        flat = flat or zero_states(self._layers, len(cues.bags))
        singles = np.concatenate([cues.previous[..., None], cues.neighbours], axis=2)
        shares = cues.in_bag / np.sqrt(np.maximum(cues.in_bag.sum(axis=3, keepdims=True), 1))
        for now in range(len(singles)):
            ids = (part.astype(np.int64) for part in (singles[now], cues.facts[now], cues.bags))
            logits, *flat = self._step(*ids, shares[now].astype(np.float32), *flat)
        return logits, list(zip(flat[::2], flat[1::2], strict=True)), None

    def logits(self, logits):
        return logits if self._columns is None else logits.take(self._columns, axis=1)


def zero_states(layers, rows):
    return [np.zeros((rows, hidden), np.float32) for hidden in layers for _ in range(2)]


def run(data: Path, minutes: float) -> None:
    engine = PoemEngine()
    poet = engine.load(engine.shipped_model)
    weights, layers = poet.model.network.weights, poet.model.network.architecture.layers
    facts = poet.model.scoring_batch(["春。"], np.arange(1)).cues.facts.shape[2]
    shapes = (2, 1 + NEIGHBOURS), (2, facts), (2, BAGS, BAG_SIZE)
    example = [np.zeros(shape, np.int64) for shape in shapes]
    example += [np.zeros(shapes[2], np.float32), *zero_states(layers, 2)]
    whole, short = Network(weights, slice(None)), Network(weights, poet.tokens)
    predictors = {
        "Inkwright": poet.predictor,
        "ONNX Runtime": Peer(in_onnx_runtime(whole, example), layers, poet.tokens),
        "ONNX Runtime, with the shortcut": Peer(in_onnx_runtime(short, example), layers, None),
        "PyTorch": Peer(in_pytorch(whole), layers, poet.tokens),
    }

    def write(predictor, number, **options):
        asked = engine.options(text=THEMES[number % len(THEMES)], **options)
        with patch.object(poet, "predictor", predictor):
            return engine.generate(poet, Request(asked, number, math.inf)).text

    with threadpool_limits(1):
        if len({write(predictor, 0, creativity=0) for predictor in predictors.values()}) > 1:
            raise SystemExit("The peers do not write the same poem.")
        for form, rounds in FORMS.items():
            contenders = {
                name: lambda n, p=predictor, f=form: bool(write(p, n, form=f))
                for name, predictor in predictors.items()
            }
            race(f"{form} a second, on one thread", contenders, rounds)
