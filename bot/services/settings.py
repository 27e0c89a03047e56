"""Each server's settings, over the installation's defaults."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    StringConstraints,
    TypeAdapter,
    ValidationError,
)

from inkwright.bot.parameters import Parameter, explain, parameters_of
from inkwright.bot.services.caller import Caller
from inkwright.bot.store.settings import Change, StoredSettings
from inkwright.engines.registry import Engines, engine_names
from inkwright.language import Language
from inkwright.models.errors import InkwrightError

BLOCKED_WORDS, CHANNELS, RETRAIN_ROLE = "blocked_words", "channels", "retrain_role"
LANGUAGE, COOLDOWN, QUOTA, LOG_DAYS = "language", "cooldown_seconds", "daily_quota", "log_days"

# What a request is about differs every time, so these have no server-wide default.
_PER_REQUEST = {"text", "seed", "mode", "rhyme"}
_PER_SERVER = {CHANNELS, RETRAIN_ROLE}  # An id from one server would mean nothing in another.


def split_list(value: Any) -> Any:
    if isinstance(value, str):
        return [word for word in map(str.strip, re.split("[,，、;；]", value)) if word]
    return value


_Word = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=50)]


class _General(BaseModel):
    language: Literal["auto", Language] = Field(
        default="auto", description="The language of replies; auto follows each user's Discord"
    )
    channels: list[int] = Field(
        default=[], description="Where members may write and check; if empty, anywhere"
    )
    cooldown_seconds: int = Field(
        default=0, ge=0, le=3600, description="How long a member waits between requests"
    )
    daily_quota: int = Field(
        default=0, ge=0, le=100_000, description="Results for each member in a day; 0 for no limit"
    )
    retrain_role: int | None = Field(
        default=None, description="A role that may use /retrain and /model, besides admins"
    )
    blocked_words: Annotated[list[_Word], BeforeValidator(split_list)] = Field(
        default=[], max_length=500, description="Words that are never written, with commas between"
    )
    log_days: int = Field(default=90, ge=1, le=3650, description="How long the log is kept")


class _Switch(BaseModel):
    enabled: bool = Field(default=True, description="Whether the engine may be used")


@dataclass(frozen=True)
class Setting:
    """One field of an options class."""

    key: str
    owner: type[BaseModel]
    parameter: Parameter

    @property
    def choices(self) -> Sequence[str]:
        is_switch = self.parameter.kind is bool
        return ["true", "false"] if is_switch else list(map(str, self.parameter.choices))

    def parse(self, value: Any) -> Any:
        adapter = TypeAdapter(self.owner.model_fields[self.parameter.name].rebuild_annotation())
        value = next((c for c in self.parameter.choices if str(c).lower() == value), value)
        try:
            return adapter.dump_python(adapter.validate_python(value), mode="json")
        except ValidationError as error:
            raise InkwrightError(explain(error, self.key)) from None


class Settings:
    """They are read once: a server's settings are changed only by the process that serves it."""

    def __init__(
        self, stored: StoredSettings, engines: Engines, configured: Mapping[str, Any]
    ) -> None:
        self._stored, self._loading = stored, asyncio.Lock()
        self._by_server: defaultdict[int, dict[str, Any]] | None = None
        self.known = {setting.key: setting for setting in _settings_for(engines)}
        self.defaults = {key: setting.parameter.default for key, setting in self.known.items()}
        try:
            for key, value in _flattened(configured, engines):
                if key in _PER_SERVER:
                    raise InkwrightError("{key} is set by each server, with /settings.", key=key)
                self.defaults[key] = self.named(key).parse(value)
        except InkwrightError as error:
            raise InkwrightError(
                "Fix [defaults] in the config file: {cause}", cause=error
            ) from None

    async def changed(self, guild_id: int) -> dict[str, Any]:
        stored = (await self._everyones()).get(guild_id, {})
        return {key: value for key, value in stored.items() if key in self.known}

    async def of(self, guild_id: int) -> dict[str, Any]:
        changed = await self.changed(guild_id)
        blocked = [*self.defaults[BLOCKED_WORDS], *changed.get(BLOCKED_WORDS, [])]
        return self.defaults | changed | {BLOCKED_WORDS: blocked}

    async def set(self, caller: Caller, key: str, typed: Any) -> Any:
        value = self.named(key).parse(typed)
        await self._stored.put(caller.guild_id, caller.user_id, key, value)
        (await self._everyones())[caller.guild_id][key] = value
        return value

    async def reset(self, caller: Caller, key: str) -> Any:
        await self._stored.remove(caller.guild_id, caller.user_id, self.named(key).key)
        (await self._everyones())[caller.guild_id].pop(key, None)
        return self.defaults[key]

    async def changes(self, guild_id: int, limit: int) -> list[Change]:
        return await self._stored.changes(guild_id, limit)

    def drop(self, guild_id: int) -> None:
        """For a server whose rows have been erased."""
        if self._by_server:
            self._by_server.pop(guild_id, None)

    def named(self, key: str) -> Setting:
        if key not in self.known:
            raise InkwrightError(
                "{key} is not a setting: use {keys}.", key=key[:40], keys=", ".join(self.known)
            )
        return self.known[key]

    async def _everyones(self) -> defaultdict[int, dict[str, Any]]:
        async with self._loading:
            if self._by_server is None:
                self._by_server = await self._stored.by_server()
        return self._by_server


def _settings_for(engines: Engines) -> Iterator[Setting]:
    yield from (Setting(each.name, _General, each) for each in parameters_of(_General))
    (switch,) = parameters_of(_Switch)
    for name, engine in engines.items():
        yield Setting(f"{name}.enabled", _Switch, switch)
        for parameter in parameters_of(engine.options):
            if not parameter.required and parameter.name not in _PER_REQUEST:
                yield Setting(f"{name}.{parameter.name}", engine.options, parameter)


def _flattened(tables: Mapping[str, Any], engines: Engines) -> Iterator[tuple[str, Any]]:
    """The table of an engine that is installed, but not loaded, is passed over."""
    for key, value in tables.items():
        if not isinstance(value, dict):
            yield key, value
        elif key in engines or key not in engine_names():
            yield from ((f"{key}.{name}", inner) for name, inner in value.items())
