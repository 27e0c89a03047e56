"""The connection: opening, migrating, and taking turns on it."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import aiosqlite

from inkwright.bot.store.schema import MIGRATIONS
from inkwright.models.errors import InkwrightError

Statement = tuple[str, Sequence[Any]]

_PATIENCE_SECONDS = 300  # With another process, which may be rebuilding a large log.
_OLDEST_SQLITE = (3, 34)  # As in Debian 11 and RHEL 9. It has no RETURNING.
FILE_NAME = "inkwright.db"
DAYS_AGO = "strftime('%Y-%m-%dT%H:%M:%SZ', 'now', -? || ' days')"


class Database:
    def __init__(self, connection: aiosqlite.Connection, path: Path) -> None:
        self._connection, self._path = connection, path
        self._turn = asyncio.Lock()  # Or one task's statement could join another's transaction.

    @classmethod
    async def open(cls, path: Path) -> "Database":
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise InkwrightError(
                "Inkwright needs SQLite {needed} or later, and this Python has {found}.",
                needed=".".join(map(str, _OLDEST_SQLITE)),
                found=sqlite3.sqlite_version,
            )
        try:
            connection = await aiosqlite.connect(
                path, isolation_level=None, timeout=_PATIENCE_SECONDS
            )
        except sqlite3.Error as error:
            raise InkwrightError("Cannot use {name}: {cause}.", name=path, cause=error) from error
        connection.row_factory = sqlite3.Row
        database = cls(connection, path)
        try:
            await database._migrate()
            await database.query("PRAGMA synchronous = NORMAL")
            await database.query("PRAGMA secure_delete = ON")
        except BaseException:
            await connection.close()
            raise
        return database

    async def close(self) -> None:
        async with self._turn:
            await self._connection.close()

    async def query(self, sql: str, *values: Any) -> list[sqlite3.Row]:
        """One statement, which is its own transaction."""
        async with self._using() as connection:
            return list(await connection.execute_fetchall(sql, values))

    async def change(self, sql: str, *values: Any) -> int:
        """Returns how many rows it changed."""
        async with self._using() as connection, connection.execute(sql, values) as cursor:
            return cursor.rowcount

    async def insert(self, sql: str, *values: Any) -> int:
        """Returns the new row's id."""
        async with self._using() as connection, connection.execute(sql, values) as cursor:
            return cursor.lastrowid or 0

    async def transact(self, *statements: Statement) -> None:
        async with self._using() as connection:
            await connection.execute_fetchall("BEGIN IMMEDIATE")
            for sql, values in statements:
                await connection.execute_fetchall(sql, values)
            await connection.commit()

    async def copy_to(self, path: Path) -> None:
        """A consistent copy, made while others go on writing."""
        await self.query("VACUUM INTO ?", str(path))

    async def empty_write_ahead_log(self) -> None:
        """Unless another process is reading: that is no reason to keep every reply waiting."""
        async with self._using() as connection:
            await connection.execute_fetchall("PRAGMA busy_timeout = 1000")
            try:
                await connection.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                await connection.execute_fetchall(
                    f"PRAGMA busy_timeout = {1000 * _PATIENCE_SECONDS}"
                )

    async def problems(self) -> list[str]:
        return [text for (text,) in await self.query("PRAGMA quick_check") if text != "ok"]

    @asynccontextmanager
    async def _using(self) -> AsyncIterator[aiosqlite.Connection]:
        """A cursor must be closed or read out, or its statement runs on and blocks a VACUUM."""
        async with self._turn:
            try:
                yield self._connection
            except BaseException as error:
                await self._connection.rollback()
                if isinstance(error, sqlite3.DatabaseError):
                    raise InkwrightError(
                        "Cannot use {name}: {cause}.", name=self._path.name, cause=error
                    ) from error
                raise

    async def _version(self) -> int:
        version: int = (await self.query("PRAGMA user_version"))[0][0]
        if version > len(MIGRATIONS):
            raise InkwrightError(
                "{name} is from a newer Inkwright: upgrade this one.", name=self._path
            )
        return version

    async def _reword_trigger(self) -> None:
        """Format 2 had a clause that only SQLite 3.35 can read, and a folder may move to 3.34."""
        ((edition,),) = await self.query("PRAGMA schema_version")
        async with self._using() as connection:
            await connection.executescript(
                "PRAGMA writable_schema = ON; BEGIN IMMEDIATE;"
                " UPDATE sqlite_master SET sql = replace(sql, 'CONFLICT DO',"
                " 'CONFLICT (guild_id, day, engine) DO') WHERE name = 'count_in';"
                f" PRAGMA schema_version = {edition + 1}; COMMIT; PRAGMA writable_schema = OFF"
            )

    async def _migrate(self) -> None:
        is_current = await self._version() == len(MIGRATIONS)
        if is_current and (await self.query("PRAGMA journal_mode"))[0][0] == "wal":
            return
        from filelock import AsyncFileLock

        # Two processes may be starting on one folder.
        async with AsyncFileLock(lock := self._path.with_suffix(".lock")):
            version = await self._version()
            if version == 2 and sqlite3.sqlite_version_info < (3, 35):
                await self._reword_trigger()
            await self.query("PRAGMA journal_mode = WAL")
            for number, script in enumerate(MIGRATIONS[version:], version + 1):
                async with self._using() as connection:
                    await connection.executescript(
                        f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}; COMMIT"
                    )
        with suppress(OSError):  # Left by root, it would shut the bot out of the next migration.
            await asyncio.to_thread(lock.unlink)
