"""`/settings`: a server's own defaults and limits."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import discord
from discord import app_commands

from inkwright.bot.chat.access import admin_guild
from inkwright.bot.chat.dispatcher import Dispatcher
from inkwright.bot.chat.replies import caller_of
from inkwright.bot.chat.slash import AnswerGroup, for_admins, suggestions
from inkwright.bot.parameters import Parameter
from inkwright.bot.services.settings import CHANNELS, RETRAIN_ROLE, Setting, split_list
from inkwright.bot.store.settings import Change
from inkwright.language import say, speaking
from inkwright.models.errors import InkwrightError

_CHANGES_SHOWN = 15
_MENTION = re.compile(r"<(?:#|@&)(\d+)>")

_Named = discord.abc.GuildChannel | discord.Thread | discord.Role


def settings_commands(dispatcher: Dispatcher) -> app_commands.Group:
    async def permitted(interaction: discord.Interaction) -> discord.Interaction:
        admin_guild(interaction)
        return interaction

    settings = dispatcher.app.settings
    group = AnswerGroup(dispatcher, "settings", "See and change this server's settings", permitted)
    for_admins(group)
    key = Parameter("key", "Which setting", str, maximum=100)
    value = Parameter("value", "Its new value; for a list, put commas between", str, maximum=4000)

    @group.sub("show", "Show every setting")
    async def _show(asker: discord.Interaction) -> str:
        guild_id = admin_guild(asker)
        changed = await settings.changed(guild_id)
        return "\n".join(
            f"{key}: {_shown(asker, key, value)}{'' if key in changed else say(' (default)')}"
            for key, value in (await settings.of(guild_id)).items()
        )

    @group.sub("set", "Change a setting", key, value)
    async def change(asker: discord.Interaction, key: str, value: str) -> str:
        stored = await settings.set(caller_of(asker), key, _resolved(asker, key, value.strip()))
        await dispatcher.app.privacy.expire(admin_guild(asker))
        return say("{key} is now {value}.", key=key, value=_shown(asker, key, stored))

    @group.sub("reset", "Put a setting back to its default", key)
    async def reset(asker: discord.Interaction, key: str) -> str:
        default = await settings.reset(caller_of(asker), key)
        return say("{key} is back to {value}.", key=key, value=_shown(asker, key, default))

    @group.sub("log", "Show who changed which setting, and when")
    async def _log(asker: discord.Interaction) -> str:
        changes = await settings.changes(admin_guild(asker), _CHANGES_SHOWN)
        return "\n".join(_logged(asker, each) for each in changes) or say("Nothing has changed.")

    @change.autocomplete("key")
    @reset.autocomplete("key")
    async def keys(interaction: discord.Interaction, typed: str) -> list[Any]:
        with speaking(
            await dispatcher.language(caller_of(interaction).guild_id, interaction.locale)
        ):
            choices = suggestions(list(settings.known), typed)
            for choice in choices:
                choice.name = _described(settings.known[choice.value])[:100]
            return choices

    @change.autocomplete("value")
    async def values(interaction: discord.Interaction, typed: str) -> list[Any]:
        setting = settings.known.get(interaction.namespace.key)
        if setting and setting.key in (CHANNELS, RETRAIN_ROLE):
            earlier, _, last = (part.strip() for part in typed.rpartition(","))
            lead = f"{earlier}," * bool(earlier)
            return [  # By id, since names need not be unique.
                app_commands.Choice(name=f"{lead}{each.name}"[-100:], value=f"{lead}{each.id}")
                for each in _visible(interaction, _candidates(interaction, setting.key))
                if last.lstrip("#@").casefold() in each.name.casefold() and len(lead) < 80
            ][:25]
        return suggestions(setting.choices if setting else [], typed)

    return group


def _described(setting: Setting) -> str:
    least, most = setting.parameter.minimum, setting.parameter.maximum
    limits = f" ({least:g}–{most:g})" if least is not None and most is not None else ""
    return f"{setting.key}{limits}: {say(setting.parameter.description)}"


def _candidates(interaction: discord.Interaction, key: str) -> Sequence[_Named]:
    if (guild := interaction.guild) is None:
        return []
    return guild.roles if key == RETRAIN_ROLE else [*guild.channels, *guild.threads]


def _visible(interaction: discord.Interaction, named: Sequence[_Named]) -> list[_Named]:
    member = interaction.user
    return [
        each
        for each in named
        if isinstance(each, discord.Role)
        or (isinstance(member, discord.Member) and each.permissions_for(member).view_channel)
    ]


def _resolved(interaction: discord.Interaction, key: str, typed: str) -> Any:
    """A channel or a role may be given as a mention, an id or a name."""
    if key not in (CHANNELS, RETRAIN_ROLE):
        return typed
    candidates = _candidates(interaction, key)

    def find(word: str) -> int:
        wanted = word.lstrip("#@").casefold()
        found = [c.id for c in candidates if wanted in (str(c.id), c.name.lstrip("@").casefold())]
        found = [c.id for c in candidates if c.name == word.lstrip("#@")] or found
        if len(found) != 1:
            raise InkwrightError(
                "{name} is not one channel or role of this server: type # or @ to pick it.",
                name=word[:40],
            )
        return found[0]

    if key == RETRAIN_ROLE:
        return find(_MENTION.sub(r"\1", typed))
    return list(dict.fromkeys(map(find, split_list(_MENTION.sub(r",\1,", typed)))))


def _shown(interaction: discord.Interaction, key: str, value: Any) -> str:
    if value and key in (CHANNELS, RETRAIN_ROLE):
        names = {each.id: each.name for each in _candidates(interaction, key)}
        ids, sign = (value, "#") if key == CHANNELS else ([value], "@")
        return ", ".join(f"{sign}{names.get(each, each)}" for each in ids)
    if value == [] or key == RETRAIN_ROLE:
        return say("all") if key == CHANNELS else say("none")
    if isinstance(value, list):
        return ", ".join(map(str, value))
    if isinstance(value, bool):
        return str(value).lower()
    return say("automatic") if value is None else str(value)


def _logged(interaction: discord.Interaction, change: Change) -> str:
    value = say("default") if change.is_reset else _shown(interaction, change.key, change.value)
    return say(
        "{time:%Y-%m-%d %H:%M} UTC, user {user}: {key} → {value}",
        time=datetime.fromisoformat(change.created_at),
        user=change.user_id or "?",
        key=change.key,
        value=value[:60],
    )
