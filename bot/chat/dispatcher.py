"""What surrounds every command, button and menu: its language, its errors, and closing time."""

import asyncio
import logging
import re
import traceback
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import cast

import aiohttp
import discord

from inkwright.bot.app import App
from inkwright.bot.chat.access import missing_permissions
from inkwright.bot.chat.markup import pages, runs
from inkwright.bot.chat.replies import NO_PINGS, guild_of, reply
from inkwright.bot.chat.translator import language_of
from inkwright.bot.services.known_settings import LANGUAGE
from inkwright.engines.protocol import GentleRefusal
from inkwright.language import Language, say, speaking
from inkwright.models.errors import InkwrightError

DISCORD_TROUBLE = (discord.HTTPException, aiohttp.ClientError, ConnectionError, TimeoutError)

_SECONDS_TO_REFUSE = 5

log = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, app: App) -> None:
        self.app = app
        self._in_flight: set[asyncio.Future[None]] = set()
        self._is_closing = False
        self._arriving = asyncio.Lock()

    async def dispatch(
        self, interaction: discord.Interaction, work: Callable[[], Awaitable[None]]
    ) -> None:
        """No error gets past this, so a host's error handlers are left alone."""
        finished = asyncio.get_running_loop().create_future()
        self._in_flight.add(finished)
        try:
            # A burst comes in one at a time, so the loop's turns stay short.
            async with self._arriving:
                await asyncio.sleep(0)
            with speaking(self.language(guild_of(interaction), interaction.locale)):
                try:
                    if self._is_closing:
                        raise InkwrightError("Inkwright is restarting: try again in a moment.")
                    await work()
                except Exception as error:
                    await self._report(interaction, error)
        finally:
            self._in_flight.discard(finished)
            finished.set_result(None)

    async def close(self) -> None:
        """Let the replies in flight finish, and turn new requests away."""
        self._is_closing = True
        await self._let_finish(self.app.config.serving.timeout_seconds)
        self.app.router.reject_waiting()
        await self._let_finish(_SECONDS_TO_REFUSE)

    def language(self, guild_id: int, locale: discord.Locale | None) -> Language:
        chosen = self.app.settings.of(guild_id)[LANGUAGE]
        return language_of(locale) if chosen == "auto" else cast(Language, chosen)

    def renamed(self, text: str) -> str:
        """With each /command called what the config file calls it."""
        names = self.app.config.commands
        return re.sub("(?<=/)[a-z]+", lambda name: names.get(name[0]) or name[0], text)

    async def _let_finish(self, seconds: float) -> None:
        if self._in_flight:
            await asyncio.wait(self._in_flight, timeout=seconds)

    async def _report(self, interaction: discord.Interaction, error: Exception) -> None:
        if isinstance(error, discord.Forbidden):
            error = missing_permissions(interaction.app_permissions) or error
        if isinstance(error, GentleRefusal):
            message = str(error)  # It quotes no one, and its links are there to be followed.
        else:
            message = "".join(pages(runs(self.renamed(explanation(error))))[:1])
        # After another kind of response, the original is the message that the button is on.
        if interaction.response.type is discord.InteractionResponseType.deferred_channel_message:
            with suppress(*DISCORD_TROUBLE):
                await interaction.delete_original_response()
        with suppress(*DISCORD_TROUBLE):  # If the interaction is gone, no one can be told.
            if interaction.response.is_done():
                await interaction.followup.send(message, ephemeral=True, allowed_mentions=NO_PINGS)
            else:
                await reply(interaction, message, private=True)


def explanation(error: Exception) -> str:
    if isinstance(error, InkwrightError):
        return str(error)
    kind = type(error).__name__
    if isinstance(error, DISCORD_TROUBLE):
        log.warning("Discord did not take a reply: %s %s", kind, getattr(error, "code", ""))
        return say("Discord did not take the reply. If there was a result, /history has it.")
    # An error's own message may quote the prompt, so the log gets only where it was raised.
    log.error("A command failed:\n%s%s", "".join(traceback.format_tb(error.__traceback__)), kind)
    return say(
        "Something went wrong inside Inkwright: its operator will find the cause in the log."
    )
