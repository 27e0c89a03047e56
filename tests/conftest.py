import json
import os
import sqlite3
import textwrap
import time
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # As the `inkwright` command does.

import pytest
from corpora import frontier_poems, titled
from hypothesis import settings

from inkwright.bot.cli.main import run_command_line
from inkwright.engines.poem.engine import PoemEngine
from inkwright.engines.prose.engine import ContinueEngine
from inkwright.engines.protocol import Request

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def data_dir(tmp_path, monkeypatch):
    """Every test has its own data folder and working folder, and no token."""
    monkeypatch.setenv("INKWRIGHT_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.delenv("INKWRIGHT_CONFIG", raising=False)
    monkeypatch.delenv("DISCORD_TOKEN", raising=False)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "data"


@pytest.fixture
def poem_file(tmp_path):
    path = tmp_path / "frontier.txt"
    path.write_text(titled(frontier_poems()), "utf-8")
    return path


def writer_for(engine):
    shipped = engine.load(engine.shipped_model)

    def write(text="", seed=0, blocked=(), model=shipped, **options):
        options = engine.options(text=text, **options)
        return engine.generate(model, Request(options, seed, time.perf_counter() + 60, blocked))

    write.model = shipped
    return write


@pytest.fixture(scope="session")
def write_poem():
    return writer_for(PoemEngine())


@pytest.fixture(scope="session")
def write_prose():
    return writer_for(ContinueEngine())


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        status = 0
        try:
            run_command_line(list(map(str, arguments)))
        except SystemExit as error:
            status = error.code
        out, err = capsys.readouterr()
        rows = [json.loads(line) for line in out.splitlines()] if "--json" in arguments else None
        return SimpleNamespace(status=status, out=out, err=err, rows=rows)

    return run


@pytest.fixture
def sql(data_dir):
    def run(statement, *values):
        with closing(sqlite3.connect(data_dir / "inkwright.db")) as database, database:
            return database.execute(statement, values).fetchall()

    return run


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Register an engine as pip would, for this process and its children."""
    folders = [tmp_path / "site", Path(__file__).parents[1] / "examples/markov"]
    folders[0].mkdir()
    for folder in folders:
        monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, folders)))

    def register(name, source=None):
        info = folders[0] / f"{name}-1.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
        target = f"{name}_plugin:Engine" if source else "inkwright_markov:MarkovEngine"
        (info / "entry_points.txt").write_text(f"[inkwright.engines]\n{name} = {target}\n")
        if source:
            (folders[0] / f"{name}_plugin.py").write_text(textwrap.dedent(source))

    return register
