"""Backups, `doctor`, and opening what earlier formats stored."""

import csv
import io
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from inkwright.bot.store import database
from inkwright.bot.store.schema import MIGRATIONS

FIXTURES = sorted((Path(__file__).parents[1] / "fixtures").glob("format-*"))
WELL_FORMED_TOKEN = ".".join(["x" * 26, "y" * 6, "z" * 38])


@pytest.fixture
def stored(data_dir):
    shutil.copytree(FIXTURES[-1], data_dir)


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda folder: folder.name)
def test_a_data_folder_of_each_format_opens_whole(cli, sql, data_dir, fixture):
    shutil.copytree(fixture, data_dir)
    logged = cli("history", "--guild", 1, "--json").rows
    assert [row["prompt"] for row in logged] == ["The robot", "铁马"]
    active = {m["engine"]: m["version"] for m in cli("model", "list", "--guild", 1, "--json").rows}
    (poem,) = cli("poem", "铁马", "--guild", 1, "--json").rows
    (story,) = cli("continue", "The robot", "--guild", 1, "--json").rows
    assert {"poem": poem["model"], "continue": story["model"]} == active
    assert len(story["text"].split()) < 30  # The server's own setting.
    assert sql("SELECT sum(written) FROM days") == [(4,)]


def test_the_first_schema_is_migrated_with_its_totals(cli, sql, data_dir):
    data_dir.mkdir()
    with closing(sqlite3.connect(data_dir / "inkwright.db")) as old:
        old.executescript(f"{MIGRATIONS[0]}; PRAGMA user_version = 1")
    sql(
        "INSERT INTO generations (guild_id, engine, prompt, options, asked, seed, milliseconds,"
        """ result) VALUES (1, 'poem', '春', '{}', '[]', 0, 5, '{"text": "春风"}')"""
    )
    assert [row["text"] for row in cli("history", "--json").rows] == ["春风"]
    assert sql("SELECT guild_id, written, refused, milliseconds FROM days") == [(1, 1, 0, 5)]


