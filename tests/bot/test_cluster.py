"""A real Dask scheduler and two workers, on the loopback address."""

import asyncio
import subprocess
import sys

import psutil
import pytest
from corpora import frontier_poems, titled
from distributed import Scheduler

from inkwright.bot.app import App
from inkwright.bot.config import load_config
from inkwright.bot.services.caller import Caller
from inkwright.bot.services.training import TrainingRequest
from inkwright.engines.running.registry import installed_engines
from inkwright.engines.training.job import TrainingOptions
from inkwright.models.errors import InkwrightError


@pytest.fixture
async def cluster(tmp_path):
    async with Scheduler(host="127.0.0.1", port=0, dashboard_address="127.0.0.1:0") as scheduler:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.address]
        command += ["--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0", "--local-directory", str(tmp_path)]
        with (tmp_path / "workers.log").open("w") as log:
            workers = [psutil.Popen(command, stderr=log, stdout=subprocess.DEVNULL) for _ in "12"]
        (tmp_path / "c.toml").write_text(f'[serving]\ncluster = "{scheduler.address}"')
        app = await App.open(load_config(tmp_path / "c.toml"), installed_engines())
        try:
            yield app, workers
        finally:
            await app.close()
            for worker in workers:
                if worker.poll() is None:
                    worker.kill()
                worker.wait()


async def test_work_goes_to_the_cluster_and_outlives_a_worker(cluster, write_poem, tmp_path, sql):
    (app, workers), caller, killed = cluster, Caller(1, 2, 3), []
    engine = app.engines["poem"]

    async def write(text):
        return await app.writer.write(caller, engine, {"text": text, "seed": 1})

    assert (await write("春"))[1] == write_poem("春", 1)
    with pytest.raises(InkwrightError, match="Chinese"):
        await write("xyzzy")

    def order(steps):
        upload = "poems.txt", titled(frontier_poems(300)).encode()
        return TrainingRequest(caller, engine, TrainingOptions(steps=steps), uploads=[upload])

    async def kill_its_worker(status):
        if status.found and not killed:
            (busy,) = [worker for worker in workers if worker.children()]
            killed.extend(busy.children())
            busy.kill()

    status = await app.training.train(order(4), kill_its_worker)
    assert killed and status.activated and not psutil.Process().children()[2:]
    assert (await write("月"))[0].model == status.version

    async def cancel(status):
        if status.found:
            await app.training.cancel(1)

    with pytest.raises(InkwrightError, match="cancelled"):
        await app.training.train(order(100_000), cancel)
    trainers = [child for worker in workers if worker.poll() is None for child in worker.children()]
    assert not (await asyncio.to_thread(psutil.wait_procs, trainers, 120))[1]
    assert not list(app.config.data_dir.glob("jobs/*"))
    assert sql("SELECT count(*) FROM generations") == [(3,)]
    assert "xyzzy" not in (tmp_path / "workers.log").read_text()
