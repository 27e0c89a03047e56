"""`/settings`: a server's own defaults."""

from typing import Any

import discord
from discord import app_commands

from inkwright.bot.chat.slash import AdminGroup, suggestions
from inkwright.bot.parameters import Parameter
from inkwright.bot.services.settings import Settings


def settings_commands(settings: Settings) -> app_commands.Group:
    group = AdminGroup("settings", "See and change this server's settings")
    key = Parameter("key", "Which setting", str, maximum=100)
    value = Parameter("value", "Its new value; for a list, put commas between", str, maximum=4000)

    @group.sub("show", "Show every setting")
    async def _show(guild_id: int) -> str:
        changed = await settings.changed(guild_id)
        return "\n".join(
            f"{key}: {_shown(value)}{'' if key in changed else ' (default)'}"
            for key, value in (await settings.of(guild_id)).items()
        )

    @group.sub("set", "Change a setting", key, value)
    async def change(guild_id: int, key: str, value: str) -> str:
        return f"{key} is now {_shown(await settings.set(guild_id, key, value))}."

    @group.sub("reset", "Put a setting back to its default", key)
    async def reset(guild_id: int, key: str) -> str:
        return f"{key} is back to {_shown(await settings.reset(guild_id, key))}."

    @change.autocomplete("key")
    @reset.autocomplete("key")
    async def keys(interaction: discord.Interaction, typed: str) -> list[Any]:
        return suggestions(list(settings.known), typed)

    @change.autocomplete("value")
    async def values(interaction: discord.Interaction, typed: str) -> list[Any]:
        setting = settings.known.get(interaction.namespace.key)
        return suggestions(list(map(str, setting.choices)) if setting else [], typed)

    return group


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(value) or "none"
    return "automatic" if value is None else str(value).lower()
