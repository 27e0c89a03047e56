"""Whose turn it is for model work, none of which the event loop does."""

import asyncio
import logging
import math
import time
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable, Hashable
from typing import Any, TypeVar

from inkwright.engines.running.threads import Threads
from inkwright.models.errors import InkwrightError
from inkwright.models.sampler import out_of_time

T = TypeVar("T")

_TURNS_REMEMBERED = 100
_GRACE = 1.0  # Seconds past its deadline, in which work should notice that itself.

log = logging.getLogger(__name__)


class Busy(InkwrightError):
    """The wait for a turn would be too long, or has been."""


class FairExecutor:
    """A fixed number of turns at once, handed round the queues that are waiting.

    Each server has a queue, so its burst delays the others by a turn at most. Work that
    outlasts `longest_turn` goes on, but no longer keeps others waiting. Times are in seconds.
    """

    def __init__(
        self,
        workers: int,
        max_waiting: int,
        max_wait: float = math.inf,
        longest_turn: float | None = 3,
    ) -> None:
        self.workers = self._free = workers
        self._max_waiting, self._max_wait, self._longest_turn = max_waiting, max_wait, longest_turn
        self._queues: dict[Hashable, deque[asyncio.Future[bool]]] = {}
        self._recent_turns: deque[float] = deque(maxlen=_TURNS_REMEMBERED)
        self._hung: defaultdict[str, set[asyncio.Future[Any]]] = defaultdict(set)
        self.threads = Threads(workers)

    async def run(self, work: Callable[[], T], queue: Hashable = None) -> T:
        return await self.in_turn(lambda: self.threads.start(work), queue)

    async def in_turn(
        self,
        start: Callable[[], Awaitable[T]],
        queue: Hashable = None,
        seconds: float | None = None,
        engine: str = "",
    ) -> T:
        """`seconds` is for the work itself, from when its turn comes."""
        await self._take_turn(queue)
        if len(self._hung[engine]) >= self.workers:
            self._pass_turn()
            raise InkwrightError("The {engine} engine has stopped responding.", engine=engine)
        began, work = time.perf_counter(), asyncio.ensure_future(start())
        try:
            async with asyncio.timeout(seconds and seconds + _GRACE):
                try:
                    await asyncio.wait([work], timeout=self._longest_turn)
                finally:
                    self._recent_turns.append(time.perf_counter() - began)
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

    def reject_waiting(self) -> None:
        """At closing time, whoever is still waiting is better told so than left in silence."""
        while self._queues:
            for turn in self._queues.popitem()[1]:
                if not turn.cancelled():
                    turn.set_result(False)

    def close(self) -> None:
        for work in set().union(*self._hung.values()):
            work.cancel()
        self.threads.close()

    async def _take_turn(self, queue: Hashable) -> None:
        if self._free:
            self._free -= 1
            return
        # However full it is, every queue has room for one.
        if queue in self._queues and self._is_too_long(queue):
            raise _busy()
        turn = asyncio.get_running_loop().create_future()
        self._queues.setdefault(queue, deque()).append(turn)
        is_ours = False
        try:
            async with asyncio.timeout(self._max_wait):
                is_ours = await turn
        except TimeoutError:
            raise _busy() from None
        finally:
            if not (is_ours or turn.cancelled()) and turn.result():  # It came just too late.
                self._pass_turn()
        if not is_ours:
            raise InkwrightError("Inkwright is restarting: try again in a moment.")

    def _is_too_long(self, queue: Hashable) -> bool:
        """Whether one more in this queue would wait too long, at the pace of recent turns."""
        lengths = [len(each) for each in self._queues.values()]
        rounds = len(self._queues[queue]) + 1
        ahead = sum(min(length, rounds) for length in lengths)
        # Turns not yet taken count as instant, so that a slow first load turns no one away.
        pace = sum(self._recent_turns) / _TURNS_REMEMBERED / self.workers
        return sum(lengths) >= self._max_waiting or ahead * pace > self._max_wait

    def _pass_turn(self) -> None:
        while self._queues:
            queue = next(iter(self._queues))
            waiting = self._queues.pop(queue)
            turn = waiting.popleft()
            if waiting:
                self._queues[queue] = waiting
            if not turn.cancelled():
                turn.set_result(True)
                return
        self._free += 1


def _busy() -> Busy:
    return Busy("Inkwright is busy: try again in a moment.")
