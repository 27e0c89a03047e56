"""Where model work runs, so that the event loop never does any."""

import asyncio
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from inkwright.models.errors import InkwrightError
from inkwright.models.sampler import OutOfTime

T = TypeVar("T")

_Work = tuple[Callable[[], Any], Future[Any]]


class BoundedExecutor:
    """A fixed number of threads, and a waiting line of fixed length.

    The threads are daemons, unlike `ThreadPoolExecutor`'s: an engine that ignores its deadline
    must not keep the process from exiting.
    """

    def __init__(self, workers: int, max_waiting: int) -> None:
        self.workers = workers
        self._room = workers + max_waiting
        self._queue: queue.SimpleQueue[_Work | None] = queue.SimpleQueue()
        for number in range(workers):
            threading.Thread(target=self._serve, name=f"inkwright-{number}", daemon=True).start()

    async def run(self, work: Callable[[], T], seconds: float | None = None) -> T:
        if not self._room:
            raise InkwrightError("Inkwright is busy: try again in a moment.")
        future: Future[T] = Future()
        self._room -= 1
        self._queue.put((work, future))
        try:
            return await asyncio.wait_for(asyncio.wrap_future(future), seconds)
        except TimeoutError:
            raise OutOfTime from None
        finally:
            self._room += 1

    def close(self) -> None:
        for _ in range(self.workers):
            self._queue.put(None)

    def _serve(self) -> None:
        while item := self._queue.get():
            work, future = item
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(work())
                except Exception as error:
                    future.set_exception(error)
