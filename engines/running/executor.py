"""Where model work runs, so that the event loop never does any, and whose turn it is."""

import asyncio
import contextvars
import logging
import queue
import threading
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable, Hashable
from concurrent.futures import Future
from functools import partial
from typing import Any, TypeVar

from inkwright.models.errors import InkwrightError
from inkwright.models.sampler import out_of_time

T = TypeVar("T")

_LONGEST_TURN = 3.0  # Seconds. Longer work goes on, but no longer keeps others waiting.
_GRACE = 1.0  # Seconds past its deadline, in which work should notice that itself.

log = logging.getLogger(__name__)


class FairExecutor:
    """A fixed number of turns at once, handed round the lines that are waiting.

    A line is a server, so one server's burst delays the others by a turn at most.
    """

    def __init__(self, workers: int, max_waiting: int) -> None:
        self.workers = self._free = workers
        self._max_waiting = max_waiting
        self._lines: dict[Hashable, deque[asyncio.Future[None]]] = {}
        self._hung: defaultdict[str, set[asyncio.Future[Any]]] = defaultdict(set)
        self.threads = Threads(workers)

    async def run(self, work: Callable[[], T], line: Hashable = None) -> T:
        return await self.in_turn(lambda: self.threads.start(work), line)

    async def in_turn(
        self,
        start: Callable[[], Awaitable[T]],
        line: Hashable = None,
        seconds: float | None = None,
        engine: str = "",
    ) -> T:
        if len(self._hung[engine]) >= self.workers:
            raise InkwrightError("The {engine} engine has stopped responding.", engine=engine)
        try:
            async with asyncio.timeout(seconds) as timeout:
                await self._take_turn(line)
        except TimeoutError:
            raise _busy() from None
        work = asyncio.ensure_future(start())
        try:
            async with asyncio.timeout_at((due := timeout.when()) and due + _GRACE):
                try:
                    await asyncio.wait([work], timeout=_LONGEST_TURN)
                finally:
                    self._pass_turn()
                await asyncio.wait([work])
        except TimeoutError:
            log.error("The %s engine is still working past its deadline.", engine)
            self._hung[engine].add(work)
            work.add_done_callback(self._hung[engine].discard)
            work.add_done_callback(lambda late: late.cancelled() or late.exception())
            raise out_of_time() from None
        except asyncio.CancelledError:
            work.cancel()
            raise
        return work.result()

    def close(self) -> None:
        for work in set().union(*self._hung.values()):
            work.cancel()
        self.threads.close()

    async def _take_turn(self, line: Hashable) -> None:
        if self._free:
            self._free -= 1
            return
        # However full it is, every line has room for one.
        if line in self._lines and sum(map(len, self._lines.values())) >= self._max_waiting:
            raise _busy()
        turn = asyncio.get_running_loop().create_future()
        self._lines.setdefault(line, deque()).append(turn)
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self._pass_turn()
            raise

    def _pass_turn(self) -> None:
        while self._lines:
            line = next(iter(self._lines))
            waiting = self._lines.pop(line)
            turn = waiting.popleft()
            if waiting:
                self._lines[line] = waiting
            if not turn.cancelled():
                turn.set_result(None)
                return
        self._free += 1


def _busy() -> InkwrightError:
    return InkwrightError("Inkwright is busy: try again in a moment.")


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
