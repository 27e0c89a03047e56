"""Faults around `inkwright train`, each on real processes."""

import asyncio
import resource
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import suppress
from unittest.mock import patch

import psutil
import pytest
from corpora import frontier_poems, titled
from saving import zipped

from inkwright.bot.app import App
from inkwright.bot.config import load_config
from inkwright.bot.services.caller import Caller
from inkwright.bot.services.training import TrainingRequest
from inkwright.bot.store.jobs import StoredJobs
from inkwright.engines.running.registry import installed_engines
from inkwright.engines.training.job import TrainingOptions
from inkwright.models.errors import InkwrightError

INKWRIGHT = [sys.executable, "-m", "inkwright"]
UPLOAD = "poems.txt", titled(frontier_poems()).encode()
# Like a library's call that has gone astray, this never lets another thread run.
STUCK = """
    import os, pathlib
    from inkwright_markov import MarkovEngine

    class Engine(MarkovEngine):
        name = "stuck"
        shipped_model = pathlib.Path(__file__).parent
        (shipped_model / "text.txt").write_text("a b")
        (shipped_model / "manifest.json").write_text('{"engine": "stuck", "version": "1"}')

        def read(self, sources, field):
            pathlib.Path("trainer.pid").write_text(f"{os.getpid()}\\n")
            sum(range(10**15))
"""


def assert_nothing_changed(cli, data_dir, fate):
    assert fate in cli("model", "status").out
    assert cli("poem", "春", "--json").rows[0]["model"].startswith("poem-shipped")
    assert not [*data_dir.glob("jobs/*"), *data_dir.glob("models/*")]


def test_a_death_between_moving_a_model_and_recording_it_leaves_no_trace(cli, poem_file, data_dir):
    script = (
        "import os; from inkwright.bot.store.models import StoredModels;"
        "StoredModels.add = lambda *_: os.kill(os.getpid(), 9);"
        "from inkwright.__main__ import main; main()"
    )
    command = [sys.executable, "-c", script, "train", "poem", poem_file, "--steps", "1"]
    assert subprocess.run(command, capture_output=True).returncode == -signal.SIGKILL
    assert list(data_dir.glob("models/*/manifest.json"))
    assert_nothing_changed(cli, data_dir, "interrupted")


def test_a_disk_with_no_room_for_the_model(cli, poem_file, data_dir):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    command = [*INKWRIGHT, "train", "poem", poem_file, "--steps", "1"]
    finished = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit_file_size)
    assert finished.returncode == 1
    assert "could not be written" in finished.stderr.splitlines()[-1]
    assert not list(data_dir.glob("checkpoints/*/*"))
    assert_nothing_changed(cli, data_dir, "could not be written")


def test_a_disk_too_full_even_for_the_database_is_recorded_later(cli, poem_file, data_dir):
    async def fail(*arguments):
        error = sqlite3.OperationalError("database or disk is full")
        error.sqlite_errorname = "SQLITE_FULL"
        raise InkwrightError(str(error)) from error

    with patch.multiple(StoredJobs, set_fraction=fail, end=fail):
        assert "disk is full" in cli("train", "poem", poem_file, "--preset", "small-gru").err
    assert_nothing_changed(cli, data_dir, "the disk was full")


def test_a_stuck_trainer_does_not_outlive_its_owner(install, poem_file, tmp_path):
    install("stuck", STUCK)
    (tmp_path / "config.toml").write_text("[retrain]\nmax_reading_seconds = 100000")
    mark = tmp_path / "trainer.pid"
    with subprocess.Popen([*INKWRIGHT, "train", "stuck", poem_file]) as owner:
        while owner.poll() is None and not (mark.exists() and mark.read_text().endswith("\n")):
            time.sleep(0.05)
        trainer = psutil.Process(int(mark.read_text()))
        family = [trainer, *trainer.children()]
        owner.kill()
    try:
        deadline = time.monotonic() + 120
        while any(map(is_running, family)):
            assert time.monotonic() < deadline
            time.sleep(0.05)
    finally:
        for process in filter(is_running, family):
            process.kill()


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


def test_reading_has_a_deadline_whatever_holds_it_up(cli, install, poem_file, tmp_path):
    install("stuck", STUCK)
    (tmp_path / "config.toml").write_text("[retrain]\nmax_reading_seconds = 0.2")
    assert "takes over 0.2 seconds" in cli("train", "stuck", poem_file, "--dry-run").err


def test_reading_has_a_memory_cap_whatever_fills_it(cli, tmp_path):
    (tmp_path / "config.toml").write_text("[retrain]\nmax_reading_mib = 150")
    nested = b'{"data": [' + b"[]," * 10**7 + b"[]]}"
    (tmp_path / "a.zip").write_bytes(zipped({"a.json": nested}))
    assert "over 150 MiB of memory" in cli("train", "poem", "a.zip").err


def test_an_interrupted_run_is_resumed(cli, poem_file, data_dir):
    poem_file.write_text(titled(frontier_poems(5000)), "utf-8")
    train = ["train", "poem", poem_file, "--preset", "small-gru", "--steps", "80"]
    train += ["--minutes", "0.01"]  # Beside steps, this only makes checkpoints frequent.
    assert "no unfinished run" in cli(*train, "--resume").err

    def hear_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A background shell passes on "ignore".

    command = [*INKWRIGHT, *train]
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=hear_ctrl_c) as process:
        while process.poll() is None and not list(data_dir.glob("checkpoints/*/*.safetensors")):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.communicate()[1]
    assert_nothing_changed(cli, data_dir, "interrupted")
    assert cli(*train, "--resume", "--json").rows[0]["activated"]


@pytest.fixture
async def cramped_app(tmp_path):
    (tmp_path / "cramped.toml").write_text("[retrain]\ndisk_mib = 0.001\nmax_minutes = 1000")
    app = await App.open(load_config(tmp_path / "cramped.toml"), installed_engines())
    yield app
    await app.close()


async def test_the_disk_quota_prunes_old_models_but_never_the_active_one(cramped_app, data_dir):
    async def retrain(**options):
        order = TrainingRequest(
            Caller(1, 2, 3),
            cramped_app.engines["poem"],
            TrainingOptions(**options),
            uploads=[UPLOAD],
        )
        return await cramped_app.training.train(order, watch=lambda _: asyncio.sleep(0))

    active = await retrain(preset="small-gru", steps=60)
    old, new = [await retrain(preset="small-gru", steps=1) for _ in range(2)]
    assert [status.activated for status in (active, old, new)] == [True, False, False]
    assert f"{old.version} was deleted" in new.outcome
    assert {path.name for path in data_dir.glob("models/*")} == {active.version, new.version}


async def test_dry_runs_take_turns(cramped_app):
    being_read = []

    async def dry_run(guild_id):
        async def watch(status):
            being_read.append((guild_id, status.jobs_ahead))

        engine, options = cramped_app.engines["poem"], TrainingOptions(dry_run=True)
        order = TrainingRequest(Caller(guild_id, 2, 3), engine, options, uploads=[UPLOAD])
        return (await cramped_app.training.train(order, watch)).found.documents

    assert await asyncio.gather(dry_run(1), dry_run(2)) == [200, 200]
    turns = [guild_id for guild_id, ahead in being_read if not ahead]
    assert sorted(turns, key=turns.index) == turns
    assert any(ahead for _, ahead in being_read)
