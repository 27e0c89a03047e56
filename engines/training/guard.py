"""A process that watches a trainer from outside, and so can stop one that is stuck in a library.

A thread could not: such a call may hold the interpreter's lock for hours. It is run as a script,
and imports nothing of Inkwright's, so that it starts at once and stays small.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, NamedTuple

import psutil

_OWNER_POLL_SECONDS = 0.2
_LIMITS_POLL_SECONDS = 0.01  # Memory can grow by a gibibyte a second.
_USUAL_BYTES_AT_START = 100 << 20
_WAITING_ALLOWED = 10  # Times the processor time, by the clock, for a machine that is busy.


class Limits(NamedTuple):
    """Each with the line that is printed, for the trainer's owner, when it is passed."""

    seconds: float
    too_slow: str
    bytes: float
    too_large: str


def end_with_owner(owner: int, draft: str) -> None:
    """However the process `owner` ends, this one is killed and the folder `draft` removed."""
    _start(subprocess.DEVNULL, owner=owner, draft=draft)


@contextmanager
def limited(limits: Limits, events: IO[str]) -> Iterator[None]:
    """What this process has used so far, in loading its engine, is not held against it."""
    trainer = psutil.Process()
    limits = limits._replace(
        seconds=limits.seconds + sum(trainer.cpu_times()[:2]),
        bytes=limits.bytes + max(0, trainer.memory_info().rss - _USUAL_BYTES_AT_START),
    )
    with _start(events, limits=limits) as guard:
        try:
            yield
        finally:
            guard.kill()


def _start(output: IO[str] | int, **orders: object) -> "subprocess.Popen[bytes]":
    command = [sys.executable, "-P", __file__, json.dumps(orders | {"trainer": os.getpid()})]
    # In a session of its own, it does not hear the Ctrl-C that is meant for the owner.
    return subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=output, start_new_session=True
    )


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return bool(process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
    return False


def _watch_owner(trainer: psutil.Process, owner: int, draft: str) -> None:
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(owner)
        while _is_alive(process):
            if not _is_alive(trainer):
                return
            time.sleep(_OWNER_POLL_SECONDS)
    with suppress(psutil.NoSuchProcess):
        trainer.kill()
    while _is_alive(trainer):
        time.sleep(_LIMITS_POLL_SECONDS)
    shutil.rmtree(draft, ignore_errors=True)


def _watch_limits(trainer: psutil.Process, limits: Limits) -> None:
    deadline = time.monotonic() + _WAITING_ALLOWED * limits.seconds
    while _is_alive(trainer):
        is_large = trainer.memory_info().rss > limits.bytes
        if is_large or sum(trainer.cpu_times()[:2]) > limits.seconds or time.monotonic() > deadline:
            trainer.kill()
            print(limits.too_large if is_large else limits.too_slow, flush=True)
            return
        time.sleep(_LIMITS_POLL_SECONDS)


def main() -> None:
    orders = json.loads(sys.argv[1])
    with suppress(psutil.NoSuchProcess):
        trainer = psutil.Process(orders.pop("trainer"))
        if "limits" in orders:
            _watch_limits(trainer, Limits(*orders["limits"]))
        else:
            _watch_owner(trainer, **orders)


if __name__ == "__main__":
    main()
