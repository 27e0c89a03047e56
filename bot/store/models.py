"""Trained models, and which of them each server uses."""

from collections.abc import Collection

from pydantic import BaseModel

from inkwright.bot.store.database import Database, Statement
from inkwright.bot.store.jobs import ending


class StoredModel(BaseModel, frozen=True):
    version: str
    created_at: str = ""
    guild_id: int
    engine: str
    documents: int
    measure: str
    score_before: float
    score_after: float
    bytes: int
    name: str | None = None  # An admin's own name for it.

    @property
    def label(self) -> str:
        return f"{self.name} ({self.version})" if self.name else self.version

    def answers_to(self, word: str) -> bool:
        return word.casefold() in (self.version, (self.name or self.version).casefold())


class StoredModels:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def of(self, guild_id: int) -> list[StoredModel]:
        """Oldest first."""
        sql = "SELECT * FROM models WHERE guild_id = ? ORDER BY rowid"
        return [StoredModel(**row) for row in await self._database.query(sql, guild_id)]

    async def all(self) -> list[StoredModel]:
        return [StoredModel(**row) for row in await self._database.query("SELECT * FROM models")]

    async def add(self, model: StoredModel, activate: bool, job_outcome: str) -> None:
        """The model, its activation and the end of its job are recorded together or not at all."""
        insertion: Statement = (
            "INSERT INTO models (version, guild_id, engine, documents, measure, score_before,"
            " score_after, bytes, name) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            list(model.model_dump(exclude={"created_at"}).values()),
        )
        activation = [_activation(model.guild_id, model.engine, model.version)] * activate
        await self._database.transact(insertion, *activation, ending(model.version, job_outcome))

    async def remove(self, version: str) -> None:
        await self._database.transact(
            ("DELETE FROM activations WHERE version = ?", [version]),
            ("DELETE FROM models WHERE version = ?", [version]),
        )

    async def activations(self, guild_id: int, engine: str) -> list[str | None]:
        """Newest first. None stands for a return to the default."""
        sql = "SELECT version FROM activations WHERE guild_id = ? AND engine = ? ORDER BY id DESC"
        return [version for (version,) in await self._database.query(sql, guild_id, engine)]

    async def usable_activations(
        self, guild_id: int, engine: str, untrained: Collection[str]
    ) -> list[str | None]:
        """Those of a trained model or of an `untrained` version, and the returns to the default."""
        rows = await self._database.query(
            "SELECT version, models.engine NOT NULL FROM activations LEFT JOIN models"
            " USING (version) WHERE activations.guild_id = ? AND activations.engine = ?"
            " ORDER BY id DESC",
            guild_id,
            engine,
        )
        return [name for name, is_trained in rows if is_trained or name in (None, *untrained)]

    async def activate(self, guild_id: int, engine: str, version: str | None) -> None:
        await self._database.transact(_activation(guild_id, engine, version))

    async def drop_activation(self, guild_id: int, engine: str, version: str | None) -> bool:
        """Remove the newest activation, provided that it is still of `version`."""
        sql = (
            "DELETE FROM activations WHERE version IS ? AND id ="
            " (SELECT max(id) FROM activations WHERE guild_id = ? AND engine = ?)"
        )
        return bool(await self._database.change(sql, version, guild_id, engine))


def _activation(guild_id: int, engine: str, version: str | None) -> Statement:
    sql = "INSERT INTO activations (guild_id, engine, version) VALUES (?, ?, ?)"
    return sql, [guild_id, engine, version]
