"""Answering an interaction: in time, and with no pings."""

import asyncio
import io
from collections.abc import Awaitable, Sequence
from typing import TypeVar

import discord

from inkwright.bot.chat.controls import Control, view_of
from inkwright.bot.chat.markup import pages, runs
from inkwright.bot.services.caller import INSTALLATION, Caller
from inkwright.language import say

NO_PINGS = discord.AllowedMentions.none()  # A host bot's own default cannot be relied on.
MOST_PAGES = 5
_SECONDS_BEFORE_DEFERRING = 0.7  # Most replies are ready sooner, and so take one request, not two.

T = TypeVar("T")


def guild_of(interaction: discord.Interaction) -> int:
    return interaction.guild_id or INSTALLATION


def caller_of(interaction: discord.Interaction) -> Caller:
    channel = interaction.channel
    thread_parent = getattr(channel, "parent_id", None)
    category = getattr(getattr(channel, "parent", channel), "category_id", None)
    parents = tuple(filter(None, (thread_parent, category)))
    return Caller(guild_of(interaction), interaction.user.id, interaction.channel_id, parents)


def is_on_private_message(interaction: discord.Interaction) -> bool:
    return bool(interaction.message and interaction.message.flags.ephemeral)


async def reply(
    interaction: discord.Interaction,
    content: str,
    *,
    private: bool = False,
    controls: Sequence[Control] = (),
    embeds: Sequence[discord.Embed] = (),
    files: Sequence[discord.File] = (),
) -> None:
    """Once an interaction has been deferred, which message this is has been settled already.

    So after `response.defer()` on a button, it replaces the message that the button is on.
    """
    view = view_of(controls) if controls else None
    if files and not interaction.response.is_done():  # An upload can take over three seconds.
        await interaction.response.defer(ephemeral=private, thinking=True)
    if interaction.response.is_done():
        await interaction.edit_original_response(
            content=content, view=view, embeds=embeds, attachments=files, allowed_mentions=NO_PINGS
        )
    else:
        await interaction.response.send_message(
            content,
            ephemeral=private,
            embeds=embeds,
            view=view or discord.utils.MISSING,
            allowed_mentions=NO_PINGS,
        )


async def tell(interaction: discord.Interaction, text: str) -> None:
    """In private. Text that is not `Markup` is shown as it is."""
    shown = pages(runs(text))
    await tell_pages(interaction, shown, [as_file(text)] if len(shown) > MOST_PAGES else [])


async def tell_pages(
    interaction: discord.Interaction, shown: Sequence[str], files: Sequence[discord.File]
) -> None:
    """In private, a message for each of the first few pages. The files go with the last."""
    if len(shown) > MOST_PAGES:
        shown = [*shown[: MOST_PAGES - 1], say("The rest is in this file.")]
    first, *rest = shown or ["…"]
    await reply(interaction, first, private=True, files=() if rest else files)
    for number, page in enumerate(rest, 1):
        attached = files if number == len(rest) else ()
        await interaction.followup.send(
            page, ephemeral=True, files=attached, allowed_mentions=NO_PINGS
        )


async def in_time(interaction: discord.Interaction, work: Awaitable[T], private: bool = False) -> T:
    """Await `work`, deferring the interaction if need be: Discord waits only three seconds."""
    task = asyncio.ensure_future(work)
    await asyncio.wait([task], timeout=_SECONDS_BEFORE_DEFERRING)
    try:
        if not task.done() and not interaction.response.is_done():
            await interaction.response.defer(ephemeral=private, thinking=True)
    finally:
        result = await task  # Even if Discord has given up, the work is finished and logged.
    return result


def as_file(text: str, name: str = "inkwright.txt") -> discord.File:
    return discord.File(io.BytesIO(text.encode()), name)
