"""Inkwright as a bot of its own, for `inkwright run`."""

import asyncio
import hashlib
import json
import logging
import signal
from contextlib import suppress

import aiohttp
import discord
from discord.ext import commands

from inkwright.bot.chat.cog import Inkwright
from inkwright.bot.chat.replies import NO_PINGS
from inkwright.bot.config import Config
from inkwright.models.errors import InkwrightError

_WRONG_TOKEN = (
    "Discord refused the token: reset it on the Bot page of the developer portal,"
    " and put the new one in DISCORD_TOKEN."
)

log = logging.getLogger(__name__)


class InkwrightBot(commands.Bot):
    def __init__(self, config: Config) -> None:
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=NO_PINGS,
        )
        self._config = config

    async def setup_hook(self) -> None:
        await self.add_cog(Inkwright(self, self._config))
        await self._sync_if_changed()
        # Replies need no permission. This one is for a training that outlasts its interaction.
        permissions = discord.Permissions(view_channel=True, send_messages=True)
        invite = discord.utils.oauth_url(self.application_id or 0, permissions=permissions)
        log.info("Invite the bot with %s", invite)

    async def _sync_if_changed(self) -> None:
        """Discord allows only so many command creations in a day."""
        payload = [self.application_id, *(c.to_dict(self.tree) for c in self.tree.get_commands())]
        digest = hashlib.sha256(json.dumps(payload).encode()).hexdigest()
        record = self._config.data_dir / "synced-commands"
        if not record.exists() or record.read_text() != digest:
            await self.tree.sync()
            record.write_text(digest)


def serve(config: Config, token: str) -> None:
    if not (token.isascii() and token.isprintable()):
        raise InkwrightError(_WRONG_TOKEN)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # Voice is never used.
    discord.utils.setup_logging(level=logging.WARNING)
    logging.getLogger("inkwright").setLevel(logging.INFO)
    with suppress(asyncio.CancelledError):
        asyncio.run(_serve(config, token))


async def _serve(config: Config, token: str) -> None:
    task = asyncio.current_task()
    assert task
    with suppress(NotImplementedError):  # Windows has no such handlers.
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    async with InkwrightBot(config) as bot:
        try:
            await bot.start(token)
        except discord.LoginFailure:
            raise InkwrightError(_WRONG_TOKEN) from None
        except (aiohttp.ClientError, discord.DiscordServerError, TimeoutError) as error:
            raise InkwrightError(
                "Cannot reach Discord: check the network, then try again."
            ) from error
