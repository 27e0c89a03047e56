"""`/settings`: a server's own defaults and limits."""

import asyncio
from collections.abc import Iterator, Mapping
from typing import Any

import discord

from inkwright.bot.chat.access import Audience
from inkwright.bot.chat.channels_and_roles import completions, nameable, resolved
from inkwright.bot.chat.features import (
    Command,
    Feature,
    Group,
    Offer,
    containing,
    private_answer,
    value_of,
)
from inkwright.bot.chat.markup import Markup, literal, timestamp
from inkwright.bot.chat.replies import caller_of, guild_of
from inkwright.bot.parameters import Parameter
from inkwright.bot.services.known_settings import CHANNELS, IDS, LISTS, RETRAIN_ROLE, Setting
from inkwright.bot.store.settings import Change
from inkwright.language import say

_CHANGES_SHOWN, _ITEMS_IN_A_CHANGE = 15, 5

_KEY = Parameter("key", "Which setting", str, maximum=100)
_VALUE = Parameter("value", "Its new value; for a list, put commas between", str, maximum=4000)
_LIST = Parameter("key", "Which list", str, choices=LISTS)
_ITEMS = Parameter("value", "One or more, with commas between", str, maximum=4000)


class ServerSettings(Feature):
    def commands(self) -> Iterator[Offer]:
        keys, values, members = {"key": self._keys}, {"value": self._values}, {"value": self._items}
        commands = [
            Command("show", "Show every setting", self._show),
            Command("set", "Change a setting", self._set, [_KEY, _VALUE], keys | values),
            Command("add", "Add words or channels to a list", self._add, [_LIST, _ITEMS], values),
            Command("remove", "Take some off a list", self._remove, [_LIST, _ITEMS], members),
            Command("reset", "Put a setting back to its default", self._reset, [_KEY], keys),
            Command("log", "Show who changed which setting, and when", self._log),
        ]
        yield Group("settings", "See and change this server's settings", commands, Audience.ADMINS)

    @private_answer
    async def _show(self, interaction: discord.Interaction) -> str:
        guild_id = guild_of(interaction)
        changed = self.app.settings.changed(guild_id)
        lines = [
            f"`{key}`: {_shown(key, value)}{'' if key in changed else say(' (default)')}"
            for key, value in self.app.settings.of(guild_id).items()
        ]
        return Markup("\n".join(lines))

    @private_answer
    async def _set(self, interaction: discord.Interaction, key: str, value: str) -> str:
        caller = caller_of(interaction)
        await self.app.settings.set(caller, key, resolved(interaction, key, value.strip()))
        await self.app.privacy.expire(caller.guild_id)
        return self._now(interaction, key)

    @private_answer
    async def _add(self, interaction: discord.Interaction, key: str, value: str) -> str:
        await self.app.settings.add(caller_of(interaction), key, resolved(interaction, key, value))
        return self._now(interaction, key)

    @private_answer
    async def _remove(self, interaction: discord.Interaction, key: str, value: str) -> str:
        items = resolved(interaction, key, value, self._own_list(interaction, key))
        await self.app.settings.remove(caller_of(interaction), key, items)
        return self._now(interaction, key)

    @private_answer
    async def _reset(self, interaction: discord.Interaction, key: str) -> str:
        caller = caller_of(interaction)
        await self.app.settings.reset(caller, key)
        await self.app.privacy.expire(caller.guild_id)
        default = self.app.settings.defaults[key]
        return Markup(say("`{key}` is back to {value}.", key=key, value=_shown(key, default)))

    @private_answer
    async def _log(self, interaction: discord.Interaction) -> str:
        changes = await self.app.settings.changes(guild_of(interaction), _CHANGES_SHOWN)
        return Markup("\n".join(map(_logged, changes)) or say("Nothing has changed."))

    def _now(self, interaction: discord.Interaction, key: str) -> str:
        value = self.app.settings.of(guild_of(interaction))[key]
        return Markup(say("`{key}` is now {value}.", key=key, value=_shown(key, value)))

    def _own_list(self, interaction: discord.Interaction, key: str) -> list[Any]:
        changed = self.app.settings.changed(guild_of(interaction))
        return list(changed.get(key, [])) if key in LISTS else []

    async def _keys(self, interaction: discord.Interaction, typed: str) -> Mapping[str, str]:
        known = self.app.settings.known
        return {key: _described(known[key]) for key in containing(typed, known)}

    async def _values(self, interaction: discord.Interaction, typed: str) -> Mapping[str, str]:
        setting = self.app.settings.known.get(value_of(interaction.namespace.key or ""))
        if setting is None:
            return {}
        if setting.suggest:
            return await asyncio.to_thread(setting.suggest, typed)
        if setting.key in IDS:
            return completions(typed, nameable(interaction, setting.key))
        return containing(typed, setting.choices)

    async def _items(self, interaction: discord.Interaction, typed: str) -> Mapping[str, str]:
        key = interaction.namespace.key
        listed = self._own_list(interaction, key)
        if key != CHANNELS:
            return containing(typed, listed)
        named = [each for each in nameable(interaction, key) if each.id in listed]
        unnamed = map(str, set(listed) - {each.id for each in named})
        return completions(typed, named) | containing(typed, unnamed)


def _described(setting: Setting) -> str:
    least, most = setting.parameter.minimum, setting.parameter.maximum
    limits = f" ({least:g}–{most:g})" if least is not None and most is not None else ""
    return f"{say(setting.parameter.description)}{limits}"


def _shown(key: str, value: Any) -> str:
    """As Markdown. Discord names a mention for those who may see it, even if the bot may not."""
    if key == CHANNELS:
        return ", ".join(f"<#{each}>" for each in value) or say("all")
    if key == RETRAIN_ROLE:
        return f"<@&{value}>" if value else say("none")
    if isinstance(value, list):
        return literal(", ".join(map(str, value))) or say("none")
    if isinstance(value, bool):
        return str(value).lower()
    return say("automatic") if value is None else literal(str(value))


def _logged(change: Change) -> str:
    when = timestamp(change.created_at, "f")
    who = f"<@{change.user_id}>" if change.user_id else say("someone")
    return f"{when} {who} `{change.key}` {_difference(change)}"


def _difference(change: Change) -> str:
    def some(items: list[Any]) -> str:
        first = _shown(change.key, items[:_ITEMS_IN_A_CHANGE])
        return f"{first}…" if len(items) > _ITEMS_IN_A_CHANGE else first

    new, old = change.value, change.previous
    if change.is_reset:
        return f"→ {say('default')}"
    if not isinstance(new, list):
        return f"→ {_shown(change.key, new)}"
    if not isinstance(old, list) or set(old) == set(new):
        return f"→ {some(new)}"
    signed = {"+": [n for n in new if n not in old], "−": [o for o in old if o not in new]}
    return " ".join(f"{sign} {some(items)}" for sign, items in signed.items() if items)
