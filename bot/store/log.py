"""The log of prompts and generations."""

import json
import sqlite3
from typing import Any, NamedTuple

from pydantic import BaseModel

from inkwright.bot.store.database import DAYS_AGO, Database
from inkwright.engines.protocol import Generation


class Entry(BaseModel, frozen=True):
    id: int = 0  # Until it has been stored.
    created_at: str = ""
    guild_id: int
    user_id: int | None
    author_id: int | None = None
    engine: str
    model: str | None
    prompt: str
    options: dict[str, Any]
    asked: list[str]
    seed: int
    milliseconds: float
    result: Generation | None = None
    refusal: str | None = None


class Scope(NamedTuple):
    """Whose entries. None is everyone's."""

    guild_id: int | None = None
    user_id: int | None = None


class Day(NamedTuple):
    day: str  # 2027-01-31, in UTC.
    engine: str
    written: int
    refused: int
    milliseconds: float


class Log:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, entry: Entry) -> Entry:
        (row,) = await self._database.query(
            "INSERT INTO generations (guild_id, user_id, author_id, engine, model, prompt, options,"
            " asked, seed, milliseconds, result, refusal)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
            " RETURNING id, created_at",
            entry.guild_id,
            entry.user_id,
            entry.author_id,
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

    async def recent(
        self,
        scope: Scope,
        limit: int,
        skip: int = 0,
        before: int | None = None,
        with_refusals: bool = False,
    ) -> list[Entry]:
        """Newest first. `before` is the id at which the previous page ended."""
        given = {f"{column} = ?": value for column, value in scope._asdict().items()}
        tests = {sql: v for sql, v in (given | {"id < ?": before}).items() if v is not None}
        condition = " AND ".join([*tests, "TRUE" if with_refusals else "result NOT NULL"])
        sql = f"SELECT * FROM generations WHERE {condition} ORDER BY id DESC LIMIT ? OFFSET ?"
        rows = await self._database.query(sql, *tests.values(), limit, skip)
        return [_entry(row) for row in rows]

    async def written_today(self, guild_id: int, user_id: int) -> int:
        sql = (
            "SELECT count(result) FROM generations INDEXED BY generations_by_age"
            " WHERE guild_id = ? AND created_at >= date() AND user_id = ?"
        )
        count: int = (await self._database.query(sql, guild_id, user_id))[0][0]
        return count

    async def days(self, guild_id: int, count: int) -> list[Day]:
        """Totals for the latest `count` days, today included."""
        sql = (
            "SELECT day, engine, written, refused, milliseconds FROM days"
            f" WHERE guild_id = ? AND day > date({DAYS_AGO})"
        )
        return [Day(*row) for row in await self._database.query(sql, guild_id, count)]


def _entry(row: sqlite3.Row) -> Entry:
    decoded = {name: json.loads(row[name] or "null") for name in ("options", "asked", "result")}
    return Entry.model_validate(dict(row) | decoded)
