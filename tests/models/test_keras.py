from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from corpora import robot_paragraphs

from inkwright.models.arrays import log_softmax
from inkwright.models.fitting import Schedule
from inkwright.models.prose.architectures import Stateful
from inkwright.models.prose.batches import Lanes
from inkwright.models.prose.export import export_step
from inkwright.models.prose.model import ProseModel, Reading, save_model
from inkwright.models.prose.networks import RECURRENT_LAYERS, Network
from inkwright.models.prose.recipes import PRESETS, Recipe
from inkwright.models.prose.tokenizers import Subwords
from inkwright.models.prose.trainer import ProseTrainer
from inkwright.models.shortlist import draw_shortlist, token_frequencies
from inkwright.models.verse.cells import CELLS
from inkwright.models.verse.losses import sampled_cross_entropy
from inkwright.models.verse.recurrence import Recurrence

RECIPE = Recipe(schedule=Schedule(learning_rate=0.01, passes=1), batch=4, unroll=8, shortlist=20)
TINY = Stateful(layers=(8,), embedding=6)
TOKENS = np.random.default_rng(0).zipf(1.3, 1000).clip(max=199).astype(np.int32)


@pytest.mark.parametrize(("ours", "theirs"), [("tanh", "simple"), ("gru", "gru"), ("lstm", "lstm")])
def test_a_numpy_cell_and_its_keras_twin_agree(ours, theirs):
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(3, 9, 4)).astype(np.float32)  # (batch, time, width)
    twin = RECURRENT_LAYERS[theirs](5, return_sequences=True)
    twin.build(inputs.shape)
    twin.set_weights([rng.normal(0, 0.5, weights.shape) for weights in twin.get_weights()])
    kernel, recurrent, bias = twin.get_weights()
    bias, recurrent_bias = bias if ours == "gru" else (bias, None)
    layer = Recurrence(CELLS[ours], recurrent, recurrent_bias)
    outputs, _, _ = layer.forward(inputs.swapaxes(0, 1) @ kernel + bias, layer.zero_state(3))
    np.testing.assert_allclose(outputs.swapaxes(0, 1), twin(inputs), atol=1e-5)


@pytest.mark.parametrize("cell", ["simple", "gru", "lstm"])
def test_the_export_steps_as_keras_reads(cell, tmp_path):
    tokenizer = Subwords.learn(robot_paragraphs(), 400)
    architecture = Stateful(cell=cell, layers=(24, 16), embedding=12, dropout=0.5)
    network, rng = Network(architecture, len(tokenizer.pieces)), np.random.default_rng(0)
    weights = {name: rng.normal(0, 0.3, w.shape) for name, w in network.weights().items()}
    network.assign(weights)
    save_model(tmp_path, architecture, tokenizer, weights, export_step(architecture, weights))
    tokens = tokenizer.encode("The robot never repaired nine moons.")
    state = np.zeros(architecture.state_size, np.float32)
    expected = np.array(network.logits(network.body([np.array([tokens]), state[None]])[0]))[0]
    assert expected.std() > 0.3

    model = ProseModel(tmp_path)
    for token, logits in zip(tokens, expected, strict=True):
        served, state = model.step([token], state)
        np.testing.assert_allclose(served, logits, atol=0.1)


def test_the_classic_preset_is_the_textbook_model():
    preset = PRESETS["classic"]
    network = Network(preset.architecture, preset.tokens)
    layers = {type(layer).__name__: layer for layer in network.body.layers}
    stack = ["Embedding", "Conv1D", "MaxPooling1D", "LSTM", "Dropout"]
    assert [name for name in layers if name in stack] == stack
    shapes = [layers[name].output.shape[1:] for name in stack]
    assert shapes == [(20, 32), (20, 32), (10, 32), (256,), (256,)]
    assert (layers["Conv1D"].kernel_size, layers["Dropout"].rate) == ((3,), 0.2)
    assert network.weights()["output"].shape == (10_000, 256)


def test_both_trainers_mean_the_same_by_a_sampled_loss():
    network = Network(TINY, 200)
    tokens, targets, _ = Lanes(TOKENS, RECIPE, 0)[0]
    rng = np.random.default_rng([0, 1, 0])
    shortlist = draw_shortlist(targets, token_frequencies(TOKENS, 200), RECIPE.shortlist, rng)
    features, _ = network.body([tokens, np.zeros((4, TINY.state_size))])
    logits = np.array(network.logits(features, shortlist.classes)).reshape(len(targets), -1)
    loss, _ = ProseTrainer(network, TOKENS, TOKENS, RECIPE, 0).step(0, 0.01)
    assert loss == pytest.approx(sampled_cross_entropy(logits, shortlist)[0], rel=1e-4)


def test_a_restored_trainer_goes_on_as_the_original_does():
    first, second = (ProseTrainer(Network(TINY, 200), TOKENS, TOKENS, RECIPE, 0) for _ in range(2))
    for index in range(3):
        first.step(index, 0.01)
    second.restore(first.state())
    for index in range(3, 6):
        assert second.step(index, 0.01) == pytest.approx(first.step(index, 0.01), rel=1e-5)


def test_the_served_model_predicts_a_distribution_that_favours_what_it_has_read(write_prose):
    model = write_prose.model.model
    reading = Reading(model)
    *tokens, last = model.tokenizer.encode("Her name was Quillabeth. They all loved Quillabeth")
    state = np.zeros(model.architecture.state_size, np.float32)
    for token in model.tokenizer.encode("\n") + tokens:
        logits, state = model.step([token], state)
    for token in tokens:
        reading.read(token)
    assert np.exp(reading.predict()).sum() == pytest.approx(1, abs=1e-4)
    assert reading.predict()[last] > log_softmax(logits)[last]


def test_threads_can_share_a_served_model(write_prose):
    with ThreadPoolExecutor(4) as pool:
        scores = set(
            pool.map(write_prose.model.model.bits_per_byte, ["Once upon a time. " * 30] * 8)
        )
    assert len(scores) == 1
