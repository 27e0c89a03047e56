"""The threads in which engines run."""

import asyncio
import contextvars
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, TypeVar

T = TypeVar("T")


class Threads:
    """As many threads as there is work for, of which `keep` stay on when idle.

    They are daemons, unlike `ThreadPoolExecutor`'s: an engine that ignores its deadline must not
    keep the process from exiting.
    """

    def __init__(self, keep: int) -> None:
        self._keep, self._idle, self._lock = keep, 0, threading.Lock()
        self._queue: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None]
        self._queue = queue.SimpleQueue()

    def start(self, work: Callable[[], T]) -> asyncio.Future[T]:
        future: Future[T] = Future()
        future.set_running_or_notify_cancel()
        context = contextvars.copy_context()
        self._queue.put((lambda: context.run(work), future))
        with self._lock:
            if self._idle:
                self._idle -= 1
            else:
                threading.Thread(target=self._serve, name="inkwright", daemon=True).start()
        return asyncio.wrap_future(future)

    def close(self) -> None:
        with self._lock:
            for _ in range(self._idle):
                self._queue.put(None)
            self._keep = self._idle = 0

    def _serve(self) -> None:
        stays = True
        while stays and (item := self._queue.get()):
            work, future = item
            try:
                settle = partial(future.set_result, work())
            except (StopIteration, SystemExit) as error:  # Neither can be passed to an event loop.
                settle = partial(future.set_exception, RuntimeError(type(error).__name__))
            except Exception as error:
                settle = partial(future.set_exception, error)
            with self._lock:  # Before the result is known, or the next work would get a new thread.
                stays = self._idle < self._keep
                self._idle += stays
            settle()
            del item, work, future, settle  # An idle thread should hold no one's text.
