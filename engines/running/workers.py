"""The seam between asking for model work and doing it: here, or on a cluster."""

import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from inkwright.engines.protocol import AnyEngine, Generation, NotLearned, Prompt, Request
from inkwright.engines.running.loading import ModelCache
from inkwright.engines.running.registry import Engines
from inkwright.engines.running.threads import Threads
from inkwright.language import Language, say, speaking

if TYPE_CHECKING:
    from inkwright.engines.training.job import Event, Job, Trained


class Written(NamedTuple):
    version: str
    generation: Generation


@dataclass(frozen=True)
class Task:
    """One generation, in a form that can cross to another machine."""

    engine: str
    folders: list[Path]  # The active model, then those that stand in for it, down to the shipped.
    options: Prompt
    seed: int
    seconds: float
    blocked_words: Sequence[str]
    language: Language
    allowed_words: Sequence[str] = ()
    story: str = ""

    def request(self) -> Request[Prompt]:
        """Its time runs from now."""
        deadline, words = time.perf_counter() + self.seconds, self.blocked_words
        return Request(self.options, self.seed, deadline, words, self.allowed_words, self.story)

    def run(self, engine: AnyEngine, cache: ModelCache) -> Written:
        request, notes = self.request(), []
        with speaking(self.language):
            folder, loaded = cache.first_whole(engine, self.folders)
            if folder != self.folders[0]:
                notes = [say("The active model could not be loaded, so an earlier one wrote this.")]
            try:
                result = engine.generate(loaded.model, request)
            except NotLearned:
                if folder == self.folders[-1]:
                    raise
                loaded = cache.get(engine, self.folders[-1])
                result = engine.generate(loaded.model, request)
                notes = [say("The active model never learned this, so the shipped one wrote it.")]
        return Written(loaded.version, result.model_copy(update={"notes": result.notes + notes}))


class Workers(Protocol):
    def write(self, task: Task) -> Awaitable[Written]: ...

    async def train(self, job: "Job", on_event: Callable[["Event"], None]) -> "Trained | None":
        """The result, or None from a dry run. Cancelling this stops the job."""


class LocalWorkers:
    def __init__(self, engines: Engines, cache: ModelCache, threads: Threads) -> None:
        self._engines, self._cache, self._threads = engines, cache, threads

    def write(self, task: Task) -> Awaitable[Written]:
        return self._threads.start(lambda: task.run(self._engines[task.engine], self._cache))

    async def train(self, job: "Job", on_event: Callable[["Event"], None]) -> "Trained | None":
        from inkwright.engines.training.process import run_job

        return await run_job(job, on_event)
