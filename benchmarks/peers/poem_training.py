"""The `quick` preset for a time, and a stock PyTorch LSTM for twice that time.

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
from inkwright.models.verse import trainer
from inkwright.models.verse.batches import EncodedPoems
from inkwright.models.verse.layout import PLACES, lines_of
from inkwright.models.verse.model import UNKNOWN_CHARACTERS
from inkwright.models.verse.recipes import PRESETS
from inkwright.models.verse.vocabulary import UNKNOWN
from peers.racing import show_share, show_training

USUAL_SHORTLIST = 1000


class Stock(nn.Module):
    def __init__(self, size):
        super().__init__()
        self.embedding, self.place = nn.Embedding(size, 256), nn.Embedding(PLACES, 256)
        self.lstm, self.projection = nn.LSTM(256, 512), nn.Linear(512, 256)
        self.output = nn.Linear(256, size)
        self.output.weight = nn.init.normal_(self.embedding.weight, std=0.1)
        nn.init.normal_(self.place.weight, std=0.1)

    def summed_loss(self, batch):
        previous, place, targets, scored = map(torch.tensor, (*batch.cues[:2], *batch[1:]))
        hidden, _ = self.lstm(self.embedding(previous) + self.place(place))
        logits = self.output(self.projection(hidden[scored]))
        return nn.functional.cross_entropy(logits, targets[scored].long(), reduction="sum")


def train_stock(poems, unseen, vocabulary, seconds):
    torch.manual_seed(0)
    model, encoded, tokens = Stock(len(vocabulary)), EncodedPoems(poems, vocabulary), 0
    optimizer = torch.optim.AdamW(model.parameters(), 0.004, fused=True)
    groups = chain.from_iterable(encoded.grouped(1600, np.random.default_rng(n)) for n in count())
    started = time.perf_counter()
    while (left := 1 - (time.perf_counter() - started) / seconds) > 0:
        batch = encoded.batch(next(groups))
        optimizer.param_groups[0]["lr"] = 0.004 * left
        optimizer.zero_grad()
        (model.summed_loss(batch) / batch.scored.sum()).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        tokens += int(batch.scored.sum())
    test = EncodedPoems(unseen, vocabulary)
    with torch.no_grad():
        nats = sum(float(model.summed_loss(test.batch(group))) for group in test.grouped(2000))
    nats += (test.tokens == UNKNOWN).sum() * math.log(UNKNOWN_CHARACTERS)
    return tokens, math.exp(nats / sum(len(line) for poem in unseen for line in lines_of(poem)))


def run(data: Path, minutes: float) -> None:
    poems = read_poems(read_sources(sorted(data.glob("poems/*.gz")))).documents
    unseen = read_poems(read_sources([data / "poems/valid.txt"])).documents
    preset, seconds = PRESETS["quick"], 60 * minutes
    start = trainer.untrained(poems, preset, 0)
    model, progress = trainer.train(poems[50:], poems[:50], preset.recipe, start, Run(seconds))
    print("Perplexity of poems, on two threads")
    show_training("Inkwright", progress.seconds, progress.tokens, model.perplexity(unseen))
    matrices = (w for n, w in model.network.weights.items() if n not in ("embedding", "place"))
    met = (
        sum(w.size for w in matrices if w.ndim == 2)
        + USUAL_SHORTLIST * preset.architecture.embedding
    )
    show_share(met, progress.tokens / progress.seconds)
    show_training(
        "PyTorch", 2 * seconds, *train_stock(poems, unseen, model.vocabulary, 2 * seconds)
    )
