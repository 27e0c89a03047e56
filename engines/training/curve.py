"""The loss curve as a picture."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from inkwright.models.fitting import Progress

_POINTS = 80


def draw_loss_curve(history: Sequence[Progress], path: Path) -> None:
    from matplotlib.figure import Figure  # Slow to import, and a dry run draws nothing.

    figure = Figure(figsize=(6, 3), layout="constrained")
    axes = figure.subplots()
    reports = np.array([(progress.seconds, progress.loss) for progress in history])
    smoothed = [part.mean(axis=0) for part in np.array_split(reports, min(_POINTS, len(reports)))]
    axes.plot(*np.transpose(smoothed), color="#9aa5b1", label="training")
    checks = [
        (progress.seconds, progress.held_out[-1])
        for earlier, progress in pairwise([Progress(), *history])
        if len(progress.held_out) > len(earlier.held_out)
    ]
    if checks:
        axes.plot(*np.transpose(checks), "o-", color="#b23a2e", label="held out")
    axes.set(xlabel="seconds", ylabel="loss (nats a token)")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(path, dpi=110)
