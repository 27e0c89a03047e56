"""Inkwright as a library. Nothing is logged or stored, and no data folder is used.

Every call blocks, may be made from several threads, and raises `InkwrightError` to refuse.
"""

import asyncio
import math
import shutil
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from inkwright.bot.parameters import validated
from inkwright.engines.corpus.files import MAX_UNPACKED_BYTES
from inkwright.engines.poem.checking import ranker
from inkwright.engines.poem.prosody.checker import check
from inkwright.engines.poem.prosody.verdict import Verdict
from inkwright.engines.poem.script import Script
from inkwright.engines.protocol import AnyEngine, Generation, Request, seed_for
from inkwright.engines.running.loading import ModelCache
from inkwright.engines.running.registry import engine_named, installed_engines
from inkwright.engines.training.job import Job, Trained, TrainingOptions, require_usable
from inkwright.engines.training.process import run_job
from inkwright.models.errors import InkwrightError

__all__ = [
    "Generation",
    "InkwrightError",
    "Trained",
    "Verdict",
    "check_poem",
    "continue_text",
    "generate",
    "train",
    "write_poem",
]

Location = str | PathLike[str]

_models = ModelCache(4)
_engines = cache(installed_engines)


def write_poem(
    text: str = "",
    *,
    form: str | None = None,
    mode: Literal["theme", "opening", "acrostic", "reply"] | None = None,
    theme: str | None = None,
    script: Script | None = None,
    book: str | None = None,
    rhyme: str | None = None,
    creativity: float | None = None,
    seed: int | None = None,
    model: Location | None = None,
) -> Generation:
    """The options are those of `/poem`. `model` is a folder; by default, the shipped one."""
    options = {"form": form, "mode": mode, "theme": theme, "script": script, "book": book}
    return generate(
        "poem", text, model=model, rhyme=rhyme, creativity=creativity, seed=seed, **options
    )


def check_poem(
    text: str, *, form: str | None = None, book: str | None = None, model: Location | None = None
) -> Verdict:
    """`form` and `book` are otherwise those of the title row. `model` only ranks the advice."""
    return check(text, form, book, rank=ranker(lambda: _model(_engine("poem"), model)))


def continue_text(
    text: str,
    *,
    words: int | None = None,
    genre: str | None = None,
    creativity: float | None = None,
    seed: int | None = None,
    model: Location | None = None,
) -> Generation:
    """The whole story is the result's `lead` and then its `text`."""
    options = {"words": words, "genre": genre, "creativity": creativity, "seed": seed}
    return generate("continue", text, model=model, **options)


def generate(
    engine: str, text: str = "", *, model: Location | None = None, **options: Any
) -> Generation:
    """Write with any installed engine."""
    chosen = _engine(engine)
    asked = validated(chosen.options, options | {"text": text})
    return chosen.generate(_model(chosen, model), Request(asked, seed_for(asked), math.inf))


def train(
    engine: str,
    files: Location | Sequence[Location],
    output: Location,
    *,
    minutes: float | None = None,
    steps: int | None = None,
    seed: int | None = None,
    preset: str | None = None,
    field: str | None = None,
    layout: str | None = None,
) -> Trained:
    """Fine-tune the shipped model in a child process, or train a `preset` from scratch.

    The model goes into the new folder `output`. The result has both models' held-out scores.
    """
    chosen, folder = _engine(engine), Path(output)
    budget = {"minutes": minutes, "steps": steps, "seed": seed, "preset": preset}
    options = validated(TrainingOptions, budget | {"field": field, "layout": layout})
    options.require_possible(chosen)
    require_usable(folder)
    paths = [Path(files)] if isinstance(files, str | PathLike) else list(map(Path, files))
    if not paths:
        raise InkwrightError("Name a file to train on.")
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(1) as thread:
        job = Job(
            engine=engine,
            files=paths,
            max_bytes=MAX_UNPACKED_BYTES,
            options=options,
            version=folder.name,
            current=chosen.shipped_model,
            draft=Path(scratch, "model"),
        )
        # In a thread of its own, since a notebook's has a running event loop already.
        loop = asyncio.new_event_loop()
        training = loop.create_task(run_job(job, lambda event: None))
        try:
            trained = thread.submit(loop.run_until_complete, training).result()
        finally:
            loop.call_soon_threadsafe(training.cancel)  # After Ctrl-C, this stops the child.
            thread.submit(loop.close)
        shutil.copytree(job.draft, folder, dirs_exist_ok=True)
    assert trained
    return trained


def _model(engine: AnyEngine, folder: Location | None) -> Any:
    return _models.get(engine, Path(folder).resolve() if folder else engine.shipped_model).model


def _engine(name: str) -> AnyEngine:
    return engine_named(_engines(name) or _engines(), name)
