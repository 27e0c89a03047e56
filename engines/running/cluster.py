"""Model work on a Dask cluster, which places it and moves it when a worker dies.

Every worker has the same installation, and sees the data folder at the same path.
"""

import asyncio
import shutil
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import distributed

from inkwright.engines.running.loading import ModelCache
from inkwright.engines.running.registry import engine_named, installed_engines
from inkwright.engines.running.workers import Task, Written
from inkwright.engines.training.job import EVENTS, Event, Job, Trained
from inkwright.engines.training.process import run_job
from inkwright.language import speaking
from inkwright.models.errors import InkwrightError

T = TypeVar("T")

_POLL_SECONDS = 0.25


class ClusterWorkers:
    def __init__(self, address: str, models_in_memory: int) -> None:
        self._address, self._models_in_memory = address, models_in_memory
        self._client: Any = None
        self._connecting = asyncio.Lock()

    async def close(self) -> None:
        if self._client:
            await self._client.close()

    async def write(self, task: Task) -> Written:
        return await self._submit(_write, task, self._models_in_memory)

    async def train(self, job: Job, on_event: Callable[[Event], None]) -> Trained | None:
        """Events come back through a file in the job's folder. Removing it stops the job."""
        journal = _journal(job)
        await asyncio.to_thread(journal.touch)
        work, heard = asyncio.create_task(self._submit(_train, job)), 0
        try:
            while True:
                is_over, _ = await asyncio.wait([work], timeout=_POLL_SECONDS)
                for line in await asyncio.to_thread(_whole_lines, journal, heard):
                    heard += len(line)
                    on_event(EVENTS.validate_json(line))
                if is_over:
                    return work.result()
        finally:
            work.cancel()
            await asyncio.to_thread(journal.unlink, missing_ok=True)

    async def _submit(self, function: Callable[..., T], *arguments: Any) -> T:
        try:
            async with self._connecting:  # Not at start-up, since a scheduler may come and go.
                if self._client is None or self._client.status != "running":
                    self._client = await distributed.Client(
                        self._address, timeout=5, asynchronous=True, set_as_default=False
                    )
            outcome: T | Exception = await self._client.submit(
                _caught, function, *arguments, pure=False
            )
        except (OSError, distributed.KilledWorker, distributed.CancelledError) as error:
            raise InkwrightError("The cluster is not answering: try again later.") from error
        if isinstance(outcome, Exception):
            raise outcome
        return outcome


def _caught(function: Callable[..., T], *arguments: Any) -> T | Exception:
    """Dask logs a failed task with its arguments, which hold someone's prompt."""
    try:
        return function(*arguments)
    except Exception as error:
        return error


_engines = cache(installed_engines)
_models = cache(ModelCache)


def _write(task: Task, models_in_memory: int) -> Written:
    return task.run(engine_named(_engines(), task.engine), _models(models_in_memory))


def _train(job: Job) -> Trained | None:
    distributed.secede()  # The child process does the work, so this thread can be spared.
    shutil.rmtree(job.draft, ignore_errors=True)  # A dead worker may have begun it.
    with speaking(job.language):
        return asyncio.run(_train_while_wanted(job))


async def _train_while_wanted(job: Job) -> Trained | None:
    journal = _journal(job)

    def record(event: Event) -> None:
        with journal.open("r+b") as file:  # Unlike "a", this does not bring a removed file back.
            file.seek(0, 2)
            file.write(event.model_dump_json().encode() + b"\n")

    work = asyncio.create_task(run_job(job, record))
    while not work.done() and await asyncio.to_thread(journal.exists):
        await asyncio.wait([work], timeout=_POLL_SECONDS)
    return work.result() if work.done() else None


def _journal(job: Job) -> Path:
    return job.draft.with_name("events.jsonl")


def _whole_lines(path: Path, offset: int) -> list[bytes]:
    with path.open("rb") as file:
        file.seek(offset)
        return [line for line in file if line.endswith(b"\n")]
