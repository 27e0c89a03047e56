"""The road that every request takes: limits, settings, model, engine, log."""

import logging
import secrets
import time
from collections.abc import Mapping
from typing import Any

from inkwright.bot.parameters import validated
from inkwright.bot.services.caller import Caller
from inkwright.bot.services.limits import WRITING, Limits
from inkwright.bot.services.settings import BLOCKED_WORDS
from inkwright.bot.services.versions import ModelVersions
from inkwright.bot.store.log import Entry, Log
from inkwright.engines.protocol import MAX_SEED, AnyEngine, Generation, Options
from inkwright.engines.running.executor import FairExecutor
from inkwright.engines.running.workers import Task, Workers
from inkwright.language import current_language
from inkwright.models.errors import InkwrightError

_logger = logging.getLogger(__name__)


class Writer:
    def __init__(
        self,
        limits: Limits,
        models: ModelVersions,
        log: Log,
        executor: FairExecutor,
        workers: Workers,
        timeout_seconds: float,
    ) -> None:
        self._limits, self._models, self._log = limits, models, log
        self._executor, self._workers, self._timeout = executor, workers, timeout_seconds

    async def write(
        self, caller: Caller, engine: AnyEngine, asked: Mapping[str, Any], model: str | None = None
    ) -> tuple[Entry, Generation]:
        started = time.perf_counter()
        async with self._limits.admitted(caller, WRITING, engine.name) as settings:
            options = _with_defaults(engine, asked, settings)
            seed = secrets.randbelow(MAX_SEED) if options.seed is None else options.seed
            folders = await self._models.folders(caller.guild_id, engine, model)

            def task() -> Task:
                seconds = started + self._timeout - time.perf_counter()
                blocked, language = settings[BLOCKED_WORDS], current_language()
                return Task(engine.name, folders, options, seed, seconds, blocked, language)

            async def log(**outcome: Any) -> Entry:
                return await self._record(caller, engine, options, seed, started, outcome)

            try:
                version, result = await self._executor.in_turn(
                    lambda: self._workers.write(task()), caller.line, self._timeout, engine.name
                )
            except Exception as error:
                refusal = str(error) if isinstance(error, InkwrightError) else type(error).__name__
                await log(model=None, refusal=refusal)
                raise
            return await log(model=version, result=result), result

    async def _record(
        self,
        caller: Caller,
        engine: AnyEngine,
        options: Options,
        seed: int,
        started: float,
        outcome: dict[str, Any],
    ) -> Entry:
        entry = Entry(
            guild_id=caller.guild_id,
            user_id=caller.user_id,
            author_id=caller.author_id,
            engine=engine.name,
            prompt=options.text,
            options=options.model_dump(mode="json", exclude={"text", "seed"}),
            asked=sorted(options.model_fields_set - {"text", "seed"}),
            seed=seed,
            milliseconds=round(1000 * (time.perf_counter() - started), 1),
            **outcome,
        )
        try:
            return await self._log.add(entry)
        except InkwrightError as error:  # A full disk is no reason to withhold a poem.
            _logger.warning("A generation was not logged. %s", error)
            return entry


def asked_again(entry: Entry) -> dict[str, Any]:
    """The options that the user gave for `entry`, less its seed."""
    return {"text": entry.prompt} | {name: entry.options[name] for name in entry.asked}


def _with_defaults(
    engine: AnyEngine, asked: Mapping[str, Any], settings: Mapping[str, Any]
) -> Options:
    given = validated(engine.options, asked).model_fields_set
    defaults = {name: settings.get(f"{engine.name}.{name}") for name in engine.options.model_fields}
    options: Options = validated(engine.options, defaults | {name: asked[name] for name in given})
    return options.model_construct(given, **dict(options))
