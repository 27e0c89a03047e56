"""A finished 七绝 and a 词, with only the network swapped for each peer's.

Every peer is given the same distinct drafts and the same cues. As its users would run it, it has
the network as it was trained. With Inkwright's shortcuts, its look-ups are folded into the input
product, and it scores only the characters that the decoder may choose.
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
from inkwright.models.verse.model import VerseModel
from inkwright.models.verse.residual import INPUT_GAIN, SHOWN, bag_shares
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
        x = INPUT_GAIN * (self.read(singles, bags, shares) + w["place"][facts].sum(dim=1))
        for n, (hidden, cell) in enumerate(zip(states[::2], states[1::2], strict=True)):
            gates = normalised(x) @ w[f"input{n}"] + hidden @ w[f"recurrent{n}"] + w[f"bias{n}"]
            new_states += lstm(gates, cell)
            x = x + new_states[-2] @ w[f"merge{n}"]
            x = x + (normalised(x) @ w[f"expand{n}"]).relu().square() @ w[f"contract{n}"]
        features = normalised(x) @ w["projection"]
        return features, features @ w["output"] + w["output_bias"], *new_states

    def read(self, singles, bags, shares):
        table = self.w["embedding"]
        bagged = (shares.unsqueeze(2) @ table[bags]).squeeze(2)
        return torch.cat([table[singles], bagged], dim=1).flatten(1) @ self.w["cues"]


class Folded(Network):
    def __init__(self, weights, classes):
        size, width = weights["embedding"].shape
        folded = weights["embedding"] @ weights["cues"].reshape(SHOWN, width, width)
        super().__init__(weights | {"cues": folded.reshape(-1, width)}, classes)
        self.offsets = torch.arange(SHOWN) * size

    def read(self, singles, bags, shares):
        table = self.w["cues"]
        bagged = (
            shares.flatten(1).unsqueeze(1) @ table[(bags + self.offsets[-BAGS:, None]).flatten(1)]
        )
        return table[singles + self.offsets[:-BAGS]].sum(dim=1) + bagged.squeeze(1)


class Peer:
    """Stands in for a `Predictor`, and for its network and output layer."""

    def __init__(self, step, layers, columns):
        self._step, self._layers, self._columns = step, layers, columns
        self.network = self.output_layer = self

    def forward(self, cues, states):
        flat = [part for state in states for part in state]
        flat = flat or zero_states(self._layers, len(cues.bags))
        singles = np.concatenate([cues.previous[..., None], cues.neighbours], axis=2)
        shares, features = bag_shares(cues, np.float32), []
        for now in range(len(singles)):
            ids = (part.astype(np.int64) for part in (singles[now], cues.facts[now], cues.bags))
            own, self._logits, *flat = self._step(*ids, shares[now], *flat)
            features.append(own)
        return np.concatenate(features), list(zip(flat[::2], flat[1::2], strict=True)), None

    def logits(self, features):
        return self._logits if self._columns is None else self._logits.take(self._columns, axis=1)


def zero_states(layers, rows):
    return [np.zeros((rows, hidden), np.float32) for hidden in layers for _ in range(2)]


def run(data: Path, minutes: float) -> None:
    engine = PoemEngine()
    poet = engine.load(engine.shipped_model)
    network = VerseModel.load(engine.shipped_model).network
    weights, layers = network.weights, network.architecture.layers
    facts = poet.model.scoring_batch(["春。"], np.arange(1)).cues.facts.shape[2]
    shapes = (2, 1 + NEIGHBOURS), (2, facts), (2, BAGS, BAG_SIZE)
    example = [np.zeros(shape, np.int64) for shape in shapes]
    example += [np.zeros(shapes[2], np.float32), *zero_states(layers, 2)]
    whole, short = Network(weights, slice(None)), Folded(weights, poet.tokens)
    predictors = {
        "Inkwright": poet.predictor,
        "ONNX Runtime": Peer(in_onnx_runtime(whole, example), layers, poet.tokens),
        "ONNX Runtime, with the shortcuts": Peer(in_onnx_runtime(short, example), layers, None),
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
