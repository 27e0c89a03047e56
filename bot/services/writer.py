"""The road that every request takes: limits, settings, model, engine, log."""

import logging
import time
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, nullcontext
from typing import Any

from inkwright.bot.parameters import validated
from inkwright.bot.services.caller import Caller
from inkwright.bot.services.known_settings import ALLOWED_WORDS, BLOCKED_WORDS, option_defaults
from inkwright.bot.services.limits import CHECKING, WRITING, Limits
from inkwright.bot.services.routing import Router
from inkwright.bot.services.stories import Link, Origin, Stories, text_of
from inkwright.bot.services.versions import ModelVersions
from inkwright.bot.store.log import Entry, Log, State
from inkwright.engines.protocol import AnyEngine, Generation, GentleRefusal, Prompt, seed_for
from inkwright.engines.running.workers import Task
from inkwright.engines.traits import only_judges, traits_of
from inkwright.language import current_language
from inkwright.models.errors import InkwrightError

_STORY_GIVEN = 20_000  # Characters.

_logger = logging.getLogger(__name__)


class Writer:
    def __init__(
        self,
        limits: Limits,
        models: ModelVersions,
        log: Log,
        stories: Stories,
        router: Router,
        timeout_seconds: float,
    ) -> None:
        self._limits, self._models, self._log = limits, models, log
        self._stories, self._router, self._timeout = stories, router, timeout_seconds

    async def write(
        self,
        caller: Caller,
        engine: AnyEngine,
        asked: Mapping[str, Any],
        model: str | None = None,
        *,
        origin: Origin | None = None,
        is_private: bool = False,
    ) -> tuple[Entry, Generation]:
        """The entry's id is 0 if it is not in the log."""
        started = time.perf_counter()
        state: State = "private" if is_private else "posted"
        if origin and origin.link is Link.REPLACE and is_private and origin.entry.state != state:
            raise draft_is_gone()
        activity = CHECKING if only_judges(engine) else WRITING
        async with (
            self._opened(caller, engine, origin) as entry,
            self._limits.admitted(caller, activity, engine) as settings,
            self._stories.turn(entry.id, origin) as earlier,
        ):
            options = _with_defaults(engine, asked, settings)
            remote, folders = await self._models.choose(caller.guild_id, engine, model)
            task = Task(
                engine=engine.name,
                folders=folders,
                options=options,
                seed=seed_for(options),
                seconds=self._timeout,
                blocked_words=settings[BLOCKED_WORDS],
                allowed_words=settings[ALLOWED_WORDS],
                language=current_language(),
                story=text_of(earlier)[-_STORY_GIVEN:] if traits_of(engine).tells_stories else "",
            )
            try:
                version, result = await self._router.write(task, caller.queue, remote)
            except GentleRefusal:
                raise
            except Exception as error:
                refusal = str(error) if isinstance(error, InkwrightError) else type(error).__name__
                await self._close(entry, task, started, state="refused", refusal=refusal)
                raise
            entry = await self._close(entry, task, started, state, model=version, result=result)
            if origin and origin.link is Link.REPLACE and entry.id:
                await self._log.move(origin.entry.id, state, "withdrawn")
            return entry, result

    async def take_back(self, entry: Entry, origin: Origin, is_origin_gone: bool) -> None:
        """No one was shown `entry`, so it leaves its story, and what it replaced stands again."""
        await self._log.withdraw(entry.id)
        if origin.link is Link.REPLACE and entry.id and not is_origin_gone:
            await self._log.move(origin.entry.id, "withdrawn", entry.state)

    @asynccontextmanager
    async def _opened(
        self, caller: Caller, engine: AnyEngine, origin: Origin | None
    ) -> AsyncIterator[Entry]:
        """A request has its row from the start, so that a `/forget` meanwhile takes it too."""
        entry = Entry(
            guild_id=caller.guild_id,
            user_id=caller.user_id,
            author_id=origin.author_id if origin else caller.author_id,
            parent_id=origin.parent_id if origin else None,
            engine=engine.name,
            state="open",
        )
        # Without its row, a turn would have no story to go on from.
        with nullcontext() if entry.parent_id else _ignoring_log_errors():
            entry = await self._log.add(entry)
        try:
            if origin and not await self._log.get(caller.guild_id, origin.entry.id):
                raise not_in_log()
            yield entry
        except BaseException:
            with _ignoring_log_errors():
                await self._log.discard(entry.id)
            raise

    async def _close(
        self, entry: Entry, task: Task, started: float, state: str, **outcome: Any
    ) -> Entry:
        options = task.options
        asked = {
            "prompt": options.text,
            "options": options.model_dump(mode="json", exclude={"text", "seed"}),
            "asked": sorted(options.model_fields_set - {"text", "seed"}),
            "seed": task.seed,
            "milliseconds": round(1000 * (time.perf_counter() - started), 1),
        }
        entry = entry.model_copy(update=asked | outcome | {"state": state})
        with _ignoring_log_errors():
            if await self._log.close(entry):
                return entry
        return entry.model_copy(update={"id": 0})


@contextmanager
def _ignoring_log_errors() -> Iterator[None]:
    """A full disk is no reason to withhold a poem."""
    try:
        yield
    except InkwrightError as error:
        _logger.warning("A generation was not logged. %s", error)


def not_in_log() -> InkwrightError:
    return InkwrightError("That reply is no longer in the log: run the command again.")


def draft_is_gone() -> InkwrightError:
    return InkwrightError("That draft has already been posted or replaced.")


def asked_again(entry: Entry) -> dict[str, Any]:
    """The options that the user gave for `entry`, less its seed."""
    return {"text": entry.prompt} | {name: entry.options[name] for name in entry.asked}


def _with_defaults(
    engine: AnyEngine, asked: Mapping[str, Any], settings: Mapping[str, Any]
) -> Prompt:
    given = validated(engine.options, asked).model_fields_set
    values = option_defaults(engine, settings) | {name: asked[name] for name in given}
    options: Prompt = validated(engine.options, values)
    return options.model_construct(given, **dict(options))
