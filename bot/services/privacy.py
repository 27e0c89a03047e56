"""Keeping data no longer than was promised."""

import asyncio
import shutil
from collections.abc import Callable, Collection

from inkwright.bot.config import Config
from inkwright.bot.services.known_settings import LOG_DAYS
from inkwright.bot.services.settings import Settings
from inkwright.bot.services.versions import ModelVersions
from inkwright.bot.store.database import Database
from inkwright.bot.store.erasure import Erasure, RowCounts
from inkwright.bot.store.servers import Servers


class Privacy:
    def __init__(
        self, config: Config, database: Database, settings: Settings, models: ModelVersions
    ) -> None:
        self._config = config
        self._settings, self._models = settings, models
        self._erase, self.servers = Erasure(database), Servers(database)

    async def row_counts(self, user_id: int) -> RowCounts:
        return await self._erase.row_counts(user_id)

    async def forget(self, user_id: int) -> int:
        """In every server and in DMs. Returns the number of records."""
        records = await self._erase.user(user_id)
        await self._erase.scrub()
        return records

    async def record_presence(
        self, present: Collection[int], is_mine: Callable[[int], bool]
    ) -> None:
        """Notice removals that happened while the bot was off.

        `present` includes servers in an outage. `is_mine` is false for another process's shard.
        """
        await self.servers.mark_present(present)
        for guild_id in filter(is_mine, set(await self.servers.present()) - set(present)):
            await self.servers.mark_left(guild_id)

    async def tidy(self, is_mine: Callable[[int], bool]) -> None:
        """Delete the old part of the log, and the servers whose grace period has ended.

        Only a server's own process knows its settings as they are now.
        """
        await self._erase.abandoned()
        for guild_id in filter(is_mine, await self.servers.logged()):
            await self._erase_old(guild_id)
        gone = await self.servers.gone_for(self._config.privacy.grace_days)
        for guild_id in filter(is_mine, gone):
            await self._erase_server(guild_id)
        await self._erase.scrub()

    async def expire(self, guild_id: int) -> None:
        if await self._erase_old(guild_id):
            await self._erase.scrub()

    async def _erase_old(self, guild_id: int) -> int:
        return await self._erase.older_than(guild_id, self._settings.of(guild_id)[LOG_DAYS])

    async def _erase_server(self, guild_id: int) -> None:
        """Folders go first, so that none is left without the row that says whose it is."""
        models = await self._models.versions(guild_id)
        checkpoints = self._config.checkpoints(guild_id)
        for folder in (checkpoints, *(self._models.folder / model.version for model in models)):
            await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)
        await self._erase.server(guild_id)
        self._settings.drop(guild_id)
