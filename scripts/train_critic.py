"""Fit the poem model's critic to marked poems, in about three minutes.

    python scripts/train_critic.py models/shipped/poem

The poems are the model's own, and their marks are model-labelled. A row of marked_poems.tsv.gz has,
between tabs: the sheet that the poem was marked on; the theme that the network was told; the poem;
the places of its given characters; its parallel lines; a mark from 1 to 5; the lines at fault; and
1 if it is off its subject. Places and lines count from 0.
"""

import argparse
import gzip
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from inkwright.models.arrays import Floats, Tensors
from inkwright.models.folder import read_manifest
from inkwright.models.verse.batches import Example, batch_of
from inkwright.models.verse.critic import Critic
from inkwright.models.verse.cues import Theme
from inkwright.models.verse.layout import Line, lay_out, lines_of, marked_lines
from inkwright.models.verse.model import VerseModel
from inkwright.models.verse.network import Dropout, uniform
from inkwright.models.verse.optimizers import Adam

UNITS, PASSES, RIVALS, SETS_A_STEP = 160, 14, 8, 16
LEARNING_RATE, WEIGHT_DECAY, DROPOUT = 0.002, 0.1, 0.25
HELD_OUT = 20  # One subject in so many.
# Some subjects get better marks than others. A critic that learned this would steer every poem
# toward those, so this much of the error that rival poems share is forgiven.
FORGIVEN = 0.8
# Three verdicts are predicted: the mark, being on the subject, and each line's being sound.
QUATRAIN, LINE = 31, 14  # The first two are means over the steps, and the last a sum over LINE.
IMPORTANCE = np.float32([1, 2, 2])  # In the loss.
BLEND = np.float32([0.5 / QUATRAIN, 1 / QUATRAIN, 0.25 / LINE])  # In a step's merit.


class Rivals(NamedTuple):
    """Poems of one shape on one subject."""

    features: Floats  # (poems, steps, width), each just after a character or mark was read
    lines: Floats  # (steps, lines), 1 for the line of what was read
    verdicts: Floats  # (poems, 2 + lines), each less its mean on the poem's sheet
    subject: str


def example_of(model: VerseModel, theme: str, poem: str, given: str, parallel: str) -> Example:
    lines = (
        Line(len(line), True, mark, str(number) in parallel.split())
        for number, (line, mark) in enumerate(marked_lines(poem))
    )
    page = model.vocabulary.page(poem)
    is_given = np.isin(np.arange(len(page)), list(map(int, given.split())))
    told = Theme(model.vocabulary.encode(theme), is_subject=bool(theme))
    return Example(page, lay_out(tuple(lines)), is_given, told)


def read_rivals(model: VerseModel) -> Iterator[Rivals]:
    text = gzip.decompress(Path(__file__).with_name("marked_poems.tsv.gz").read_bytes()).decode()
    by_sheet, by_subject = defaultdict(list), defaultdict(list)
    for sheet, theme, poem, given, parallel, mark, faults, is_off in (
        row.split("\t") for row in text.splitlines()
    ):
        shape = tuple(map(len, lines_of(poem)))
        soundness = [str(number) not in faults.split() for number in range(len(shape))]
        verdicts = np.float32([mark, is_off == "0", *soundness])
        by_sheet[sheet, shape].append(verdicts)
        by_subject[theme[:2], shape].append(((theme, poem, given, parallel), sheet, verdicts))
    usual = {key: np.mean(verdicts, axis=0) for key, verdicts in by_sheet.items()}
    for (subject, shape), poems in by_subject.items():
        examples = [example_of(model, *poem) for poem, _, _ in poems]
        features = model.network.forward(batch_of(examples).cues).features
        features = features.reshape(-1, len(poems), features.shape[1]).swapaxes(0, 1)[:, 1:-1]
        lines = np.eye(len(shape), dtype=np.float32)[examples[0].layout.lines[:-2]]
        verdicts = np.stack([own - usual[sheet, shape] for _, sheet, own in poems])
        yield Rivals(features.astype(np.float16), lines, verdicts, subject)


