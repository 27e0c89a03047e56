from concurrent.futures import ThreadPoolExecutor
from itertools import product

import keras
import numpy as np
import pytest
import tensorflow as tf
from corpora import robot_paragraphs

from inkwright.models.fitting import Schedule
from inkwright.models.prose.architectures import Stateful
from inkwright.models.prose.batches import Lanes
from inkwright.models.prose.export import export_step
from inkwright.models.prose.losses import Carried, mean_loss
from inkwright.models.prose.lstm import LSTM
from inkwright.models.prose.model import ProseModel, Reading, save_model
from inkwright.models.prose.networks import RECURRENT_LAYERS, Network
from inkwright.models.prose.recipes import PRESETS, Recipe
from inkwright.models.prose.tokenizers import Subwords
from inkwright.models.prose.trainer import ProseTrainer
from inkwright.models.shortlist import Shortlist, draw_shortlist, token_frequencies
from inkwright.models.verse.cells import CELLS
from inkwright.models.verse.losses import sampled_cross_entropy
from inkwright.models.verse.recurrence import Recurrence

RECIPE = Recipe(
    schedule=Schedule(learning_rate=0.01, passes=1),
    batch=4,
    unroll=8,
    shortlist=20,
    orthogonalise=2,
)
TINY = Stateful(layers=(8,), embedding=6, feedforward=8)
TOKENS = np.random.default_rng(0).zipf(1.3, 2100).clip(max=199).astype(np.int32)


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


def test_the_faster_lstm_has_the_gradients_of_the_stock_one():
    rng = np.random.default_rng(0)
    inputs, *state = (
        tf.constant(rng.normal(size=s), "float32") for s in ((3, 9, 4), (3, 5), (3, 5))
    )
    weights, found = [rng.normal(0, 0.5, shape) for shape in ((4, 20), (5, 20), (20,))], []
    for kind in (LSTM, keras.layers.LSTM):
        layer = kind(5, return_sequences=True)
        layer.build(inputs.shape)
        layer.set_weights(weights)
        with tf.GradientTape() as tape:
            tape.watch(inputs)
            loss = tf.reduce_sum(tf.sin(3 * layer(inputs, initial_state=state)))
        found.append(tape.gradient(loss, [inputs, *layer.weights]))
    for ours, stock in zip(*found, strict=True):
        np.testing.assert_allclose(ours, stock, atol=1e-4)


@pytest.mark.parametrize("cell", ["simple", "gru", "lstm"])
def test_the_served_model_predicts_as_the_trained_one_does_pointer_and_all(cell, tmp_path):
    tokenizer = Subwords.learn(robot_paragraphs(), 400)
    size, rng = len(tokenizer.pieces), np.random.default_rng(0)
    architecture = Stateful(cell=cell, layers=(12, 8), embedding=10, feedforward=16, dropout=0.5)
    network = Network(architecture, size)
    weights = {name: rng.normal(0, 0.4, w.shape) for name, w in network.weights().items()}
    network.assign(weights)
    save_model(tmp_path, architecture, tokenizer, weights, export_step(architecture, weights))
    tokens = np.array(tokenizer.encode("\n" + "The robot repaired nine moons. " * 9)[:33], np.int32)

    carried, trained = Carried.fresh(architecture, 1), []
    for at in range(0, 32, 8):
        every = Shortlist(
            np.arange(size, dtype=np.int32), np.zeros(size, "f"), tokens[at + 1 :][:8]
        )
        window, carried = tf.nest.map_structure(tf.constant, (tokens[None, at : at + 8], carried))
        loss, carried = mean_loss(network, window, carried, every, False)
        trained.append(float(loss))

    def served(use_pointer):
        reading, losses = Reading(ProseModel(tmp_path), use_pointer), []
        for token in tokens[1:]:
            losses.append(-np.log(reading.predict()[token]))
            reading.read(token)
        return np.reshape(losses, (4, 8)).mean(axis=1)

    np.testing.assert_allclose(served(True), trained, atol=0.03)
    assert np.abs(served(False) - trained).max() > 0.5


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
    plain = TINY.model_copy(update={"pointer": False})
    network, (tokens, targets, _) = Network(plain, 200), Lanes(TOKENS, RECIPE, 0, False)[0]
    frequencies, carried = token_frequencies(TOKENS, 200), Carried.fresh(plain, 4)
    shortlist = draw_shortlist(targets.ravel(), frequencies, 20, np.random.default_rng(0))
    features = network.body([tokens, carried.state])["features"]
    logits = np.array(network.logits(features, shortlist.classes)).reshape(targets.size, -1)
    loss, _ = mean_loss(network, tokens, carried, shortlist, False)
    expected = sampled_cross_entropy(logits, shortlist)[0] / targets.size
    assert float(loss) == pytest.approx(expected, rel=1e-4)


def test_a_restored_trainer_goes_on_as_the_original_does():
    first, second = (ProseTrainer(Network(TINY, 200), TOKENS, TOKENS, RECIPE, 0) for _ in range(2))
    for index in range(3):
        first.step(index, 0.01)
    second.restore(first.state())
    for index in range(3, 6):
        assert second.step(index, 0.01) == pytest.approx(first.step(index, 0.01), rel=1e-5)


def test_the_served_model_predicts_a_distribution_that_favours_what_it_has_read(write_prose):
    model = write_prose.model.model
    readings = Reading(model), Reading(model, use_pointer=False)
    *tokens, last = model.tokenizer.encode("Her name was Quillabeth. They all loved Quillabeth")
    for reading, token in product(readings, tokens):
        reading.read(token)
    pointed, plain = (reading.predict() for reading in readings)
    assert pointed.sum() == pytest.approx(1, abs=1e-4)
    assert pointed[last] > max(0.5, 2 * plain[last])


def test_threads_can_share_a_served_model(write_prose):
    with ThreadPoolExecutor(4) as pool:
        scores = set(
            pool.map(write_prose.model.model.bits_per_byte, ["Once upon a time. " * 30] * 8)
        )
    assert len(scores) == 1
