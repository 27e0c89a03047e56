"""Telling the privacy service which servers have the bot, and having it tidy up every hour."""

import asyncio
import logging

import discord

from inkwright.bot.services.privacy import Privacy
from inkwright.models.errors import InkwrightError

_SECONDS_BETWEEN_ROUNDS = 3600

log = logging.getLogger(__name__)


class Upkeep:
    def __init__(self, client: discord.Client, privacy: Privacy) -> None:
        self._client, self._privacy = client, privacy
        self._timer: asyncio.TimerHandle | None = None
        self._round: asyncio.Task[None] | None = None
        self._turn = asyncio.Lock()
        self._is_stopped = False

    async def ready(self) -> None:
        """Only now is the list of servers whole. One in an outage is on it, as unavailable."""
        async with self._turn:
            present = [guild.id for guild in self._client.guilds]
            await self._privacy.roll_call(present, self._is_on_my_shards)
        await self._tidy()

    async def stop(self) -> None:
        async with self._turn:
            self._is_stopped = True
            if self._timer:
                self._timer.cancel()

    async def _tidy(self) -> None:
        async with self._turn:
            if self._is_stopped:
                return
            if self._timer:
                self._timer.cancel()
            self._timer = asyncio.get_running_loop().call_later(_SECONDS_BETWEEN_ROUNDS, self._wake)
            try:
                await self._privacy.tidy()
            except InkwrightError as error:
                log.warning("Old data could not be deleted this hour. %s", error)

    def _wake(self) -> None:
        self._round = asyncio.create_task(self._tidy())

    def _is_on_my_shards(self, guild_id: int) -> bool:
        client = self._client
        shard = (guild_id >> 22) % (client.shard_count or 1)
        if isinstance(client, discord.AutoShardedClient):
            return shard in client.shards
        return shard == (client.shard_id or 0)
