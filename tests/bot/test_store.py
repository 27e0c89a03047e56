import asyncio
import sqlite3
from contextlib import closing

import pytest

from inkwright.bot.store import database as database_module
from inkwright.bot.store.database import Database
from inkwright.bot.store.schema import MIGRATIONS
from inkwright.bot.store.settings import StoredSettings
from inkwright.models.errors import InkwrightError


@pytest.fixture
async def path(tmp_path):
    """A database of today's schema, with one setting in it."""
    database = await Database.open(tmp_path / "a.db")
    await StoredSettings(database).put(1, 2, "poem.form", "五律")
    await database.close()
    return tmp_path / "a.db"


def pragma(path, statement):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(f"PRAGMA {statement}").fetchone()


async def test_a_later_migration_keeps_what_was_stored(path, monkeypatch):
    later = [*MIGRATIONS, "ALTER TABLE settings ADD COLUMN note TEXT"]
    monkeypatch.setattr(database_module, "MIGRATIONS", later)
    database = await Database.open(path)
    assert (await StoredSettings(database).by_server())[1] == {"poem.form": "五律"}
    await database.close()
    assert (pragma(path, "user_version"), pragma(path, "journal_mode")) == ((len(later),), ("wal",))


async def test_a_migration_that_fails_changes_nothing(path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(database_module, "MIGRATIONS", [*MIGRATIONS, "DROP TABLE settings; OOPS"])
        with pytest.raises(InkwrightError):
            await Database.open(path)
    database = await Database.open(path)
    assert (await StoredSettings(database).by_server())[1] == {"poem.form": "五律"}
    await database.close()


async def test_a_database_from_a_newer_version_is_refused_untouched(path):
    pragma(path, "user_version = 99")
    before = path.read_bytes()
    with pytest.raises(InkwrightError, match="newer Inkwright"):
        await Database.open(path)
    assert path.read_bytes() == before


async def test_a_file_that_is_not_a_database_is_named(tmp_path):
    (tmp_path / "b.db").write_text("not a database, " * 20)
    with pytest.raises(InkwrightError, match=r"b\.db"):
        await Database.open(tmp_path / "b.db")


async def test_several_connections_can_start_on_one_new_file_and_lose_no_row(tmp_path):
    databases = await asyncio.gather(*(Database.open(tmp_path / "c.db") for _ in range(4)))
    stores = [StoredSettings(database) for database in databases]
    await asyncio.gather(*(stores[n % 4].put(1, 2, f"key{n}", n) for n in range(200)))
    assert len((await stores[0].by_server())[1]) == 200
    await asyncio.gather(*(database.close() for database in databases))
