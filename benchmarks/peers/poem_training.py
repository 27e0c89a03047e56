"""The `quick` preset for a time, and PyTorch for twice that time.

One baseline is a stock LSTM of the same size. The other is the same network, with the same cues,
Muon and the sampled softmax.
Both rates fall to zero with the clock, so a run cannot be stopped at a score: it is given a time.
"""

import math
import time
from itertools import chain, count
from pathlib import Path

import numpy as np
import torch
from torch import nn

from inkwright.engines.corpus.files import read_sources
from inkwright.engines.poem.corpus import read_poems
from inkwright.models.fitting import Run
from inkwright.models.shortlist import draw_shortlist
from inkwright.models.verse import trainer
from inkwright.models.verse.batches import grouped
from inkwright.models.verse.cues import FACTS
from inkwright.models.verse.exercises import Shares
from inkwright.models.verse.layout import lines_of
from inkwright.models.verse.model import UNKNOWN_CHARACTERS
from inkwright.models.verse.recipes import PRESETS
from inkwright.models.verse.residual import INPUT_GAIN
from inkwright.models.verse.vocabulary import UNKNOWN
from peers.racing import show_share, show_training

RECIPE = PRESETS["quick"].recipe
BATCH, USUAL_SHORTLIST = RECIPE.shards * RECIPE.shard_tokens, 1000
WIDTH, HIDDEN = 128, 332  # About as many weights as the `quick` preset has.


class Stock(nn.Module):
    def __init__(self, size):
        super().__init__()
        self.embedding, self.place = nn.Embedding(size, WIDTH), nn.Embedding(FACTS, WIDTH)
        self.lstm, self.projection = nn.LSTM(WIDTH, HIDDEN), nn.Linear(HIDDEN, WIDTH)
        self.output = nn.Linear(WIDTH, size)
        self.output.weight = nn.init.normal_(self.embedding.weight, std=0.1)
        nn.init.normal_(self.place.weight, std=0.1)

    def features(self, cues):
        previous, facts = torch.tensor(cues.previous), torch.tensor(cues.facts)
        hidden, _ = self.lstm(self.embedding(previous) + self.place(facts).sum(dim=2))
        return self.projection(hidden)

    def optimizers(self):
        return [torch.optim.AdamW(self.parameters(), 0.004, fused=True)]


class Twin(nn.Module):
    def __init__(self, weights):
        super().__init__()
        (size, width), hidden = weights["embedding"].shape, len(weights["recurrent0"])
        names = "embedding", "place", "cues", "merge0", "expand0", "contract0", "projection"
        self.w = nn.ParameterDict({name: torch.tensor(weights[name]) for name in names})
        self.lstm, self.output = nn.LSTM(width, hidden), nn.Linear(width, size)
        self.output.weight = self.w["embedding"]
        self.output.bias = nn.Parameter(torch.tensor(weights["output_bias"]))

    def features(self, cues):
        w, look_up = self.w, nn.functional.embedding
        singles = torch.tensor(np.concatenate([cues.previous[..., None], cues.neighbours], axis=2))
        shown = look_up(singles, w["embedding"]).flatten(2)  # The bags are empty, so left out.
        places = look_up(torch.tensor(cues.facts), w["place"]).sum(dim=2)
        x = INPUT_GAIN * (shown @ w["cues"][: shown.shape[2]] + places)
        x = x + self.lstm(normalised(x))[0] @ w["merge0"]
        x = x + (normalised(x) @ w["expand0"]).relu().square() @ w["contract0"]
        return normalised(x) @ w["projection"]

    def optimizers(self):
        rate, decay = RECIPE.schedule.learning_rate, RECIPE.weight_decay
        tables = [self.w["embedding"], self.w["place"]]
        rest = [p for p in self.parameters() if not any(p is table for table in tables)]
        groups = [
            {
                "params": tables,
                "lr": rate * RECIPE.table_rate,
                "weight_decay": decay / RECIPE.table_rate,
            },
            {"params": [p for p in rest if p.ndim == 1], "weight_decay": 0},
        ]
        matrices = [p for p in rest if p.ndim == 2]
        return [
            torch.optim.AdamW(groups, rate, (0.9, 0.99), fused=True),
            torch.optim.Muon(matrices, rate, decay, adjust_lr_fn="match_rms_adamw"),
        ]


