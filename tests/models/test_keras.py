from concurrent.futures import ThreadPoolExecutor
from functools import reduce

import keras
import numpy as np
import pytest
import tensorflow as tf
from corpora import robot_paragraphs
from safetensors.numpy import load_file

from inkwright.models.fitting import Schedule
from inkwright.models.prose.architectures import Stateful, first_state
from inkwright.models.prose.batches import Batch, Lanes
from inkwright.models.prose.export import export_step
from inkwright.models.prose.losses import Carried, mean_loss
from inkwright.models.prose.lstm import LSTM
from inkwright.models.prose.model import Context, ProseModel, save_model
from inkwright.models.prose.networks import RECURRENT_LAYERS, Network
from inkwright.models.prose.passages import Passage
from inkwright.models.prose.recipes import PRESETS, Recipe
from inkwright.models.prose.tensorflow_backend import TensorFlowBackend
from inkwright.models.prose.tokenizers import Subwords
from inkwright.models.prose.trainer import ProseTrainer
from inkwright.models.prose.weights import load_weights
from inkwright.models.shortlist import draw_shortlist, token_frequencies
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
TINY = Stateful(layers=(8,), embedding=6, feedforward=8, dropout=0.2)
TOKENS = np.random.default_rng(0).zipf(1.3, 2100).clip(max=199).astype(np.int32)


def passes(number):
    return [Passage(TOKENS)]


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
    architecture = Stateful(
        cell=cell, layers=(12, 8), embedding=10, feedforward=128, dropout=0.5, genres=("a", "b")
    )
    network = Network(architecture, size)
    weights = {name: rng.normal(0, 0.4, w.shape) for name, w in network.weights().items()}
    network.assign(weights)
    save_model(tmp_path, architecture, tokenizer, weights, export_step(architecture, weights))
    tokens = np.array(tokenizer.encode("\n" + "The robot repaired nine moons. " * 9)[:33], np.int32)

    carried, trained = Carried.fresh(architecture, 1, 32), []
    for at in range(0, 32, 8):
        window, carry = tokens[None, at : at + 9], np.full((1, 1), at > 0, np.float32)
        batch = Batch(window[:, :-1], window[:, 1:], carry, first_state(architecture, "b")[None])
        batch, carried = tf.nest.map_structure(tf.constant, (batch, carried))
        loss, carried = mean_loss(network, batch, carried, None, False)
        trained.append(float(loss))

    def served(genre, use_pointer):
        context, losses = ProseModel(tmp_path).begin(genre, use_pointer), []
        for token in tokens[1:]:
            losses.append(-np.log(context.predict()[token]))
            context = context.after(token)
        return np.reshape(losses, (4, 8)).mean(axis=1)

    np.testing.assert_allclose(served("b", True), trained, atol=0.04)
    assert np.abs(served("b", False) - trained).max() > 0.5
    assert np.abs(served("a", True) - trained).max() > 0.08

    assert load_file(tmp_path / "weights.safetensors")["feed0_out.kernel"].shape == (128,)
    for name, stored in load_weights(tmp_path).items():
        np.testing.assert_allclose(stored, weights.pop(name), atol=0.1)
    assert not weights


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
    network, batch = Network(plain, 200), Lanes(plain, passes, RECIPE)[0]
    tokens, targets, *_ = batch
    frequencies, carried = token_frequencies(TOKENS, 200), Carried.fresh(plain, 4, 0)
    shortlist = draw_shortlist(targets.ravel(), frequencies, 20, np.random.default_rng(0))
    features = network.body([tokens, carried.state])["features"]
    logits = np.array(network.logits(features, shortlist.classes)).reshape(targets.size, -1)
    loss, _ = mean_loss(network, batch, carried, shortlist, False)
    expected = sampled_cross_entropy(logits, shortlist)[0] / targets.size
    assert float(loss) == pytest.approx(expected, rel=1e-4)


def test_the_held_out_loss_is_that_of_the_weights_that_would_be_kept():
    def trainer(start, kept):
        recipe = RECIPE.model_copy(update={"kept": kept})
        return ProseTrainer(TINY, 200, start, passes, TOKENS[:99], recipe, 0, TensorFlowBackend())

    start = Network(TINY, 200).weights()
    halved = trainer(start, 0.5)
    halved.step(0, 0.1)
    assert halved.held_out_loss() == pytest.approx(trainer(halved.weights(), 1).held_out_loss())
    reached = halved.state()["weights/feed0.kernel"]
    midway = (start["feed0.kernel"] + reached) / 2
    np.testing.assert_allclose(halved.weights()["feed0.kernel"], midway, atol=1e-6)


def test_a_restored_trainer_goes_on_as_the_original_does():
    first, second = (
        ProseTrainer(TINY, 200, {}, passes, TOKENS, RECIPE, 0, TensorFlowBackend())
        for _ in range(2)
    )
    for index in range(3):
        first.step(index, 0.01)
    second.restore(first.state())
    for index in range(3, 6):
        assert second.step(index, 0.01) == first.step(index, 0.01)


def test_the_served_model_predicts_a_distribution_that_favours_what_it_has_read(write_prose):
    model = write_prose.model.model
    *tokens, last = model.tokenizer.encode("Her name was Quillabeth. They all loved Quillabeth")
    contexts = model.begin(), model.begin(use_pointer=False)
    pointed, plain = (reduce(Context.after, tokens, context).predict() for context in contexts)
    assert pointed.sum() == pytest.approx(1, abs=1e-4)
    assert pointed[last] > max(0.5, 2 * plain[last])


def test_threads_can_share_a_served_model(write_prose):
    with ThreadPoolExecutor(4) as pool:
        scores = set(
            pool.map(write_prose.model.model.bits_per_byte, ["Once upon a time. " * 30] * 8)
        )
    assert len(scores) == 1
