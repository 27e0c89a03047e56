import math

import numpy as np
import pytest

from inkwright.models.errors import InkwrightError
from inkwright.models.fitting import Run, Schedule, fit

SCHEDULE = Schedule(learning_rate=1, passes=1)


class Scripted:
    """One step for each check, whose weights are just the number of steps taken."""

    steps_per_pass = 12

    def __init__(self, held_out, loss=1.0):
        self.held_out, self.loss, self.steps = held_out, loss, np.zeros(1)

    def step(self, index, learning_rate):
        self.steps += 1
        return self.loss, 1

    def held_out_loss(self):
        return self.held_out[int(self.steps[0]) - 1]

    def weights(self):
        return {"steps": self.steps}


def test_it_stops_early_and_returns_the_best_weights():
    weights, progress = fit(Scripted([5, 4, 3, 3.5, 3.2, 4, 1, 1]), SCHEDULE, Run(1e-9, steps=100))
    assert (weights["steps"], progress.steps) == (3, 6)


def test_it_stops_when_the_time_is_up():
    _, progress = fit(Scripted([5, 4, 3]), SCHEDULE, Run(1e-9))
    assert (progress.steps, progress.fraction) == (1, 1)


def test_a_budget_in_steps_takes_no_notice_of_the_clock():
    _, progress = fit(Scripted([5, 4, 3, 2, 1]), SCHEDULE, Run(1e-9, steps=4))
    assert (progress.steps, progress.held_out) == (4, [5, 4, 3, 2])


@pytest.mark.parametrize("trainer", [Scripted([5, 4, math.nan, 1]), Scripted([1], loss=math.inf)])
def test_a_run_that_diverges_gives_no_model(trainer):
    with pytest.raises(InkwrightError, match="diverged"):
        fit(trainer, SCHEDULE, Run(1e-9, steps=100))


def test_the_rate_warms_up_holds_and_falls():
    rates = [SCHEDULE.rate(step, step / 1000) for step in (0, 100, 650, 1000)]
    assert rates == pytest.approx([0.05, 1, 0.5, 0])
