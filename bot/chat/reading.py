"""Reading Discord's text as a person sees it: names for mentions, and spoilers left unopened."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import discord

from inkwright.engines.text import discord_tags as tags

_MOST_LOOKED_UP = 5  # Without a privileged intent, each member's name costs a request.
_HIDDEN = "___hidden___"  # Discord's name for a channel that the bot cannot view.

_SPOILER = re.compile(r"\|\|.+?\|\|", re.DOTALL)
# What shapes a message without being part of its words. Asterisks stay, since they mark actions.
_SMALL_PRINT = re.compile(r"^-# .*", re.MULTILINE)
_LAYOUT = re.compile(r"^(?:#{1,3}|>|>>>) |```(?:\w*\n)?|\\(?=[^\w\s]|_)", re.MULTILINE)


class Readable(NamedTuple):
    text: str
    had_spoilers: bool


async def readable(
    interaction: discord.Interaction, typed: str, known: Sequence[discord.abc.User] = ()
) -> Readable:
    """`known` are people whose names need not be looked up."""
    text, spoilers = _SPOILER.subn("", typed)
    names = await _names(interaction, map(int, tags.MEMBER.findall(text)), known)
    text = tags.EMOJI.sub("" if tags.EMOJI.sub("", text).strip() else r"\1 ", text)
    text = tags.TIME.sub("", tags.COMMAND.sub(r"\1", text))
    text = tags.MEMBER.sub(lambda found: names.get(int(found[1]), "someone"), text)
    text = tags.ROLE.sub(lambda found: _role_name(interaction, int(found[1])), text)
    text = tags.CHANNEL.sub(lambda found: _channel_name(interaction, int(found[1])), text)
    return Readable(text, spoilers > 0)


def words_of(message: discord.Message) -> str:
    """With those of a bot's embeds, and of a message that was forwarded."""
    parts = [message.content, *(each.content for each in message.message_snapshots)]
    if message.author.bot:  # A person's embeds are previews of links.
        parts += [text for embed in message.embeds for text in _in_embed(embed)]
        parts += _in_components(message.components)
    text = "\n".join(filter(None, parts))
    return tags.MASKED_LINK.sub(r"\1", _LAYOUT.sub("", _SMALL_PRINT.sub("", text))).strip()


def can_name(
    interaction: discord.Interaction, channel: discord.abc.GuildChannel | discord.Thread
) -> bool:
    """Whether both the bot and the user can see it."""
    member = interaction.user
    return (
        channel.name != _HIDDEN
        and isinstance(member, discord.Member)
        and channel.permissions_for(member).view_channel
    )


async def _names(
    interaction: discord.Interaction, wanted: Iterable[int], known: Sequence[discord.abc.User]
) -> dict[int, str]:
    people = {person.id: person for person in (*known, interaction.user)}
    if guild := interaction.guild:  # Only a member has a nickname.
        unsure = [n for n in dict.fromkeys(wanted) if not isinstance(people.get(n), discord.Member)]
        for user_id in unsure[:_MOST_LOOKED_UP]:
            with suppress(discord.HTTPException):
                people[user_id] = guild.get_member(user_id) or await guild.fetch_member(user_id)
    return {user_id: person.display_name for user_id, person in people.items()}


def _role_name(interaction: discord.Interaction, role_id: int) -> str:
    role = interaction.guild and interaction.guild.get_role(role_id)
    return role.name if role else "someone"


def _channel_name(interaction: discord.Interaction, channel_id: int) -> str:
    channel = interaction.guild and interaction.guild.get_channel_or_thread(channel_id)
    return channel.name if channel and can_name(interaction, channel) else "somewhere"


def _in_embed(embed: discord.Embed) -> Iterator[str]:
    if embed.type == "rich":
        bodies = [embed.description, *(field.value for field in embed.fields)]
        yield from filter(None, bodies if any(bodies) else [embed.title])


def _in_components(components: Iterable[discord.Component]) -> Iterator[str]:
    for component in components:
        if isinstance(component, discord.TextDisplay):
            yield component.content
        elif not getattr(component, "spoiler", False):
            yield from _in_components(getattr(component, "children", ()))
