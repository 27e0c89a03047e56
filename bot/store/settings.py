"""The settings that each server has changed."""

import json
from typing import Any

from inkwright.bot.store.database import Database


class StoredSettings:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def of(self, guild_id: int) -> dict[str, Any]:
        sql = "SELECT key, value FROM settings WHERE guild_id = ?"
        return {key: json.loads(value) for key, value in await self._database.query(sql, guild_id)}

    async def put(self, guild_id: int, key: str, value: Any) -> None:
        sql = "INSERT OR REPLACE INTO settings (guild_id, key, value) VALUES (?, ?, ?)"
        await self._database.query(sql, guild_id, key, json.dumps(value, ensure_ascii=False))

    async def remove(self, guild_id: int, key: str) -> None:
        sql = "DELETE FROM settings WHERE guild_id = ? AND key = ?"
        await self._database.query(sql, guild_id, key)
