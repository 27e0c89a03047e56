"""The log of prompts and generations."""

import json
import sqlite3
from typing import Any

from pydantic import BaseModel

from inkwright.bot.store.database import Database
from inkwright.engines.protocol import Generation


class Entry(BaseModel, frozen=True):
    id: int = 0  # Until it has been stored.
    created_at: str = ""
    guild_id: int
    user_id: int | None
    engine: str
    model: str | None
    prompt: str
    options: dict[str, Any]
    asked: list[str]
    seed: int
    milliseconds: float
    result: Generation | None = None
    refusal: str | None = None


class Log:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, entry: Entry) -> Entry:
        (row,) = await self._database.query(
            "INSERT INTO generations (guild_id, user_id, engine, model, prompt, options, asked,"
            " seed, milliseconds, result, refusal) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
            " RETURNING id, created_at",
            entry.guild_id,
            entry.user_id,
            entry.engine,
            entry.model,
            entry.prompt,
            json.dumps(entry.options, ensure_ascii=False),
            json.dumps(entry.asked),
            entry.seed,
            entry.milliseconds,
            entry.result and entry.result.model_dump_json(exclude_defaults=True),
            entry.refusal,
        )
        return entry.model_copy(update=dict(row))

    async def get(self, guild_id: int, entry_id: int) -> Entry | None:
        rows = await self._database.query(
            "SELECT * FROM generations WHERE id = ? AND guild_id = ?", entry_id, guild_id
        )
        return _entry(rows[0]) if rows else None

    async def recent(self, guild_id: int | None, limit: int) -> list[Entry]:
        """Generations, newest first, of one server or of all."""
        scope, values = ("TRUE", []) if guild_id is None else ("guild_id = ?", [guild_id])
        rows = await self._database.query(
            f"SELECT * FROM generations WHERE {scope} AND result NOT NULL ORDER BY id DESC LIMIT ?",
            *values,
            limit,
        )
        return [_entry(row) for row in rows]


def _entry(row: sqlite3.Row) -> Entry:
    decoded = {name: json.loads(row[name] or "null") for name in ("options", "asked", "result")}
    return Entry.model_validate(dict(row) | decoded)
