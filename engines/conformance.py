"""A test of any engine against the protocol, for engine authors to call from their own tests."""

import math
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from inkwright.engines.corpus.files import read_sources
from inkwright.engines.protocol import AnyEngine, Generation, Illustrator, Learner, Lesson, Request
from inkwright.engines.running.loading import load_model
from inkwright.engines.running.registry import require_well_formed
from inkwright.engines.traits import only_judges, traits_of
from inkwright.models.errors import InkwrightError
from inkwright.models.fitting import Run

_AWKWARD_PROMPTS = ["", " ", "…", "🙂", "<@1> **{0}** '; --", "word " * 40, "字" * 200]


def check_engine(
    engine: AnyEngine, prompt: str, corpus: Path | None = None, steps: int = 20
) -> None:
    """Raise AssertionError at the first promise that `engine` breaks.

    `prompt` is one that it accepts. Given a small `corpus` file, a Learner is also trained, for
    that many `steps` or, if it does not count them, for two seconds.
    """
    require_well_formed(engine, engine.name)
    model = load_model(engine, engine.shipped_model).model

    def write(text: str = prompt, deadline: float = math.inf, **more: Any) -> Generation:
        return engine.generate(model, Request(engine.options(text=text), 1, deadline, **more))

    first = write()
    _require(bool(first.text), "It wrote nothing.")
    with ThreadPoolExecutor(3) as pool:
        again = list(pool.map(write, [prompt] * 3))
    _require(again == [first] * 3, "The same seed must give the same result, from any thread.")
    for changes in first.follow_ups.values():
        engine.options(**{"text": prompt} | changes)

    if not only_judges(engine):
        new_words = [word for word in _words(first.text) if word not in prompt.casefold()]
        for word in new_words[:1]:
            rewritten = _words(write(blocked_words=[word]).text)
            _require(word not in rewritten, f"It wrote the blocked word {word}.")
        is_stopped = _is_refused(write, prompt, time.perf_counter() - 1)
        _require(is_stopped, "Past its deadline, it must raise InkwrightError.")
    if traits_of(engine).tells_stories:
        turn = write("", story=first.lead + first.text)
        _require(bool(turn.text) and not turn.lead, "With no new text, a turn has no lead.")
    _check_traits(engine, prompt, first)
    for awkward in _AWKWARD_PROMPTS:
        _is_refused(write, awkward)  # Either answer will do, but no other error.

    if corpus:
        _check_learning(engine, corpus, steps)


def _check_traits(engine: AnyEngine, prompt: str, result: Generation) -> None:
    traits = traits_of(engine)
    for label, view in traits.views.items():
        _require(bool(view(result)), f"The view {label} is empty.")
    for name, suggest in traits.suggestions.items():
        for value in suggest(""):
            engine.options(**{"text": prompt, name: value})
    if isinstance(engine, Illustrator):
        picture = engine.picture(result, *dict(traits.picture_options()).values())
        _require(picture.startswith(b"\x89PNG"), "A picture must be a PNG.")


def _check_learning(engine: AnyEngine, file: Path, steps: int) -> None:
    if not isinstance(engine, Learner):
        raise AssertionError("It lacks some of the members of Learner.")
    _require("default" in engine.presets, "One preset must be named default.")
    corpus = engine.read(read_sources([file]), None)
    training, held_out = corpus.split()
    with tempfile.TemporaryDirectory() as name:
        lesson = Lesson(
            corpus, training, held_out, engine.shipped_model, "default", Run(2, steps=steps)
        )
        engine.train(lesson, Path(name))
        trained = engine.load(Path(name))
        before = engine.score(engine.load(engine.shipped_model), held_out)
        _require(engine.score(trained, held_out) < before, "Training did not lower the score.")
        options = engine.options(**engine.sample_options(held_out))
        _require(bool(engine.generate(trained, Request(options, 1, math.inf)).text), "No sample.")


def _words(text: str) -> list[str]:
    """Text without spaces is taken a character at a time."""
    pieces = text.casefold().split() if " " in text else text
    return [piece for piece in pieces if piece.isalpha()]


def _is_refused(write: Any, *arguments: Any) -> bool:
    try:
        write(*arguments)
    except InkwrightError:
        return True
    return False


def _require(holds: bool, complaint: str) -> None:
    if not holds:
        raise AssertionError(complaint)