def test_a_backup_made_amid_writing_restores(cli, stored, tmp_path, monkeypatch, sql):
    command = [sys.executable, "-m", "inkwright", "continue", "Alice", "--words", "3"]
    with subprocess.Popen([*command, "--count", "150", "--json"], stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        cli("continue", "Bob", "--words", 3, "--count", 30)
        assert cli("backup", tmp_path / "copy", "--json").rows[0]["models"] == 2
        other.stdout.read()
    assert sql("SELECT count(*) FROM generations") == [(2 + 150 + 30,)]
    assert "not empty" in cli("backup", tmp_path / "copy").err
    before = cli("poem", "铁马", "--guild", 1, "--seed", 1, "--json").rows

    shutil.rmtree(tmp_path / "data")
    monkeypatch.setenv("INKWRIGHT_DATA_DIR", str(tmp_path / "copy"))
    monkeypatch.setenv("DISCORD_TOKEN", WELL_FORMED_TOKEN)
    assert cli("doctor").status == 0
    assert len(cli("history", "--limit", 999, "--json").rows) >= 2 + 1 + 30
    assert cli("poem", "铁马", "--guild", 1, "--seed", 1, "--json").rows == before


def test_the_doctor_names_each_problem(cli, stored, data_dir, monkeypatch):
    damaged = next(data_dir.glob("models/poem-*"))
    (damaged / "weights.safetensors").write_bytes(b"")
    monkeypatch.setenv("DISCORD_TOKEN", f"Bot {WELL_FORMED_TOKEN}")
    result = cli("doctor", "--json")
    problems = [row["subject"] for row in result.rows if row["problem"]]
    assert problems == [f"model {damaged.name} of server 1", "token format"]
    assert result.status == 1 and WELL_FORMED_TOKEN not in result.out + result.err


def test_the_operator_can_export_the_log_and_forget_a_user(cli, stored):
    def prompts():
        return [row["prompt"] for row in csv.DictReader(io.StringIO(cli("history", "--csv").out))]

    assert prompts() == ["The robot", "铁马"]
    cli("forget", 10)
    assert prompts() == []


def test_an_older_sqlite_is_named_as_the_cause(cli, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    assert "needs SQLite 3.34 or later" in cli("history").err


@pytest.mark.skipif(os.name != "posix" or os.geteuid(), reason="Only root can give files away.")
def test_root_does_not_train_into_a_services_folder(cli, stored, data_dir, poem_file):
    os.chown(data_dir, 4321, 4321)
    assert "belongs to user 4321" in cli("train", "poem", poem_file).err
    assert cli("history").status == 0
    assert sorted(path.name for path in data_dir.iterdir()) == ["inkwright.db", "models"]
    assert f"chown -R 4321 {data_dir}" in cli("doctor").out


def test_a_model_can_be_chosen_by_its_name_in_its_own_server_alone(cli, stored, sql):
    cli("history")  # Which migrates it.
    sql("UPDATE models SET name = 'Frontier 边塞' WHERE engine = 'poem'")
    ((version,),) = sql("SELECT version FROM models WHERE engine = 'poem'")

    def model(*words, guild=1):
        return cli("model", *words, "--guild", guild)

    model("reset", "poem")
    assert "no model" in model("use", "frontier 边塞", guild=2).err
    assert model("use", "frontier 边塞").out == f"poem uses Frontier 边塞 ({version}).\n"
    assert "in use" in model("delete", "Frontier 边塞").err
    assert model("info", "Frontier 边塞", "--json").rows[0]["version"] == version
    model("reset", "poem")
    model("delete", "Frontier 边塞")
    assert version not in model("list").out and not list(Path("data/models").glob("poem-*"))


def test_a_clone_that_converts_line_endings_leaves_the_models_alone(tmp_path):
    def git(*arguments):
        subprocess.run(["git", "-c", "core.autocrlf=true", *arguments], check=True)

    shutil.copy(Path(__file__).parents[2] / ".gitattributes", tmp_path)
    lexicon = Path("lexicon.txt")
    lexicon.write_bytes(b"a\nb")
    git("init", "-q")
    git("add", ".")
    lexicon.unlink()
    git("checkout", "--", lexicon)
    assert lexicon.read_bytes() == b"a\nb"


def test_the_operator_sees_every_servers_jobs(cli, sql):
    cli("history")
    for guild in (5, 6):
        job = "(version, guild_id, engine, dry_run, outcome) VALUES (?1, ?1, 'poem', 0, 'Done.')"
        sql(f"INSERT INTO jobs {job}", guild)
    assert {"server 5", "server 6"} == set(re.findall(r"server \d", cli("model", "status").out))
    (own,) = cli("model", "status", "--guild", 6, "--json").rows
    assert [job["guild_id"] for job in own["jobs"]] == [6]


def test_format_2_is_reworded_for_sqlite_3_34(cli, data_dir, monkeypatch):
    shutil.copytree(FIXTURES[0], data_dir)
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(database, "MIGRATIONS", [*MIGRATIONS[:2], "SELECT 1"])
    cli("model", "status")
    schema = (data_dir / "inkwright.db").read_bytes()
    assert b"ON CONFLICT (guild_id, day, engine) DO UPDATE" in schema


def test_what_others_typed_cannot_steer_the_operators_terminal(cli, stored, sql):
    cli("history")
    steering = "a\x1b[2J\x9b\u202e\rb"
    sql("UPDATE generations SET result = json_set(result, '$.text', ?)", steering)
    job = "(version, guild_id, engine, dry_run, outcome) VALUES ('v', 1, 'poem', 0, ?)"
    sql(f"INSERT INTO jobs {job}", steering)
    for command in (["history"], ["model", "status"]):
        assert "a [2J   b" in cli(*command).out
    assert cli("history", "--json").rows[0]["text"] == steering


@pytest.mark.skipif(os.name != "posix" or os.geteuid(), reason="Only root can give files away.")
def test_roots_doctor_makes_no_database_in_a_services_new_folder(cli, data_dir):
    data_dir.mkdir()
    os.chown(data_dir, 4321, 4321)
    assert "belongs to user 4321" in cli("doctor").out and not list(data_dir.iterdir())
