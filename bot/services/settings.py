"""Each server's settings, over the installation's defaults."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from inkwright.bot.services.caller import Caller
from inkwright.bot.services.known_settings import (
    ALLOWED_WORDS,
    BLOCKED_WORDS,
    IDS,
    LISTS,
    Setting,
    known_settings,
)
from inkwright.bot.store.settings import Change, StoredSettings
from inkwright.engines.running.registry import Engines, engine_names, installed_engines
from inkwright.engines.text.blocklist import Blocklist
from inkwright.models.errors import InkwrightError


class Settings:
    """They are read once: a server's settings are changed only by the process that serves it."""

    def __init__(
        self, stored: StoredSettings, engines: Engines, configured: Mapping[str, Any]
    ) -> None:
        self._stored, self._editing = stored, asyncio.Lock()
        self._by_server: defaultdict[int, dict[str, Any]] = defaultdict(dict)
        self.known = known_settings(engines)
        self.defaults = {key: setting.parameter.default for key, setting in self.known.items()}
        try:
            for key, value in _flattened(configured, engines):
                if key in IDS:
                    raise InkwrightError("{key} is set by each server, with /settings.", key=key)
                # A subcommand loads one engine, and a part of it may have more settings.
                if key in self.known or key not in known_settings(installed_engines()):
                    self.defaults[key] = self.named(key).parse(value)
        except InkwrightError as error:
            raise InkwrightError(
                "Fix [defaults] in the config file: {cause}", cause=error
            ) from None

    async def load(self) -> None:
        self._by_server = await self._stored.by_server()

    def changed(self, guild_id: int) -> dict[str, Any]:
        stored = self._by_server.get(guild_id, {})
        return {key: value for key, value in stored.items() if key in self.known}

    def of(self, guild_id: int) -> dict[str, Any]:
        changed = self.changed(guild_id)
        # A server adds to the operator's lists, and cannot take from them.
        return self.defaults | changed | {k: self.defaults[k] + changed.get(k, []) for k in LISTS}

    def blocklist(self, guild_id: int) -> Blocklist:
        settings = self.of(guild_id)
        return Blocklist.of(settings[BLOCKED_WORDS], settings[ALLOWED_WORDS])

    async def set(self, caller: Caller, key: str, typed: Any) -> None:
        value = self.named(key).parse(typed)
        await self._stored.put(caller.guild_id, caller.user_id, key, value)
        self._by_server[caller.guild_id][key] = value

    async def add(self, caller: Caller, key: str, items: Any) -> None:
        async with self._editing:
            own = self._own_list(caller, key)
            new = {_folded(item): item for item in [*own, *self.named(key).parse(items)]}
            await self.set(caller, key, list(new.values()))

    async def remove(self, caller: Caller, key: str, items: Any) -> None:
        async with self._editing:
            own = {_folded(item): item for item in self._own_list(caller, key)}
            unwanted = {_folded(item): item for item in self.named(key).parse(items)}
            if missing := [item for folded, item in unwanted.items() if folded not in own]:
                raise InkwrightError(
                    "{item} is not on this server's own {key} list.", item=missing[0], key=key
                )
            await self.set(caller, key, [own[folded] for folded in own if folded not in unwanted])

    async def reset(self, caller: Caller, key: str) -> None:
        await self._stored.remove(caller.guild_id, caller.user_id, self.named(key).key)
        self._by_server[caller.guild_id].pop(key, None)

    async def changes(self, guild_id: int, limit: int) -> list[Change]:
        return await self._stored.changes(guild_id, limit)

    def drop(self, guild_id: int) -> None:
        """For a server whose rows have been erased."""
        self._by_server.pop(guild_id, None)

    def named(self, key: str) -> Setting:
        if key not in self.known:
            raise InkwrightError(
                "{key} is not a setting: use {keys}.", key=key[:40], keys=", ".join(self.known)
            )
        return self.known[key]

    def _own_list(self, caller: Caller, key: str) -> list[Any]:
        if key not in LISTS:
            raise InkwrightError("{key} is not a list: use /settings set.", key=key[:40])
        return list(self.changed(caller.guild_id).get(key, []))


def _folded(item: object) -> str:
    return str(item).casefold()


def _flattened(tables: Mapping[str, Any], engines: Engines) -> Iterator[tuple[str, Any]]:
    """The table of an engine that is installed, but not loaded, is passed over."""
    for key, value in tables.items():
        if not isinstance(value, dict):
            yield key, value
        elif key in engines or key not in engine_names():
            yield from ((f"{key}.{name}", inner) for name, inner in value.items())
