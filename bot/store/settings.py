"""The settings that each server has changed, and who changed them."""

import json
from collections import defaultdict
from typing import Any, NamedTuple

from inkwright.bot.store.database import Database, Statement


class Change(NamedTuple):
    created_at: str
    user_id: int | None
    key: str
    is_reset: bool
    value: Any


class StoredSettings:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def by_server(self) -> defaultdict[int, dict[str, Any]]:
        settings: defaultdict[int, dict[str, Any]] = defaultdict(dict)
        sql = "SELECT guild_id, key, value FROM settings"
        for guild_id, key, value in await self._database.query(sql):
            settings[guild_id][key] = json.loads(value)
        return settings

    async def put(self, guild_id: int, user_id: int | None, key: str, value: Any) -> None:
        sql = "INSERT OR REPLACE INTO settings (guild_id, key, value) VALUES (?, ?, ?)"
        encoded = json.dumps(value, ensure_ascii=False)
        change = _change(guild_id, user_id, key, encoded)
        await self._database.transact((sql, [guild_id, key, encoded]), change)

    async def remove(self, guild_id: int, user_id: int | None, key: str) -> None:
        sql = "DELETE FROM settings WHERE guild_id = ? AND key = ?"
        await self._database.transact((sql, [guild_id, key]), _change(guild_id, user_id, key, None))

    async def changes(self, guild_id: int, limit: int) -> list[Change]:
        """Newest first."""
        sql = (
            "SELECT created_at, user_id, key, value FROM setting_changes WHERE guild_id = ?"
            " ORDER BY id DESC LIMIT ?"
        )
        return [
            Change(created_at, user_id, key, value is None, json.loads(value or "null"))
            for created_at, user_id, key, value in await self._database.query(sql, guild_id, limit)
        ]


def _change(guild_id: int, user_id: int | None, key: str, value: str | None) -> Statement:
    sql = "INSERT INTO setting_changes (guild_id, user_id, key, value) VALUES (?, ?, ?, ?)"
    return sql, [guild_id, user_id, key, value]
