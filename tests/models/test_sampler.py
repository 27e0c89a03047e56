import math
import time

import numpy as np
import pytest

from inkwright.models.errors import InkwrightError
from inkwright.models.sampler import Sampling, choose, sample

CHANCES = np.array([0.1, 0.4, 0.2, 0.3])


@pytest.mark.parametrize(
    ("sampling", "allowed", "expected"),
    [
        (Sampling(1), [1, 1, 1, 1], [1, 4, 2, 3]),
        (Sampling(0), [1, 1, 1, 1], [0, 1, 0, 0]),
        (Sampling(0), [1, 0, 1, 1], [0, 0, 0, 1]),
        (Sampling(0.5), [1, 1, 1, 1], [1, 16, 4, 9]),
        (Sampling(1), [1, 0, 1, 0], [1, 0, 2, 0]),
        (Sampling(1, floor=0.7), [1, 1, 1, 1], [0, 4, 0, 3]),
        (Sampling(1, floor=0.6), [1, 0, 1, 1], [0, 0, 2, 3]),
        (Sampling(0.5, floor=0.3), [1, 1, 1, 1], [0, 16, 0, 9]),
        (Sampling(2, floor=1), [1, 1, 1, 1], [0, 1, 0, 0]),
    ],
)
def test_choices_come_in_the_right_proportions(sampling, allowed, expected):
    logits = np.tile(np.where(allowed, np.log(CHANCES), -np.inf), (20_000, 1)).astype(np.float32)
    chosen = choose(logits, sampling, np.random.default_rng(0))
    shares, expected = np.bincount(chosen, minlength=4) / len(chosen), np.array(expected)
    np.testing.assert_allclose(shares, expected / expected.sum(), atol=0.015)
    assert not shares[expected == 0].any()


def test_a_mask_that_allows_nothing_is_an_error():
    with pytest.raises(InkwrightError):
        choose(np.full((1, 3), -np.inf), Sampling(), np.random.default_rng(0))


class Endless:
    def __init__(self):
        self.written = []

    def options(self):
        return np.log(CHANCES)[None]

    def advance(self, choices):
        self.written.append(choices[0])
        return False


def written(seed, deadline=math.inf):
    draft = Endless()
    sample(draft, Sampling(), np.random.default_rng(seed), 50, deadline)
    return draft.written


def test_it_ends_at_the_length_limit():
    assert len(written(0)) == 50


def test_it_ends_at_the_deadline():
    with pytest.raises(InkwrightError, match="too long"):
        written(0, deadline=time.perf_counter() - 1)


def test_the_seed_decides_the_text():
    assert written(1) == written(1) != written(2)
