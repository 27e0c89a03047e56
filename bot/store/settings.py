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
    previous: Any  # What the change before it set, if that is still in the log.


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
            "SELECT created_at, user_id, key, value IS NULL, coalesce(value, 'null'),"
            " coalesce(lag(value) OVER (PARTITION BY key ORDER BY id), 'null')"
            " FROM setting_changes WHERE guild_id = ? ORDER BY id DESC LIMIT ?"
        )
        rows = await self._database.query(sql, guild_id, limit)
        return [
            Change(when, user_id, key, bool(is_reset), json.loads(value), json.loads(previous))
            for when, user_id, key, is_reset, value, previous in rows
        ]


def _change(guild_id: int, user_id: int | None, key: str, value: str | None) -> Statement:
    sql = "INSERT INTO setting_changes (guild_id, user_id, key, value) VALUES (?, ?, ?, ?)"
    return sql, [guild_id, user_id, key, value]
