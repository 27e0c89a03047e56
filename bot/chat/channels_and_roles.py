"""Channels and roles as the values of settings: suggesting them, and finding them by name."""

import re
from collections.abc import Sequence
from typing import Any

import discord

from inkwright.bot.chat.reading import can_name
from inkwright.bot.services.known_settings import IDS, RETRAIN_ROLE, split_list
from inkwright.models.errors import InkwrightError

_MENTION = re.compile(r"<(?:#|@&)(\d+)>")

_Named = discord.abc.GuildChannel | discord.Thread | discord.Role


def _candidates(interaction: discord.Interaction, key: str) -> Sequence[_Named]:
    if (guild := interaction.guild) is None:
        return []
    return guild.roles if key == RETRAIN_ROLE else [*guild.channels, *guild.threads]


def nameable(interaction: discord.Interaction, key: str) -> list[_Named]:
    return [
        each
        for each in _candidates(interaction, key)
        if isinstance(each, discord.Role) or can_name(interaction, each)
    ]


def completions(typed: str, named: Sequence[_Named]) -> dict[str, str]:
    """Of the last item that has been typed. A name that will not do alone gives way to an id."""
    earlier, comma, last = typed.rpartition(",")
    names = [each.name for each in named]
    offered = {}
    for each in named:
        if last.strip().lstrip("#@").casefold() in each.name.casefold():
            is_plain = names.count(each.name) == 1 and re.fullmatch(r"[\w-]+( \w+)*", each.name)
            value, hint = (each.name, "") if is_plain else (each.id, each.name)
            offered[f"{earlier}{comma}{value}"] = hint
    return offered


def resolved(
    interaction: discord.Interaction, key: str, typed: str, listed: Sequence[int] = ()
) -> Any:
    """A channel or a role may be given as a mention, an id or a name.

    One that is `listed` already is known by its id, even if it has been deleted since.
    """
    if key not in IDS:
        return typed
    ids = {str(each) for each in (*listed, *(c.id for c in _candidates(interaction, key)))}
    named = nameable(interaction, key)

    def find(word: str) -> int:
        name = word.lstrip("#@")
        if name in ids:
            return int(name)
        found = [each.id for each in named if each.name == name] or [
            each.id for each in named if each.name.lstrip("@").casefold() == name.casefold()
        ]
        if len(found) != 1:
            raise InkwrightError(
                "{name} is not one channel or role of this server: type # or @ to pick it.",
                name=word[:40],
            )
        return found[0]

    if key == RETRAIN_ROLE:
        return find(_MENTION.sub(r"\1", typed))
    return list(dict.fromkeys(map(find, split_list(_MENTION.sub(r",\1,", typed)))))
