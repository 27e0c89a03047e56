"""Which servers have the bot, and since when the others have not."""

import json
from collections.abc import Collection
from typing import Any

from inkwright.bot.store.database import DAYS_AGO, Database


class Servers:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def logged(self) -> list[int]:
        tables = ("days", "setting_changes", "jobs")
        sql = " UNION ".join(f"SELECT guild_id FROM {table}" for table in tables)
        return await self._ids(sql)

    async def present(self) -> list[int]:
        return await self._ids("SELECT guild_id FROM servers WHERE left_at IS NULL")

    async def gone_for(self, days: float) -> list[int]:
        return await self._ids(f"SELECT guild_id FROM servers WHERE left_at < {DAYS_AGO}", days)

    async def mark_present(self, guild_ids: Collection[int]) -> None:
        sql = "INSERT OR REPLACE INTO servers (guild_id) SELECT value FROM json_each(?)"
        await self._database.query(sql, json.dumps(list(guild_ids)))

    async def mark_left(self, guild_id: int) -> None:
        sql = f"INSERT OR REPLACE INTO servers (guild_id, left_at) VALUES (?, {DAYS_AGO})"
        await self._database.query(sql, guild_id, 0)

    async def _ids(self, sql: str, *values: Any) -> list[int]:
        return [guild_id for (guild_id,) in await self._database.query(sql, *values)]
