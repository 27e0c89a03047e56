"""Answering an interaction: text that stays text, no pings, and errors in private."""

import asyncio
import io
import re
from collections.abc import Awaitable, Sequence
from typing import Any, TypeVar

import discord

from inkwright.bot.services.caller import INSTALLATION, Caller
from inkwright.language import say

MAX_CONTENT = 2000
NO_PINGS = discord.AllowedMentions.none()  # A host bot's own default cannot be relied on.
_SECONDS_BEFORE_DEFERRING = 0.7  # Most replies are ready sooner, and so take one request, not two.

# Each matches up to where a backslash goes. discord.py's own escaping skips what looks like a link.
_MARKUP = re.compile(r"^ *(?=[-#>+])|^ *\d+(?=\. )|(?=[\\*_~|`\[<])", re.MULTILINE)
_LINK = re.compile(r"(?<=:)(?=//)|(?<=discord\.gg)|(?<=\.com)(?=/invite)", re.IGNORECASE)

T = TypeVar("T")


def caller_of(interaction: discord.Interaction) -> Caller:
    channel = interaction.channel
    thread_parent = getattr(channel, "parent_id", None)
    category = getattr(getattr(channel, "parent", channel), "category_id", None)
    parents = tuple(filter(None, (thread_parent, category)))
    guild_id = interaction.guild_id or INSTALLATION
    return Caller(guild_id, interaction.user.id, interaction.channel_id, parents)


def shortened(text: str, most: int) -> str:
    """On one line."""
    line = " ".join(text.split())
    return line[:most] + "…" * (len(line) > most)


def literal(text: str) -> str:
    """Text that Discord shows as it is: no Markdown, mention, timestamp or link preview."""
    escaped = discord.utils.escape_mentions(_MARKUP.sub(r"\g<0>\\", text))
    return _LINK.sub("\u200b", escaped)


def length(content: str) -> int:
    """Discord may count an emoji or a rare character as two."""
    return len(content.encode("utf-16-le")) // 2


async def reply(
    interaction: discord.Interaction,
    content: str,
    *,
    private: bool = False,
    view: discord.ui.View | None = None,
    files: Sequence[discord.File] = (),
) -> None:
    """Once an interaction has been deferred, whether it is private is settled already."""
    if interaction.response.is_done():
        await interaction.edit_original_response(
            content=content, view=view, attachments=files, allowed_mentions=NO_PINGS
        )
    else:
        extras: dict[str, Any] = {"view": view} if view else {}
        await interaction.response.send_message(
            content, ephemeral=private, files=files, allowed_mentions=NO_PINGS, **extras
        )


async def tell(interaction: discord.Interaction, text: str, private: bool = True) -> None:
    """Plain text, as a file if it is too long for a message."""
    content, files = literal(text), []
    if length(content) > MAX_CONTENT:
        content, files = say("That is too long for a message, so it is attached."), [as_file(text)]
    await reply(interaction, content, private=private, files=files)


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


def as_file(text: str) -> discord.File:
    return discord.File(io.BytesIO(text.encode()), "inkwright.txt")
