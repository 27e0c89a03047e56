"""Inkwright as a bot of its own, for `inkwright run`."""

import asyncio
import hashlib
import json
import logging
import signal
from contextlib import suppress
from pathlib import Path
from typing import Any

import aiohttp
import discord
from discord.ext import commands

from inkwright.bot.chat.access import INVITE_PERMISSIONS
from inkwright.bot.chat.cog import COG_NAME, Bot, Inkwright
from inkwright.bot.chat.gateway import PatientBot, PatientShardedBot, without_retry_traceback
from inkwright.bot.chat.replies import NO_PINGS
from inkwright.bot.chat.translator import Translator
from inkwright.bot.config import Config
from inkwright.models.errors import InkwrightError

_AUTHENTICATION_FAILED, _SHARDING_REQUIRED = 4004, 4011
_UNREACHABLE = (
    aiohttp.ClientError,
    discord.DiscordServerError,
    discord.GatewayNotFound,
    TimeoutError,
)
_WRONG_TOKEN = (
    "Discord refused the token: reset it on the Bot page of the developer portal,"
    " and put the new one in DISCORD_TOKEN."
)

log = logging.getLogger(__name__)


def make_bot(config: Config) -> Bot:
    shards = config.discord.shards
    options: dict[str, Any] = {
        "help_command": None,
        "intents": discord.Intents(guilds=True),
        "allowed_mentions": NO_PINGS,
        "max_messages": None,
    }
    bot: Bot = (
        PatientBot(commands.when_mentioned, **options)
        if shards == 1
        else PatientShardedBot(
            commands.when_mentioned, shard_count=None if shards == "auto" else shards, **options
        )
    )

    @bot.event
    async def setup_hook() -> None:
        await bot.add_cog(Inkwright(bot, config))
        await bot.tree.set_translator(Translator())
        await _sync_if_changed(bot, config.data_dir / "synced-commands")
        invite = discord.utils.oauth_url(bot.application_id or 0, permissions=INVITE_PERMISSIONS)
        log.info("Invite the bot with %s", invite)

    return bot


async def _sync_if_changed(bot: Bot, record: Path) -> None:
    """Discord allows only so many command creations in a day."""
    tree = bot.tree
    payload = [
        await each.get_translated_payload(tree, Translator()) for each in tree.get_commands()
    ]
    digest = hashlib.sha256(json.dumps([bot.application_id, payload]).encode()).hexdigest()
    if await asyncio.to_thread(lambda: not record.exists() or record.read_text() != digest):
        await tree.sync()
        await asyncio.to_thread(record.write_text, digest)


def serve(config: Config, token: str) -> None:
    if not (token.isascii() and token.isprintable()):
        raise InkwrightError(_WRONG_TOKEN)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # Voice is never used.
    discord.utils.setup_logging(level=logging.WARNING)
    for name in ("discord.client", "discord.shard"):
        logging.getLogger(name).addFilter(without_retry_traceback)
    logging.getLogger("inkwright").setLevel(logging.INFO)
    with suppress(asyncio.CancelledError):
        asyncio.run(_serve(config, token))


async def _serve(config: Config, token: str) -> None:
    stop = asyncio.Event()
    with suppress(NotImplementedError):  # Windows has no such handlers.
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with make_bot(config) as bot:
        running, stopped = asyncio.create_task(bot.start(token)), asyncio.create_task(stop.wait())
        await asyncio.wait([running, stopped], return_when=asyncio.FIRST_COMPLETED)
        await bot.remove_cog(COG_NAME)  # While still connected, so that replies can finish.
        running.cancel()
        try:
            await running
        except (discord.LoginFailure, discord.ConnectionClosed) as error:
            code = getattr(error, "code", _AUTHENTICATION_FAILED)
            if code == _AUTHENTICATION_FAILED:
                raise InkwrightError(_WRONG_TOKEN) from None
            hint = ': set shards = "auto" under [discord]' if code == _SHARDING_REQUIRED else ""
            raise InkwrightError(f"Discord closed the connection with code {code}{hint}.") from None
        except _UNREACHABLE as error:
            raise InkwrightError(
                "Cannot reach Discord: check the network, then try again."
            ) from error
