import os
import time

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # As the `inkwright` command does.

import pytest
from corpora import frontier_poems, titled
from hypothesis import settings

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
