"""Telling the privacy service which servers have the bot, and having it tidy up every hour."""

import asyncio
import logging

import discord
from discord.ext import tasks

from inkwright.bot.services.privacy import Privacy

_HOUR = 3600

log = logging.getLogger(__name__)


class Upkeep:
    def __init__(self, client: discord.Client, privacy: Privacy) -> None:
        self._client, self._privacy = client, privacy
        self._turn = asyncio.Lock()
        self._is_stopped = False

    async def ready(self) -> None:
        """Only now is the list of servers whole. One in an outage is on it, as unavailable."""
        async with self._turn:
            if self._is_stopped:
                return
            if not self._tidy.is_running():
                self._tidy.start()
            present = [guild.id for guild in self._client.guilds]
            await self._privacy.record_presence(present, self._is_on_my_shards)
        await self._tidy()

    async def stop(self) -> None:
        """A round that is under way finishes first."""
        async with self._turn:
            self._is_stopped = True
            self._tidy.cancel()

    @tasks.loop(seconds=_HOUR)
    async def _tidy(self) -> None:
        async with self._turn:
            try:
                if not self._is_stopped:
                    await self._privacy.tidy(self._is_on_my_shards)
            except Exception as error:  # Any that got out would end the loop for good.
                log.warning("Old data could not be deleted this hour. %r", error)

    @_tidy.before_loop
    async def _skip_first_round(self) -> None:
        await asyncio.sleep(_HOUR)  # `ready` does that one.

    def _is_on_my_shards(self, guild_id: int) -> bool:
        client = self._client
        shard = (guild_id >> 22) % (client.shard_count or 1)
        if isinstance(client, discord.AutoShardedClient):
            return shard in client.shards
        return shard == (client.shard_id or 0)
