"""Getting a task written: by the operator's larger model if one is chosen, or else by our own."""

import logging
from dataclasses import replace

from inkwright.bot.config import Config
from inkwright.engines.protocol import RemoteWriter
from inkwright.engines.running.executor import Busy, FairExecutor
from inkwright.engines.running.registry import Engines
from inkwright.engines.running.workers import Task, Workers, Written
from inkwright.language import say
from inkwright.models.errors import InkwrightError
from inkwright.models.remote import RemoteFailure, RemoteModel

log = logging.getLogger(__name__)


class Router:
    def __init__(
        self, config: Config, engines: Engines, executor: FairExecutor, workers: Workers
    ) -> None:
        self._engines, self._executor, self._workers = engines, executor, workers
        # Each has turns of its own, so that waiting for one holds up nothing else.
        self._remote_executors = {
            name: FairExecutor(
                endpoint.at_once,
                config.serving.max_waiting,
                max_wait=endpoint.timeout_seconds,
                longest_turn=None,
            )
            for name, endpoint in config.models.items()
        }

    async def write(self, task: Task, queue: int, remote: RemoteModel | None) -> Written:
        if remote is None:
            return await self._write_locally(task, queue)
        try:
            return await self._write_remotely(task, queue, remote)
        except (RemoteFailure, Busy) as failure:
            log.warning("The model %s was passed over. %s", remote.name, failure)
            was_asked = isinstance(failure, RemoteFailure)
        try:
            version, result = await self._write_locally(task, queue)
        except InkwrightError as refusal:
            if not was_asked:
                raise
            # The larger model may know a language that ours does not.
            raise InkwrightError(
                "{name} gave no usable answer, and the bot's own small model could not stand in."
                " {refusal}",
                name=remote.name,
                refusal=refusal,
            ) from refusal
        note = say(
            "{name} gave no usable answer, so the bot's own small model wrote this.",
            name=remote.name,
        )
        return Written(version, result.model_copy(update={"notes": [*result.notes, note]}))

    def reject_waiting(self) -> None:
        for executor in (self._executor, *self._remote_executors.values()):
            executor.reject_waiting()

    def close(self) -> None:
        for executor in self._remote_executors.values():
            executor.close()

    async def _write_locally(self, task: Task, queue: int) -> Written:
        return await self._executor.in_turn(
            lambda: self._workers.write(task), queue, task.seconds, task.engine
        )

    async def _write_remotely(self, task: Task, queue: int, remote: RemoteModel) -> Written:
        """Always from this process, so that the key never goes to a cluster."""
        engine = self._engines[task.engine]
        assert isinstance(engine, RemoteWriter)
        task = replace(task, seconds=remote.endpoint.timeout_seconds)
        result = await self._remote_executors[remote.name].run(
            lambda: engine.generate_remotely(remote, task.request()), queue
        )
        return Written(remote.name, result)
