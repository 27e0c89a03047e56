"""Each server's settings, over the installation's defaults."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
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
from inkwright.engines.protocol import AnyEngine
from inkwright.engines.running.registry import Engines, engine_names
from inkwright.engines.text.blocklist import Blocklist
from inkwright.engines.traits import family_of, traits_of
from inkwright.language import Language
from inkwright.models.errors import InkwrightError

BLOCKED_WORDS, ALLOWED_WORDS = "blocked_words", "allowed_words"
CHANNELS, RETRAIN_ROLE = "channels", "retrain_role"
LANGUAGE, COOLDOWN, QUOTA, LOG_DAYS = "language", "cooldown_seconds", "daily_quota", "log_days"

LISTS = (BLOCKED_WORDS, ALLOWED_WORDS, CHANNELS)

_PER_SERVER = {CHANNELS, RETRAIN_ROLE}  # An id from one server would mean nothing in another.


def split_list(value: Any) -> Any:
    if isinstance(value, str):
        return [word for word in map(str.strip, re.split("[,，、;；]", value)) if word]
    return value


_Word = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=50)]
_Words = Annotated[list[_Word], BeforeValidator(split_list), Field(max_length=500)]


class _General(BaseModel):
    language: Literal["auto", Language] = Field(
        default="auto", description="The language of replies; auto follows each user's Discord"
    )
    channels: list[int] = Field(
        default=[], description="Where members may use Inkwright; if empty, anywhere"
    )
    cooldown_seconds: int = Field(
        default=0, ge=0, le=3600, description="How many seconds a member waits between requests"
    )
    daily_quota: int = Field(
        default=0, ge=0, le=100_000, description="Results for each member in a day; 0 for no limit"
    )
    retrain_role: int | None = Field(
        default=None, description="A role that may use /retrain and /model, besides admins"
    )
    blocked_words: _Words = Field(
        default=[], description="Words that are refused and never written"
    )
    allowed_words: _Words = Field(
        default=[], description="Words to allow that Inkwright blocks by default"
    )
    log_days: int = Field(default=90, ge=1, le=3650, description="How many days the log is kept")


class _Switch(BaseModel):
    enabled: bool = Field(default=True, description="Whether members may use this command")


@dataclass(frozen=True)
class Setting:
    """One field of an options class."""

    key: str
    owner: type[BaseModel]
    parameter: Parameter
    suggest: Callable[[str], Mapping[str, str]] | None = None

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
        self._stored, self._loading, self._editing = stored, asyncio.Lock(), asyncio.Lock()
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
        # A server adds to the operator's lists, and cannot take from them.
        return self.defaults | changed | {k: self.defaults[k] + changed.get(k, []) for k in LISTS}

    async def set(self, caller: Caller, key: str, typed: Any) -> Any:
        value = self.named(key).parse(typed)
        await self._stored.put(caller.guild_id, caller.user_id, key, value)
        (await self._everyones())[caller.guild_id][key] = value
        return value

    async def add(self, caller: Caller, key: str, items: Any) -> None:
        async with self._editing:
            own = await self._own_list(caller, key)
            new = {_folded(item): item for item in [*own, *self.named(key).parse(items)]}
            await self.set(caller, key, list(new.values()))

    async def remove(self, caller: Caller, key: str, items: Any) -> None:
        async with self._editing:
            own = {_folded(item): item for item in await self._own_list(caller, key)}
            unwanted = {_folded(item): item for item in self.named(key).parse(items)}
            if missing := [item for folded, item in unwanted.items() if folded not in own]:
                raise InkwrightError(
                    "{item} is not on this server's own {key} list.", item=missing[0], key=key
                )
            await self.set(caller, key, [own[folded] for folded in own if folded not in unwanted])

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

    async def _own_list(self, caller: Caller, key: str) -> list[Any]:
        if key not in LISTS:
            raise InkwrightError("{key} is not a list: use /settings set.", key=key[:40])
        return list((await self.changed(caller.guild_id)).get(key, []))

    async def _everyones(self) -> defaultdict[int, dict[str, Any]]:
        async with self._loading:
            if self._by_server is None:
                self._by_server = await self._stored.by_server()
        return self._by_server


def is_enabled(engine: AnyEngine, settings: Mapping[str, Any]) -> bool:
    return all(settings.get(f"{name}.enabled", True) for name in (engine.name, family_of(engine)))


def blocklist_of(settings: Mapping[str, Any]) -> Blocklist:
    return Blocklist.of(settings[BLOCKED_WORDS], settings[ALLOWED_WORDS])


def option_defaults(engine: AnyEngine, settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: settings.get(key) for name, key in _keys_of(engine).items()}


def _keys_of(engine: AnyEngine) -> dict[str, str]:
    """By option. An engine that is part of another shares that one's settings."""
    names = traits_of(engine).settings
    if names is None:
        fields = engine.options.model_fields
        names = [n for n in fields if n not in ("text", "seed") and not fields[n].is_required()]
    return {name: f"{family_of(engine)}.{name}" for name in names}


def _folded(item: object) -> str:
    return str(item).casefold()


def _settings_for(engines: Engines) -> Iterator[Setting]:
    yield from (Setting(each.name, _General, each) for each in parameters_of(_General))
    (switch,) = parameters_of(_Switch)
    seen: set[str] = set()
    # A family's own engine comes first, so that its options define the settings that are shared.
    for engine in sorted(engines.values(), key=lambda e: (family_of(e), e.name != family_of(e))):
        yield Setting(f"{engine.name}.enabled", _Switch, switch)
        keys, suggestions = _keys_of(engine), traits_of(engine).suggestions
        for parameter in parameters_of(engine.options):
            if (key := keys.get(parameter.name)) and key not in seen:
                seen.add(key)
                yield Setting(key, engine.options, parameter, suggestions.get(parameter.name))


def _flattened(tables: Mapping[str, Any], engines: Engines) -> Iterator[tuple[str, Any]]:
    """The table of an engine that is installed, but not loaded, is passed over."""
    for key, value in tables.items():
        if not isinstance(value, dict):
            yield key, value
        elif key in engines or key not in engine_names():
            yield from ((f"{key}.{name}", inner) for name, inner in value.items())