def error_gradient(merits: Floats, rivals: Rivals) -> Floats:
    """Of the squared error of the verdicts, for merits of (poems * steps, 3)."""
    merits = merits.reshape(len(rivals.verdicts), -1, 3)
    predicted = np.hstack([merits[..., :2].mean(axis=1), merits[..., 2] @ rivals.lines / LINE])
    errors = predicted - rivals.verdicts
    errors -= FORGIVEN * errors.mean(axis=0)
    gradient = np.empty_like(merits)
    gradient[..., :2] = errors[:, None, :2] / merits.shape[1]
    gradient[..., 2] = errors[:, 2 + rivals.lines.argmax(axis=1)] / LINE
    return (gradient * IMPORTANCE).reshape(-1, 3)


def gradients(w: Tensors, x: Floats, batch: list[Rivals]) -> Tensors:
    units = np.maximum(x @ w["hidden"] + w["bias"], 0)
    merits = x @ w["linear"] + units @ w["output"] + w["level"]
    ends = np.cumsum([len(rivals.verdicts) * len(rivals.lines) for rivals in batch])
    d_merits = np.concatenate(list(map(error_gradient, np.split(merits, ends[:-1]), batch)))
    d_units = (d_merits @ w["output"].T) * (units > 0)
    return {
        "hidden": x.T @ d_units,
        "bias": d_units.sum(axis=0),
        "output": units.T @ d_merits,
        "linear": x.T @ d_merits,
        "level": d_merits.sum(axis=0),
    }


def dealt(every: list[Rivals], rng: np.random.Generator) -> Iterator[list[Rivals]]:
    """One pass, in batches. A common subject's poems are dealt into several sets."""
    sets = [
        own._replace(features=own.features[some], verdicts=own.verdicts[some])
        for own in every
        for some in np.array_split(
            rng.permutation(len(own.verdicts)), -(-len(own.verdicts) // RIVALS)
        )
    ]
    for members in np.array_split(rng.permutation(len(sets)), len(sets) // SETS_A_STEP):
        yield [sets[index] for index in members]


def fit(every: list[Rivals], rng: np.random.Generator) -> Critic:
    some = np.concatenate([rivals.features[0] for rivals in every[::4]], dtype=np.float32)
    mean, spread, width = some.mean(axis=0), some.std(axis=0), some.shape[1]
    shapes = {"bias": UNITS, "output": (UNITS, 3), "linear": (width, 3), "level": 3}
    w = {name: np.zeros(shape, np.float32) for name, shape in shapes.items()}
    w["hidden"] = uniform(width, UNITS, width, rng).astype(np.float32)
    optimizers, dropout = {name: Adam(tensor) for name, tensor in w.items()}, Dropout(DROPOUT, rng)
    steps = PASSES * len(list(dealt(every, rng)))
    for step, batch in enumerate(batch for _ in range(PASSES) for batch in dealt(every, rng)):
        # A poem drops the same features at every step, or their sum would average the noise away.
        dropped = [
            (own.features - mean) * dropout.mask(mean + own.features[:, :1]) for own in batch
        ]
        x = np.concatenate([own.reshape(-1, width) for own in dropped]) / spread
        rate = LEARNING_RATE * (1 - step / steps)
        for name, gradient in gradients(w, x, batch).items():
            w[name] *= 1 - rate * WEIGHT_DECAY
            w[name] -= rate * optimizers[name].direction(gradient, step + 1)
    hidden, linear = w["hidden"] / spread[:, None], w["linear"] @ BLEND / spread
    return Critic(hidden, w["bias"] - mean @ hidden, w["output"] @ BLEND, linear)


def agreement(critic: Critic, every: list[Rivals]) -> float:
    """The correlation of its merit with the marks, among rivals."""
    pairs = [
        np.stack([critic.merit(own.features).sum(axis=1), own.verdicts[:, 0]]) for own in every
    ]
    return float(np.corrcoef(np.hstack([p - p.mean(axis=1, keepdims=True) for p in pairs]))[0, 1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    folder, training, held_out = parser.parse_args().model, [], []
    for rivals in read_rivals(VerseModel.load(folder)):
        (training if zlib.crc32(rivals.subject.encode()) % HELD_OUT else held_out).append(rivals)
    critic = fit(training, np.random.default_rng(0))
    print(f"Correlation with the marks, on other subjects: {agreement(critic, held_out):.2f}")
    critic.save(folder)
    read_manifest(folder).seal(folder)


if __name__ == "__main__":
    main()
