"""One network, the `quick` preset less its pointer, trained three ways.

Inkwright is given a time. Stock Keras gets twice that: once by `fit`, as its users would run it,
and once with Inkwright's shortcuts (Muon, a sampled softmax, carried state and a shard a core).
"""

import multiprocessing
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import keras
import numpy as np
from keras import ops

from inkwright.engines.corpus.files import read_sources
from inkwright.engines.prose.corpus import read_paragraphs
from inkwright.models.fitting import Run
from inkwright.models.prose.export import export_step
from inkwright.models.prose.model import ProseModel, save_model
from inkwright.models.prose.networks import Network
from inkwright.models.prose.passages import Passage
from inkwright.models.prose.recipes import PRESETS
from inkwright.models.prose.tensorflow_backend import TensorFlowBackend
from inkwright.models.prose.tokenizers import Subwords
from inkwright.models.prose.trainer import train
from inkwright.models.shortlist import token_frequencies
from peers.racing import show_training

BATCH, WINDOW = 32, 64
PRESET = PRESETS["quick"]
ARCHITECTURE = PRESET.architecture.model_copy(update={"pointer": False})


class StockBackend(TensorFlowBackend):
    lstm = keras.layers.LSTM


class StockModel(keras.Model):
    def __init__(self, network):
        super().__init__()
        self.parts, self._logits = list(network.variables.values()), network.logits
        self.body = network.body

    def call(self, tokens):
        state = ops.zeros((ops.shape(tokens)[0], ARCHITECTURE.state_size))
        return self._logits(self.body([tokens, state])["features"])


class Clock(keras.callbacks.Callback):
    """A linear fall of the rate, from the end of the first step."""

    def __init__(self, seconds):
        self.seconds, self.started, self.steps = seconds, None, 0

    def on_train_batch_end(self, batch, logs=None):
        self.started, self.steps = self.started or time.perf_counter(), self.steps + 1
        left = 1 - (time.perf_counter() - self.started) / self.seconds
        self.model.optimizer.learning_rate = 0.006 * max(left, 0)
        self.model.stop_training = left <= 0


def by_fit(tokens, seconds):
    keras.utils.set_random_seed(0)
    network = Network(ARCHITECTURE, PRESET.tokens)
    network.assign({"output_bias": np.log(token_frequencies(tokens, PRESET.tokens))})
    model, clock = StockModel(network), Clock(seconds)
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    model.compile(keras.optimizers.AdamW(0.006, global_clipnorm=1), loss, jit_compile=False)
    rows = np.lib.stride_tricks.sliding_window_view(tokens, WINDOW + 1)[::WINDOW]
    model.fit(rows[:, :-1], rows[:, 1:], BATCH, epochs=99, verbose=0, callbacks=[clock])
    return network.weights(), clock.steps * BATCH * WINDOW


def by_trainer(tokens, seconds, backend):
    passages, held_out, recipe = [Passage(tokens[2048:])], tokens[:2048], PRESET.recipe
    weights, progress = train(
        ARCHITECTURE, PRESET.tokens, {}, lambda _: passages, held_out, recipe, Run(seconds), backend
    )
    return weights, progress.tokens


def run(data: Path, minutes: float) -> None:
    paragraphs = read_paragraphs(read_sources([data / "stories/train.zip"], 1 << 30)).documents
    text, seconds = (data / "stories/valid.txt").read_text("utf-8"), 60 * minutes
    tokenizer = Subwords.learn(paragraphs, PRESET.tokens)
    tokens = tokenizer.encode_all(paragraphs)

    def show(name, seconds, weights, read):
        with tempfile.TemporaryDirectory() as folder:
            export = export_step(ARCHITECTURE, weights)
            save_model(Path(folder), ARCHITECTURE, tokenizer, weights, export)
            show_training(name, seconds, read, ProseModel(Path(folder)).bits_per_byte(text))

    print("Bits per byte with no pointer, on two threads")
    show("Inkwright", seconds, *by_trainer(tokens, seconds, TensorFlowBackend))
    show("Keras with the shortcuts", 2 * seconds, *by_trainer(tokens, 2 * seconds, StockBackend))
    # `fit` is faster with TensorFlow's own choice of threads, which takes a new process.
    del os.environ["TF_NUM_INTRAOP_THREADS"], os.environ["TF_NUM_INTEROP_THREADS"]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        show("Keras fit", 2 * seconds, *pool.submit(by_fit, tokens, 2 * seconds).result())
