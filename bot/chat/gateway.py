"""Bots that wait when Discord's gateway is down, or when another login would cost the token."""

import asyncio
import logging

from discord.backoff import ExponentialBackoff
from discord.ext import commands

_SPARE_LOGINS = 100  # For shards that lose their session later in the day.

log = logging.getLogger(__name__)


class PatientBot(commands.Bot):
    async def connect(self, *, reconnect: bool = True) -> None:
        backoff = ExponentialBackoff()
        while True:
            try:
                return await super().connect(reconnect=reconnect)
            except AttributeError:
                # If its first connection fails, discord.py tries to resume it, and trips.
                if self.ws is not None:
                    raise
            await asyncio.sleep(backoff.delay())


class PatientShardedBot(commands.AutoShardedBot):
    async def connect(self, *, reconnect: bool = True) -> None:
        """Every shard is a login, and Discord resets a token that uses up its logins for a day."""
        recommended, _, limit = await self.http.get_bot_gateway()
        shards, left = self.shard_count or recommended, limit.get("remaining")
        if left is not None and left < shards + _SPARE_LOGINS:
            seconds = limit["reset_after"] / 1000
            log.warning(
                "Discord allows only %d more logins today, so the bot waits %.0f minutes for more.",
                left,
                seconds / 60,
            )
            await asyncio.sleep(seconds)
        await super().connect(reconnect=reconnect)


def without_retry_traceback(record: logging.LogRecord) -> bool:
    """A log filter. An outage is Discord's or the network's, and a traceback suggests a bug."""
    is_retry = str(record.msg).startswith(("Attempting a reconnect", "Failed to connect for shard"))
    if is_retry and record.exc_info:
        cause = type(record.exc_info[1]).__name__
        record.msg = f"Cannot reach Discord's gateway ({cause}). {record.msg}"
        record.exc_info = None
    return True
