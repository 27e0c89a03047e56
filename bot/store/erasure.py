"""Deleting what is no longer to be kept: by user, by age, and by server."""

from typing import Any, NamedTuple

from inkwright.bot.store.database import DAYS_AGO, Database

_BATCH = 2_000  # Rows to a transaction, so that replies are not kept waiting.
_QUICK_TO_REBUILD = 32 << 20
_OWE_REBUILD = "UPDATE rebuilding SET is_owed = 1"
_BY_SERVER = ("settings", "setting_changes", "activations", "models", "jobs", "servers")


class RowCounts(NamedTuple):
    """What the log has of one user's."""

    requests: int
    derived: int  # Other people's requests that were made from this user's words.


class Erasure:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def row_counts(self, user_id: int) -> RowCounts:
        (row,) = await self._database.query(
            "SELECT count(*) FILTER (WHERE user_id = ?1),"
            " count(*) FILTER (WHERE user_id IS NOT ?1)"
            " FROM generations WHERE user_id = ?1 OR author_id = ?1",
            user_id,
        )
        return RowCounts(*row)

    async def user(self, user_id: int) -> int:
        """Returns how many rows were deleted or made anonymous."""
        rows = await self._generations("user_id = ?1 OR author_id = ?1", user_id)
        for sql in (
            "UPDATE setting_changes SET user_id = NULL WHERE user_id = ?",
            "DELETE FROM jobs WHERE user_id = ? AND outcome NOT NULL",
            # Not NULL, which would free the server's one place in the queue.
            "UPDATE jobs SET user_id = 0, channel_id = NULL WHERE user_id = ?",
        ):
            rows += await self._database.change(sql, user_id)
        if rows:
            await self._database.query(_OWE_REBUILD)
        return rows

    async def older_than(self, guild_id: int, days: float) -> int:
        old = f"guild_id = ? AND created_at < {DAYS_AGO}"
        rows = await self._generations(old, guild_id, days)
        for sql in (
            f"DELETE FROM setting_changes WHERE {old}",
            f"DELETE FROM jobs WHERE {old} AND outcome NOT NULL",
        ):
            rows += await self._database.change(sql, guild_id, days)
        return rows

    async def abandoned(self) -> None:
        """Requests that were in flight when a process was killed."""
        await self._generations(f"state = 'open' AND created_at < {DAYS_AGO}", 1)

    async def server(self, guild_id: int) -> None:
        await self._generations("guild_id = ?", guild_id)
        await self._database.transact(
            *((f"DELETE FROM {table} WHERE guild_id = ?", [guild_id]) for table in _BY_SERVER),
            (_OWE_REBUILD, []),
        )

    async def scrub(self) -> None:
        """Get deleted rows out of the files.

        They have been overwritten in place, but the write-ahead log still has the old pages, and
        only a rebuild clears the copies that moving rows between pages can leave behind. A rebuild
        holds replies up, so a large database gets one a day at most.
        """
        is_due = (
            "SELECT 1 FROM rebuilding, pragma_page_count, pragma_page_size"
            f" WHERE is_owed AND (page_count * page_size < ? OR done_at < {DAYS_AGO})"
        )
        try:
            if await self._database.query(is_due, _QUICK_TO_REBUILD, 1):
                await self._database.query("VACUUM")
                done = f"UPDATE rebuilding SET is_owed = 0, done_at = {DAYS_AGO}"
                await self._database.query(done, 0)
        finally:
            await self._database.empty_write_ahead_log()

    async def _generations(self, condition: str, *values: Any) -> int:
        some = f"SELECT id FROM generations WHERE {condition} LIMIT {_BATCH}"
        sql, total = f"DELETE FROM generations WHERE id IN ({some})", 0
        while rows := await self._database.change(sql, *values):
            total += rows
        return total