def normalised(x):
    return nn.functional.rms_norm(x, x.shape[-1:], eps=1e-6)


def summed_loss(model, batch, shortlist=None):
    features, targets = model.features(batch.cues)[batch.scored], batch.targets[batch.scored]
    if shortlist:
        classes, log_inclusion, targets = map(torch.tensor, shortlist)
        logits = features @ model.output.weight[classes].T + model.output.bias[classes]
        logits = logits - log_inclusion
        logits[torch.arange(len(targets)), targets] += log_inclusion[targets]
    else:
        logits, targets = model.output(features), torch.tensor(targets).long()
    return nn.functional.cross_entropy(logits, targets, reduction="sum")


def train_peer(model, poems, unseen, ours, seconds, frequencies=None):
    """It reads lines from the end and is told their lengths, as `ours` is."""
    optimizers, tokens, rng = model.optimizers(), 0, np.random.default_rng(0)
    rates = [(group, group["lr"]) for own in optimizers for group in own.param_groups]
    groups = chain.from_iterable(grouped(poems, BATCH, rng) for _ in count())
    started = time.perf_counter()
    for step in count():
        if (spent := (time.perf_counter() - started) / seconds) >= 1:
            break
        batch, shortlist = ours.scoring_batch(poems, next(groups)), None
        if frequencies is not None:
            targets = batch.targets[batch.scored]
            shortlist = draw_shortlist(targets, frequencies, RECIPE.shortlist, rng)
        for group, rate in rates:
            group["lr"] = rate * RECIPE.schedule.rate(step, spent) / RECIPE.schedule.learning_rate
        model.zero_grad()
        (summed_loss(model, batch, shortlist) / batch.scored.sum()).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        for optimizer in optimizers:
            optimizer.step()
        tokens += int(batch.scored.sum())
    tests = [ours.scoring_batch(unseen, group) for group in grouped(unseen, 2000)]
    with torch.no_grad():
        nats = sum(float(summed_loss(model, batch)) for batch in tests)
    unknown = sum((batch.targets[batch.scored] == UNKNOWN).sum() for batch in tests)
    nats += unknown * math.log(UNKNOWN_CHARACTERS)
    return tokens, math.exp(nats / sum(len(line) for poem in unseen for line in lines_of(poem)))


def run(data: Path, minutes: float) -> None:
    poems = read_poems(read_sources(sorted(data.glob("poems/*.gz")))).documents
    unseen = read_poems(read_sources([data / "poems/valid.txt"])).documents
    preset, seconds = PRESETS["quick"], 60 * minutes
    start = trainer.untrained(poems, preset, 0)
    # The peer learns to predict and nothing else, so neither is set the other tasks.
    recipe = preset.recipe.model_copy(update={"shares": Shares(free=0)})
    model, progress = trainer.train(poems[50:], poems[:50], recipe, start, Run(seconds))
    print("Perplexity of poems, on two threads")
    show_training("Inkwright", progress.seconds, progress.tokens, model.perplexity(unseen))
    matrices = (w for n, w in model.network.weights.items() if n not in ("embedding", "place"))
    met = (
        sum(w.size for w in matrices if w.ndim == 2)
        + USUAL_SHORTLIST * preset.architecture.embedding
    )
    show_share(met, progress.tokens / progress.seconds)
    torch.manual_seed(0)
    stock = train_peer(Stock(len(model.vocabulary)), poems, unseen, model, 2 * seconds)
    show_training("PyTorch", 2 * seconds, *stock)
    weights = trainer.untrained(poems, preset, 0).network.weights
    frequencies = np.exp(weights["output_bias"].astype(float))
    twin = train_peer(Twin(weights), poems, unseen, model, 2 * seconds, frequencies)
    show_training("PyTorch with the shortcuts", 2 * seconds, *twin)
