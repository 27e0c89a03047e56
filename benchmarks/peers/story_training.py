"""The `quick` preset, less its pointer, for a time, and stock Keras `fit` for twice that time."""

import math
import multiprocessing
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import keras
import numpy as np
from keras import layers

from inkwright.engines.corpus.files import read_sources
from inkwright.engines.prose.corpus import read_paragraphs
from inkwright.models.fitting import Run
from inkwright.models.prose import trainer
from inkwright.models.prose.export import export_step
from inkwright.models.prose.model import ProseModel, save_model
from inkwright.models.prose.recipes import PRESETS
from inkwright.models.prose.tokenizers import Subwords
from inkwright.models.shortlist import token_frequencies
from peers.racing import show_share, show_training

BATCH, WINDOW, USUAL_SHORTLIST = 32, 64, 700


class Clock(keras.callbacks.Callback):
    """A linear fall of the rate, from the end of the first step."""

    def __init__(self, seconds):
        self.seconds, self.started, self.steps = seconds, None, 0

    def on_train_batch_end(self, batch, logs=None):
        self.started, self.steps = self.started or time.perf_counter(), self.steps + 1
        left = 1 - (time.perf_counter() - self.started) / self.seconds
        self.model.optimizer.learning_rate = 0.004 * max(left, 0)
        self.model.stop_training = left <= 0


def train_stock(tokens, unseen, size, seconds):
    """Returns the tokens read, and the bits of `unseen` in long stretches."""
    keras.utils.set_random_seed(0)
    embedding, inputs = layers.ReversibleEmbedding(size, 256), keras.Input((None,), dtype="int32")
    hidden = layers.LSTM(512, return_sequences=True)(embedding(inputs))
    model = keras.Model(inputs, embedding(layers.Dense(256)(hidden), reverse=True))
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    model.compile(keras.optimizers.AdamW(0.004, global_clipnorm=1), loss, jit_compile=False)

    def windows(stream, length):
        rows = np.lib.stride_tricks.sliding_window_view(stream, length + 1)[::length]
        return rows[:, :-1], rows[:, 1:]

    clock = Clock(seconds)
    model.fit(*windows(tokens, WINDOW), BATCH, epochs=99, verbose=0, callbacks=[clock])
    nats = model.evaluate(*windows(unseen, 1000), batch_size=16, verbose=0)
    return clock.steps * BATCH * WINDOW, nats * len(unseen) / math.log(2)


def run(data: Path, minutes: float) -> None:
    paragraphs = read_paragraphs(read_sources([data / "stories/train.zip"])).documents
    text, preset, seconds = (
        (data / "stories/valid.txt").read_text("utf-8"),
        PRESETS["quick"],
        60 * minutes,
    )
    tokenizer = Subwords.learn(paragraphs, preset.tokens)
    tokens, unseen = tokenizer.encode_all(paragraphs), np.int32(tokenizer.encode(text))
    architecture = preset.architecture.model_copy(update={"pointer": False})
    start = {"output_bias": np.log(token_frequencies(tokens, preset.tokens))}
    weights, progress = trainer.train(
        architecture, start, tokens[2048:], tokens[:2048], preset.recipe, Run(seconds)
    )
    with tempfile.TemporaryDirectory() as name:
        save_model(Path(name), architecture, tokenizer, weights, export_step(architecture, weights))
        score = ProseModel(Path(name)).bits_per_byte(text)
    print("Bits per byte with no pointer or cache, on two threads")
    show_training("Inkwright", progress.seconds, progress.tokens, score)
    met = sum(w.size for name, w in weights.items() if "kernel" in name)
    show_share(met + USUAL_SHORTLIST * architecture.embedding, progress.tokens / progress.seconds)

    # Stock Keras is faster with TensorFlow's own choice of threads, which takes a new process.
    del os.environ["TF_NUM_INTRAOP_THREADS"], os.environ["TF_NUM_INTEROP_THREADS"]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        read, bits = pool.submit(train_stock, tokens, unseen, preset.tokens, 2 * seconds).result()
    show_training("Keras fit", 2 * seconds, read, bits / len(text.encode()))
