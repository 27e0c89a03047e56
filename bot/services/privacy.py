"""Keeping data no longer than was promised."""

import asyncio
import shutil
from collections.abc import Callable, Collection

from inkwright.bot.config import Config
from inkwright.bot.services.settings import LOG_DAYS, Settings
from inkwright.bot.services.versions import ModelVersions
from inkwright.bot.store.database import Database
from inkwright.bot.store.erasure import Erasure, Holdings


class Privacy:
    def __init__(
        self, config: Config, database: Database, settings: Settings, models: ModelVersions
    ) -> None:
        self._config = config
        self._settings, self._models = settings, models
        self._erase = Erasure(database)

    async def holdings(self, user_id: int) -> Holdings:
        return await self._erase.holdings(user_id)

    async def forget(self, user_id: int) -> int:
        """In every server and in DMs. Returns the number of records."""
        records = await self._erase.user(user_id)
        await self._erase.scrub()
        return records

    async def joined(self, guild_id: int) -> None:
        await self._erase.mark_present([guild_id])

    async def left(self, guild_id: int) -> None:
        await self._erase.mark_left(guild_id)

    async def roll_call(self, present: Collection[int], is_mine: Callable[[int], bool]) -> None:
        """Notice removals that happened while the bot was off.

        `present` includes servers in an outage. `is_mine` is false for another process's shard.
        """
        await self._erase.mark_present(present)
        for guild_id in filter(is_mine, set(await self._erase.present_servers()) - set(present)):
            await self.left(guild_id)

    async def tidy(self, is_mine: Callable[[int], bool]) -> None:
        """Delete the old part of the log, and the servers whose grace period has ended.

        Only a server's own process knows its settings as they are now.
        """
        await self._erase.abandoned()
        for guild_id in filter(is_mine, await self._erase.logged_servers()):
            await self._erase_old(guild_id)
        gone = await self._erase.servers_gone_for(self._config.privacy.grace_days)
        for guild_id in filter(is_mine, gone):
            await self._erase_server(guild_id)
        await self._erase.scrub()

    async def expire(self, guild_id: int) -> None:
        if await self._erase_old(guild_id):
            await self._erase.scrub()

    async def _erase_old(self, guild_id: int) -> int:
        return await self._erase.older_than(guild_id, (await self._settings.of(guild_id))[LOG_DAYS])

    async def _erase_server(self, guild_id: int) -> None:
        """Folders go first, so that none is left without the row that says whose it is."""
        models = await self._models.versions(guild_id)
        checkpoints = self._config.data_dir / "checkpoints" / str(guild_id)
        for folder in (checkpoints, *(self._models.folder / model.version for model in models)):
            await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)
        await self._erase.server(guild_id)
        self._settings.drop(guild_id)
