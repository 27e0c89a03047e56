"""Answering an interaction: text that stays text, no pings, and errors in private."""

import asyncio
import io
import logging
from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

import discord

from inkwright.bot.services.caller import INSTALLATION, Caller
from inkwright.models.errors import InkwrightError

MAX_CONTENT = 2000
NO_PINGS = discord.AllowedMentions.none()  # A host bot's own default cannot be relied on.
_SECONDS_BEFORE_DEFERRING = 0.7  # Most replies are ready sooner, and so take one request, not two.

T = TypeVar("T")

log = logging.getLogger(__name__)


def caller_of(interaction: discord.Interaction) -> Caller:
    return Caller(interaction.guild_id or INSTALLATION, interaction.user.id, interaction.channel_id)


def is_admin(interaction: discord.Interaction) -> bool:
    return interaction.permissions.manage_guild or interaction.permissions.administrator


def admin_guild(interaction: discord.Interaction) -> int:
    """The server's id. A command's default permissions can be overridden, so this is the check."""
    if interaction.guild_id is None or not is_admin(interaction):
        raise InkwrightError(
            "That is for a server's admins: it needs the Manage Server permission."
        )
    return interaction.guild_id


def literal(text: str) -> str:
    """Text that Discord shows as it is: no Markdown, mention, timestamp or link preview."""
    escaped = discord.utils.escape_markdown(text, ignore_links=False)
    return discord.utils.escape_mentions(escaped).replace("<", "\\<").replace("://", ":\u200b//")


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
        content, files = "That is too long for a message, so it is attached.", [as_file(text)]
    await reply(interaction, content, private=private, files=files)


async def in_time(interaction: discord.Interaction, work: Awaitable[T], private: bool = False) -> T:
    """Await `work`, deferring the interaction if need be: Discord waits only three seconds."""
    task = asyncio.ensure_future(work)
    await asyncio.wait([task], timeout=_SECONDS_BEFORE_DEFERRING)
    if not task.done():
        await interaction.response.defer(ephemeral=private, thinking=True)
    return await task


def as_file(text: str) -> discord.File:
    return discord.File(io.BytesIO(text.encode()), "inkwright.txt")


def explanation(error: Exception) -> str:
    if isinstance(error, InkwrightError):
        return str(error)
    log.error("A command failed.", exc_info=error)
    return "Something went wrong inside Inkwright: its operator will find the cause in the log."


@asynccontextmanager
async def errors_told(interaction: discord.Interaction) -> AsyncIterator[None]:
    """Around every command and button, so that a host's error handlers are left alone."""
    try:
        yield
    except Exception as error:
        message = literal(explanation(error))[:MAX_CONTENT]
        with suppress(discord.HTTPException):  # If the interaction is gone, no one can be told.
            if interaction.response.is_done():
                await interaction.delete_original_response()
                await interaction.followup.send(message, ephemeral=True, allowed_mentions=NO_PINGS)
            else:
                await reply(interaction, message, private=True)
