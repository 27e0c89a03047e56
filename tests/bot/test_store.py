import asyncio
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import aiosqlite
import pytest
from chatting import stored_bytes

from inkwright.bot.services.stories import text_of
from inkwright.bot.store import database as database_module
from inkwright.bot.store.database import Database
from inkwright.bot.store.erasure import Erasure
from inkwright.bot.store.log import Entry, Log, Scope
from inkwright.bot.store.schema import MIGRATIONS
from inkwright.bot.store.settings import StoredSettings
from inkwright.bot.store.turns import Turns
from inkwright.engines.protocol import Generation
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


def log_in_format_2(connection, user_id, author_id, prompt, text, guild_id=1):
    """Returns the story so far, of which the next turn's prompt was a copy."""
    story = prompt + (text or "")
    result = {"text": text, "lead": prompt, "follow_ups": {"Go on": {"text": story[-4000:]}}}
    connection.execute(
        "INSERT INTO generations (guild_id, user_id, author_id, engine, prompt, options, asked,"
        " seed, milliseconds, result) VALUES (?, ?, ?, 'continue', ?, '{}', '[]', 0, 1, ?)",
        (guild_id, user_id, author_id, prompt, text and json.dumps(result)),
    )
    return story


async def test_stories_of_format_2_become_chains_and_their_copies_go(tmp_path):
    path = shutil.copy(Path(__file__).parents[1] / "fixtures/format-2/inkwright.db", tmp_path)
    with closing(sqlite3.connect(path)) as old, old:
        ((result,),) = old.execute("SELECT result FROM generations WHERE id = 2")
        robot = json.loads(result)["follow_ups"]["Go on"]["text"]
        log_in_format_2(old, 20, 10, robot, " It beeped.")  # 3: Go on.
        story = log_in_format_2(old, 20, 30, "A zebra hid.", "\nNight fell.")  # 4: Continue this.
        story = log_in_format_2(old, 20, 20, story, " Rain came.")  # 5: The same, on that reply.
        log_in_format_2(old, 40, 20, story, None)  # 6: Go on, refused.
        long = " The wind blew hard." * 250
        story = log_in_format_2(old, 40, 20, story, long)  # 7: Go on.
        log_in_format_2(old, 50, 20, story[-4000:], " It stopped.")  # 8: Go on, from the end alone.
        log_in_format_2(old, 50, 40, f"{story[13:335]}…", " So.")  # 9: On the part that was shown.
        log_in_format_2(old, 20, 10, robot, " Elsewhere.", guild_id=2)  # 10
        log_in_format_2(old, 60, None, robot, " Pasted.")  # 11

    database = await Database.open(Path(path))
    log, turns = Log(database), Turns(database)
    entries = (await log.recent(Scope(), 99, with_refusals=True))[::-1]
    assert [e.parent_id for e in entries] == [None, None, 2, None, 4, 5, 5, 7, 7, None, None]
    assert text_of(await turns.up_to(3)) == f"{robot} It beeped."
    assert text_of(await turns.up_to(await turns.last(4))) == f"{story} It stopped."
    assert [e.id for e in entries if "zebra" in e.model_dump_json()] == [4]

    await Erasure(database).user(30)
    await Erasure(database).scrub()
    assert [entry.id for entry in await log.recent(Scope(), 99)] == [11, 10, 3, 2, 1]
    assert sum(day.written + day.refused for day in await log.days(1, 10**5)) == 4
    await database.close()
    assert b"zebra" not in stored_bytes(tmp_path)


async def test_a_chain_closes_up_over_any_run_of_erased_turns(path):
    database = await Database.open(path)
    last = None
    for number, user_id in enumerate([1, 2, 2, 2, 1, 2, 2, 1]):
        result = Generation(text=str(number))
        entry = Entry(guild_id=1, user_id=user_id, parent_id=last, engine="e", result=result)
        last = (await Log(database).add(entry)).id
    await Erasure(database).user(2)
    assert text_of(await Turns(database).up_to(last)) == "047"
    await database.close()


async def test_no_statement_is_left_running_for_the_collector_to_finish(tmp_path, monkeypatch):
    """One that was would make the rebuild after a /forget fail."""
    cursors = []

    def outliving(cursor, *arguments, begin=aiosqlite.Cursor.__init__):
        cursors.append(cursor)
        begin(cursor, *arguments)

    monkeypatch.setattr(aiosqlite.Cursor, "__init__", outliving)
    database = await Database.open(tmp_path / "inkwright.db")
    try:
        await database.empty_write_ahead_log()
        await database.transact(("SELECT 1 UNION SELECT 2", ()))
        assert await database.query("VACUUM") == []
    finally:
        await database.close()
