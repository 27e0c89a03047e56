"""Training jobs. The table is also their queue, which every process on the folder shares."""

from typing import Any

from pydantic import BaseModel

from inkwright.bot.store.database import Database, Statement


class StoredJob(BaseModel, frozen=True):
    version: str
    created_at: str = ""
    guild_id: int
    user_id: int | None
    channel_id: int | None
    engine: str
    dry_run: bool
    fraction: float = 0
    cancelled: bool = False
    outcome: str | None = None


class StoredJobs:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, job: StoredJob) -> bool:
        """False if an admin of that server has a job open already."""
        added = await self._database.change(
            "INSERT INTO jobs (version, guild_id, user_id, channel_id, engine, dry_run)"
            " VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            job.version,
            job.guild_id,
            job.user_id,
            job.channel_id,
            job.engine,
            job.dry_run,
        )
        return bool(added)

    async def open(self) -> list[StoredJob]:
        """Oldest first."""
        return await self._select("outcome IS NULL ORDER BY id")

    async def latest(self, guild_id: int | None) -> list[StoredJob]:
        """Newest first. None gives every server's open jobs, and the last few of each."""
        recent = "SELECT id FROM jobs AS own WHERE own.guild_id = jobs.guild_id AND NOT dry_run"
        return await self._select(
            f"coalesce(guild_id = ?, 1) AND (outcome IS NULL OR id IN ({recent}"
            " ORDER BY id DESC LIMIT 3)) ORDER BY id DESC",
            guild_id,
        )

    async def unannounced(self) -> list[StoredJob]:
        return await self._select("outcome NOT NULL AND channel_id NOT NULL AND NOT announced")

    async def set_fraction(self, version: str, fraction: float) -> None:
        sql = "UPDATE jobs SET fraction = ? WHERE version = ?"
        await self._database.query(sql, fraction, version)

    async def cancel(self, version: str) -> None:
        await self._database.query("UPDATE jobs SET cancelled = 1 WHERE version = ?", version)

    async def end(self, version: str, outcome: str) -> None:
        await self._database.transact(ending(version, outcome))

    async def mark_announced(self, version: str) -> None:
        await self._database.query("UPDATE jobs SET announced = 1 WHERE version = ?", version)

    async def _select(self, condition: str, *values: Any) -> list[StoredJob]:
        rows = await self._database.query(f"SELECT * FROM jobs WHERE {condition}", *values)
        return [StoredJob(**row) for row in rows]


def ending(version: str, outcome: str) -> Statement:
    return "UPDATE jobs SET outcome = ? WHERE version = ? AND outcome IS NULL", [outcome, version]


def jobs_ahead(queue: list[StoredJob], job: StoredJob) -> int:
    line = [other.version for other in queue if other.dry_run == job.dry_run]
    return line.index(job.version) if job.version in line else 0
