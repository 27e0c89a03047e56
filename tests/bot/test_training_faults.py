"""Faults around `inkwright train`, each on real processes."""

import asyncio
import resource
import signal
import subprocess
import sys
import time

import pytest
from corpora import frontier_poems, titled

from inkwright.bot.app import App
from inkwright.bot.config import load_config
from inkwright.bot.services.caller import Caller
from inkwright.bot.services.training import Order
from inkwright.engines.registry import installed_engines
from inkwright.engines.training.job import TrainingOptions

INKWRIGHT = [sys.executable, "-m", "inkwright"]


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
    command = [sys.executable, "-c", script, "train", "poem", poem_file, "--steps", "2"]
    assert subprocess.run(command, capture_output=True).returncode == -signal.SIGKILL
    assert list(data_dir.glob("models/*/manifest.json"))
    assert_nothing_changed(cli, data_dir, "interrupted")


def test_a_disk_with_no_room_for_the_model(cli, poem_file, data_dir):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    command = [*INKWRIGHT, "train", "poem", poem_file, "--steps", "2"]
    finished = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit_file_size)
    assert finished.returncode == 1
    assert "could not be written" in finished.stderr.splitlines()[-1]
    assert not list(data_dir.glob("checkpoints/*/*"))
    assert_nothing_changed(cli, data_dir, "could not be written")


def test_an_interrupted_run_is_resumed(cli, poem_file, data_dir):
    poem_file.write_text(titled(frontier_poems(5000)), "utf-8")
    train = ["train", "poem", poem_file, "--preset", "small-gru", "--steps", "150"]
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
    (tmp_path / "cramped.toml").write_text("[retrain]\ndisk_mib = 0.001")
    app = await App.open(load_config(tmp_path / "cramped.toml"), installed_engines())
    yield app
    await app.close()


async def test_the_disk_quota_prunes_old_models_but_never_the_active_one(cramped_app, data_dir):
    async def retrain(**options):
        order = Order(
            Caller(1, 2, 3),
            cramped_app.engines["poem"],
            TrainingOptions(**options),
            upload=("poems.txt", titled(frontier_poems()).encode()),
        )
        return await cramped_app.training.train(order, watch=lambda _: asyncio.sleep(0))

    active = await retrain(preset="small-gru", steps=100)
    old, new = [await retrain(preset="default", steps=1) for _ in range(2)]
    assert [status.activated for status in (active, old, new)] == [True, False, False]
    assert f"{old.version} was deleted" in new.outcome
    assert {path.name for path in data_dir.glob("models/*")} == {active.version, new.version}
