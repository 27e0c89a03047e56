"""Hand-written backpropagation against finite differences, in float64."""

import numpy as np
import pytest

from inkwright.models.shortlist import draw_shortlist, token_frequencies
from inkwright.models.verse.exercises import Exercises, Shares
from inkwright.models.verse.losses import cross_entropy, sampled_cross_entropy
from inkwright.models.verse.model import network_type
from inkwright.models.verse.network import Architecture, Dropout
from inkwright.models.verse.vocabulary import Vocabulary

POEMS = ["春眠曉，處處鳥。夜來聲，花少。", "白日，黃河。"]  # Uneven, so one is padded.
EVERY_CUE = Shares(free=0, both_ways=1, roles=1, title=1, keywords=1, given=1)
STACKED = {
    "textbook": ({"layers": (5,), "biases": False}, 0),
    "stacked": ({"layers": (5, 4)}, 0),
    "tied-with-dropout": ({"layers": (4, 5), "embedding": 3}, 0.3),
}
RESIDUAL = {"layers": (4, 5), "embedding": 3, "feed_forward": 6}
NETWORKS = [
    *(
        pytest.param(cell, *network, id=f"{name}-{cell}")
        for name, network in STACKED.items()
        for cell in ("tanh", "gru", "lstm")
    ),
    pytest.param("lstm", RESIDUAL, 0, id="residual"),
    pytest.param("lstm", RESIDUAL, 0.3, id="residual-with-dropout"),
]


@pytest.mark.parametrize("sampled", [False, True], ids=["full", "sampled"])
@pytest.mark.parametrize(("cell", "sizes", "dropout"), NETWORKS)
def test_every_weight_has_the_right_gradient(cell, sizes, dropout, sampled):
    rng = np.random.default_rng(0)
    vocabulary = Vocabulary("").extended([*POEMS, "天地玄黃宇宙洪荒"], 100, 1)
    frequencies = token_frequencies(vocabulary.encode("".join(POEMS)), len(vocabulary))
    exercises = Exercises(POEMS, {POEMS[0]: "春天"}, vocabulary, frequencies, EVERY_CUE, True, rng)
    batch = exercises.batch(np.arange(2), rng)
    assert batch.cues.in_bag.any(axis=(0, 1, 3)).all()
    shortlist = (
        draw_shortlist(batch.targets[batch.scored], frequencies, 3, rng) if sampled else None
    )
    architecture = Architecture(cell=cell, **sizes)
    kind = network_type(architecture)
    shapes = kind.initial_weights(architecture, len(vocabulary), rng)
    shapes |= {"output_bias": frequencies} if architecture.biases else {}
    network = kind(architecture, {k: rng.normal(0, 0.5, w.shape) for k, w in shapes.items()})

    def run():
        same_masks = Dropout(dropout, np.random.default_rng(1)) if dropout else None
        return network.gradients(*batch, shortlist, same_masks)

    _, gradients = run()
    assert gradients.keys() == network.weights.keys()
    for name, weights in network.weights.items():
        for _ in range(3):
            nudge = 1e-6 * rng.normal(size=weights.shape)
            weights += nudge
            above = run()[0]
            weights -= 2 * nudge
            below = run()[0]
            weights += nudge
            expected = (above - below) / 2
            assert np.vdot(gradients[name], nudge) == pytest.approx(expected, rel=1e-5), name


def test_cross_entropy_is_summed():
    loss, _ = cross_entropy(np.log([[0.5, 0.25, 0.25], [0.1, 0.1, 0.8]]), np.array([0, 1]))
    assert loss == pytest.approx(np.log(2) + np.log(10))


def test_the_sampled_loss_estimates_the_full_one():
    rng = np.random.default_rng(0)
    frequencies = 1 / np.arange(1, 2001)
    frequencies /= frequencies.sum()
    logits = np.log(frequencies) + rng.normal(size=(100, 2000))
    full = sampled = 0
    for _ in range(20):
        targets = rng.choice(2000, 100, p=frequencies)
        shortlist = draw_shortlist(targets, frequencies, 200, rng)
        assert len(shortlist.classes) < 400
        full += cross_entropy(logits.copy(), targets)[0]
        sampled += sampled_cross_entropy(logits[:, shortlist.classes], shortlist)[0]
    assert sampled == pytest.approx(full, rel=0.01)
