"""The road that every request takes: settings, model, engine, log."""

import logging
import secrets
import time
from collections.abc import Mapping
from typing import Any

from inkwright.bot.parameters import validated
from inkwright.bot.services.caller import Caller
from inkwright.bot.services.library import Library
from inkwright.bot.services.settings import BLOCKED_WORDS, Settings
from inkwright.bot.store.log import Entry, Log
from inkwright.engines.executor import BoundedExecutor
from inkwright.engines.protocol import MAX_SEED, AnyEngine, Generation, Options, Request
from inkwright.models.errors import InkwrightError

_STAND_IN_NOTE = "The active model could not be loaded, so an earlier one wrote this."

_logger = logging.getLogger(__name__)


class Writer:
    def __init__(
        self,
        settings: Settings,
        library: Library,
        log: Log,
        executor: BoundedExecutor,
        timeout_seconds: float,
    ) -> None:
        self._settings, self._library, self._log = settings, library, log
        self._executor, self._timeout = executor, timeout_seconds

    async def write(
        self, caller: Caller, engine: AnyEngine, asked: Mapping[str, Any], model: str | None = None
    ) -> tuple[Entry, Generation]:
        started = time.perf_counter()
        settings = await self._settings.of(caller.guild_id)
        if not settings[f"{engine.name}.enabled"]:
            raise InkwrightError(f"{engine.name} is turned off here: an admin can turn it on.")
        options = _with_defaults(engine, asked, settings)
        seed = secrets.randbelow(MAX_SEED) if options.seed is None else options.seed
        request = Request(options, seed, started + self._timeout, settings[BLOCKED_WORDS])
        folders = await self._library.folders(caller.guild_id, engine, model)

        def generate() -> tuple[str, Generation]:
            folder, loaded = self._library.load_first(engine, folders)
            result = engine.generate(loaded.model, request)
            if folder != folders[0]:
                result = result.model_copy(update={"notes": [*result.notes, _STAND_IN_NOTE]})
            return loaded.version, result

        async def log(**outcome: Any) -> Entry:
            entry = Entry(
                guild_id=caller.guild_id,
                user_id=caller.user_id,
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

        try:
            version, result = await self._executor.run(generate, self._timeout)
        except Exception as error:
            refusal = str(error) if isinstance(error, InkwrightError) else type(error).__name__
            await log(model=None, refusal=refusal)
            raise
        return await log(model=version, result=result), result


def asked_again(entry: Entry) -> dict[str, Any]:
    """The options that the user gave for `entry`, less its seed."""
    return {"text": entry.prompt} | {name: entry.options[name] for name in entry.asked}


def _with_defaults(
    engine: AnyEngine, asked: Mapping[str, Any], settings: Mapping[str, Any]
) -> Options:
    options: Options = validated(engine.options, asked)
    given = options.model_fields_set
    defaults = {
        name: settings[key]
        for name in engine.options.model_fields
        if name not in given and (key := f"{engine.name}.{name}") in settings
    }
    return options.model_construct(given, **dict(options) | defaults)
