"""The `quick` preset for a time, and a stock PyTorch LSTM of its size for twice that time.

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
from inkwright.models.verse.batches import grouped
from inkwright.models.verse.cues import FACTS
from inkwright.models.verse.exercises import Shares
from inkwright.models.verse.layout import lines_of
from inkwright.models.verse.model import UNKNOWN_CHARACTERS
from inkwright.models.verse.recipes import PRESETS
from inkwright.models.verse.vocabulary import UNKNOWN
from peers.racing import show_share, show_training

USUAL_SHORTLIST = 1000
WIDTH, HIDDEN = 128, 332  # About as many weights as the `quick` preset has.


class Stock(nn.Module):
    def __init__(self, size):
        super().__init__()
        self.embedding, self.place = nn.Embedding(size, WIDTH), nn.Embedding(FACTS, WIDTH)
        self.lstm, self.projection = nn.LSTM(WIDTH, HIDDEN), nn.Linear(HIDDEN, WIDTH)
        self.output = nn.Linear(WIDTH, size)
        self.output.weight = nn.init.normal_(self.embedding.weight, std=0.1)
        nn.init.normal_(self.place.weight, std=0.1)

    def summed_loss(self, batch):
        arrays = batch.cues.previous, batch.cues.facts, batch.targets, batch.scored
        previous, facts, targets, scored = map(torch.tensor, arrays)
        hidden, _ = self.lstm(self.embedding(previous) + self.place(facts).sum(dim=2))
        logits = self.output(self.projection(hidden[scored]))
        return nn.functional.cross_entropy(logits, targets[scored].long(), reduction="sum")


def train_stock(poems, unseen, ours, seconds):
    """It reads lines from the end and is told their lengths, as `ours` is."""
    torch.manual_seed(0)
    model, tokens = Stock(len(ours.vocabulary)), 0
    optimizer = torch.optim.AdamW(model.parameters(), 0.004, fused=True)
    groups = chain.from_iterable(grouped(poems, 1600, np.random.default_rng(n)) for n in count())
    started = time.perf_counter()
    while (left := 1 - (time.perf_counter() - started) / seconds) > 0:
        batch = ours.scoring_batch(poems, next(groups))
        optimizer.param_groups[0]["lr"] = 0.004 * left
        optimizer.zero_grad()
        (model.summed_loss(batch) / batch.scored.sum()).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        tokens += int(batch.scored.sum())
    tests = [ours.scoring_batch(unseen, group) for group in grouped(unseen, 2000)]
    with torch.no_grad():
        nats = sum(float(model.summed_loss(batch)) for batch in tests)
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
    show_training("PyTorch", 2 * seconds, *train_stock(poems, unseen, model, 2 * seconds))
