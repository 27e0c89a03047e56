"""The log of prompts and generations."""

import json
import sqlite3
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from inkwright.bot.store.database import DAYS_AGO, Database
from inkwright.engines.protocol import Generation

# An open entry is a request in flight. A withdrawn one was replaced, deleted or never shown.
State = Literal["open", "refused", "private", "posted", "withdrawn"]

_AS_JSON = ("options", "asked", "result")


class Entry(BaseModel, frozen=True):
    id: int = 0  # Until it has been stored.
    created_at: str = ""
    guild_id: int
    user_id: int | None
    author_id: int | None = None  # Of the words that it is made from, if they were not typed anew.
    parent_id: int | None = None
    state: State = "posted"
    engine: str
    model: str | None = None
    prompt: str = ""
    options: dict[str, Any] = {}
    asked: list[str] = []
    seed: int = 0
    milliseconds: float = 0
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
        columns = _columns(entry, exclude={"id", "created_at"})
        names, blanks = ", ".join(columns), ", ".join("?" * len(columns))
        sql = f"INSERT INTO generations ({names}) VALUES ({blanks})"
        return entry.model_copy(update={"id": await self._database.insert(sql, *columns.values())})

    async def close(self, entry: Entry) -> bool:
        """Fill in an open entry, unless it has been erased. Its links may have moved meanwhile."""
        columns = _columns(entry, exclude={"id", "created_at", "author_id", "parent_id"})
        sql = f"UPDATE generations SET {' = ?, '.join(columns)} = ? WHERE id = ?"
        return bool(await self._database.change(sql, *columns.values(), entry.id))

    async def discard(self, entry_id: int) -> None:
        """If it is still open."""
        sql = "DELETE FROM generations WHERE id = ? AND state = 'open'"
        await self._database.query(sql, entry_id)

    async def withdraw(self, entry_id: int) -> None:
        sql = "UPDATE generations SET state = 'withdrawn' WHERE id = ?"
        await self._database.query(sql, entry_id)

    async def move(self, entry_id: int, old: State, new: State) -> bool:
        """False if it was not in the `old` state."""
        sql = "UPDATE generations SET state = ? WHERE id = ? AND state = ?"
        return bool(await self._database.change(sql, new, entry_id, old))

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
        condition = " AND ".join(
            [*tests, "state != 'open'" if with_refusals else "result NOT NULL"]
        )
        sql = f"SELECT * FROM generations WHERE {condition} ORDER BY id DESC LIMIT ? OFFSET ?"
        rows = await self._database.query(sql, *tests.values(), limit, skip)
        return [_entry(row) for row in rows]

    async def written_today(self, guild_id: int, user_id: int, uncounted: Sequence[str]) -> int:
        sql = (
            "SELECT count(result) FROM generations INDEXED BY generations_by_age"
            " WHERE guild_id = ? AND created_at >= date() AND user_id = ?"
            " AND engine NOT IN (SELECT value FROM json_each(?))"
        )
        ((count,),) = await self._database.query(sql, guild_id, user_id, json.dumps(uncounted))
        return int(count)

    async def days(self, guild_id: int, count: int) -> list[Day]:
        """Totals for the latest `count` days, today included."""
        sql = (
            "SELECT day, engine, written, refused, milliseconds FROM days"
            f" WHERE guild_id = ? AND day > date({DAYS_AGO})"
        )
        return [Day(*row) for row in await self._database.query(sql, guild_id, count)]


def _columns(entry: Entry, exclude: set[str]) -> dict[str, Any]:
    return entry.model_dump(exclude={*exclude, *_AS_JSON}) | {
        "options": json.dumps(entry.options, ensure_ascii=False),
        "asked": json.dumps(entry.asked),
        "result": entry.result and entry.result.model_dump_json(exclude_defaults=True),
    }


def _entry(row: sqlite3.Row) -> Entry:
    decoded = {name: json.loads(row[name] or "null") for name in _AS_JSON}
    return Entry.model_validate(dict(row) | decoded)
