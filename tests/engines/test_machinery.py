"""The executor and the model cache."""

import asyncio
import itertools
import json
import platform
import shutil
import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest

from inkwright.engines.poem.engine import PoemEngine
from inkwright.engines.prose.engine import ContinueEngine
from inkwright.engines.running import executor as executor_module
from inkwright.engines.running.executor import FairExecutor
from inkwright.engines.running.loading import ModelCache, load_model
from inkwright.models.errors import InkwrightError


async def test_a_burst_from_one_queue_neither_starves_nor_shuts_out_the_others():
    executor, gate, order = FairExecutor(workers=1, max_waiting=4), threading.Event(), []

    def ask(queue):
        return asyncio.create_task(executor.run(lambda: gate.wait() and order.append(queue), queue))

    asked = [ask(queue) for queue in "aaaaaabc"]
    await asyncio.sleep(0)
    gate.set()
    outcomes = await asyncio.gather(*asked, return_exceptions=True)
    assert [n for n, outcome in enumerate(outcomes) if "busy" in str(outcome)] == [5]
    assert "".join(order) == "aabcaaa"
    assert await executor.run(threading.get_ident) != threading.get_ident()
    executor.close()


async def test_work_that_timed_out_while_waiting_is_never_started():
    executor, gate, ran = FairExecutor(1, max_waiting=5, max_wait=0.01), threading.Event(), []
    held = asyncio.create_task(executor.run(gate.wait))
    await asyncio.sleep(0)
    with pytest.raises(InkwrightError, match="busy"):
        await executor.in_turn(lambda: ran.append(1))
    gate.set()
    await held
    assert await executor.run(ran.copy) == []
    executor.close()


async def test_only_a_wait_that_would_be_too_long_is_refused(monkeypatch):
    clock = itertools.count(step=2)  # So that each turn takes two seconds.
    monkeypatch.setattr(executor_module, "time", SimpleNamespace(perf_counter=clock.__next__))
    executor, gate = FairExecutor(1, max_waiting=5000, max_wait=100), threading.Event()
    for _ in range(100):
        await executor.run(int)
    asked = [asyncio.create_task(executor.run(gate.wait, queue)) for queue in "a" * 60 + "b" * 30]
    await asyncio.sleep(0)
    gate.set()
    is_served = [it is True for it in await asyncio.gather(*asked, return_exceptions=True)]
    # Fifty turns fit the wait. The first queue's crowd costs the second only every other one.
    assert (sum(is_served[:60]), sum(is_served[60:])) == (52, 25)
    executor.close()


async def test_those_waiting_at_closing_time_are_told():
    executor, gate = FairExecutor(1, max_waiting=5), threading.Event()
    under_way, *waiting = (asyncio.create_task(executor.run(gate.wait, queue)) for queue in "aab")
    await asyncio.sleep(0)
    executor.reject_waiting()
    for request in waiting:
        with pytest.raises(InkwrightError, match="restarting"):
            await request
    gate.set()
    assert await under_way and await executor.run(gate.wait)
    executor.close()


def test_an_engine_that_hangs_does_not_keep_the_process_alive():
    script = (
        "import asyncio, threading; from inkwright.engines.running.executor import FairExecutor;"
        "e = FairExecutor(1, 0);"
        "asyncio.run(e.in_turn(lambda: e.threads.start(threading.Event().wait), seconds=0.1))"
    )
    finished = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert b"took too long" in finished.stderr


def test_the_cache_unloads_the_least_recently_used():
    cache, poem, prose = ModelCache(1), PoemEngine(), ContinueEngine()
    first = cache.get(poem, poem.shipped_model)
    assert cache.get(poem, poem.shipped_model) is first
    cache.get(prose, prose.shipped_model)
    assert cache.get(poem, poem.shipped_model) is not first


def test_a_load_that_hangs_holds_up_no_other_model():
    entered, release = threading.Event(), threading.Event()

    class Stuck(ContinueEngine):
        def load(self, folder):
            entered.set()
            release.wait()

    cache = ModelCache(2)
    threading.Thread(target=cache.get, args=(Stuck(), Stuck.shipped_model), daemon=True).start()
    entered.wait()
    assert cache.get(PoemEngine(), PoemEngine.shipped_model).version.startswith("poem")
    release.set()


def flip_a_byte(folder):
    with (folder / "weights.safetensors").open("r+b") as file:
        file.seek(100_000)
        file.write(b"oops")


def set_format(folder):
    (folder / "manifest.json").write_text(json.dumps({"format": 99}))


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (flip_a_byte, "damaged"),
        (lambda folder: (folder / "themes.npz").unlink(), "damaged"),
        (lambda folder: (folder / "manifest.json").write_text("{"), "damaged"),
        (set_format, "newer Inkwright"),
    ],
)
def test_a_folder_that_is_not_as_written_is_refused(tmp_path, harm, message):
    engine = PoemEngine()
    folder = shutil.copytree(engine.shipped_model, tmp_path / "copy")
    harm(folder)
    with pytest.raises(InkwrightError, match=message):
        load_model(engine, folder)


def test_one_engines_model_is_refused_by_the_other():
    with pytest.raises(InkwrightError, match="is for poem"):
        load_model(ContinueEngine(), PoemEngine.shipped_model)


def test_an_intel_mac_is_told_why_it_has_no_stories(monkeypatch):
    monkeypatch.setitem(sys.modules, "ai_edge_litert.interpreter", None)
    monkeypatch.setattr(platform, "system", lambda: "Darwin")
    monkeypatch.setattr(platform, "machine", lambda: "x86_64")
    with pytest.raises(InkwrightError, match="ai_edge_litert, which is not made for Intel Macs"):
        load_model(ContinueEngine(), ContinueEngine.shipped_model)
