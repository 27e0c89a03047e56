"""Hand-written backpropagation against finite differences, in float64."""

import numpy as np
import pytest

from inkwright.models.shortlist import draw_shortlist, token_frequencies
from inkwright.models.verse.batches import EncodedPoems
from inkwright.models.verse.losses import cross_entropy, sampled_cross_entropy
from inkwright.models.verse.network import Architecture, Network, initial_weights
from inkwright.models.verse.vocabulary import Vocabulary

POEMS = ["春眠曉，處處鳥。夜來聲，花少。", "白日，黃河。"]  # Uneven, so one is padded.


@pytest.mark.parametrize("cell", ["tanh", "gru", "lstm"])
@pytest.mark.parametrize("sampled", [False, True], ids=["full", "sampled"])
@pytest.mark.parametrize(
    ("layers", "embedding", "biases", "dropout"),
    [((5,), False, False, 0), ((5, 4), False, True, 0), ((4, 5), 3, True, 0.3)],
    ids=["textbook", "stacked", "tied-with-dropout"],
)
def test_every_weight_has_the_right_gradient(cell, sampled, layers, embedding, biases, dropout):
    rng = np.random.default_rng(0)
    vocabulary = Vocabulary("").extended([*POEMS, "天地玄黃宇宙洪荒"], 100, 1)
    poems = EncodedPoems(POEMS, vocabulary)
    batch = poems.batch(np.arange(2))
    frequencies = token_frequencies(poems.tokens, len(vocabulary))
    shortlist = (
        draw_shortlist(batch.targets[batch.scored], frequencies, 3, rng) if sampled else None
    )
    architecture = Architecture(cell=cell, layers=layers, embedding=embedding, biases=biases)
    shapes = initial_weights(architecture, frequencies, rng)
    network = Network(architecture, {k: rng.normal(0, 0.5, w.shape) for k, w in shapes.items()})

    def run():
        same_masks = (dropout, np.random.default_rng(1)) if dropout else None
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
