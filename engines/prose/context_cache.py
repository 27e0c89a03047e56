"""What the network has read of recent stories, so that a turn reads only what is new.

A kept context is exactly what reading the same tokens afresh would give, and is found only by
those tokens. So it changes how long a turn takes, and never what is written.
"""

import re
import threading
import time
import weakref
import zlib
from collections.abc import Sequence

from inkwright.models.prose.model import Context, ProseModel
from inkwright.models.sampler import check_deadline

_MOST_READ, _LEAST_READ = 18_000, 3_000  # Characters of a long story.
_KEPT_CONTEXTS = 32  # Two a turn: before it, for another try, and after it.
_EARLIER_CONTEXTS = 2  # Of the same story. Each has up to 1 MB, and older ones are seldom wanted.
_KEPT_SECONDS, _SWEEP_SECONDS = 840, 60  # So a forgotten turn is gone within 15 minutes.
_SENTENCE_START = re.compile(r"(?:\n|[.!?] |[。！？])(?=(.{24}))", re.DOTALL)


def remembered_part(story: str) -> str:
    """The end of a long story, from a start that stays the same for many turns.

    The start is the sentence with the lowest hash, which depends on nothing but the text.
    """
    if len(story) <= _MOST_READ:
        return story
    starts = _SENTENCE_START.finditer(story, len(story) - _MOST_READ, len(story) - _LEAST_READ)
    chosen = min(starts, key=lambda start: zlib.crc32(start[1].encode()), default=None)
    return story[chosen.end() if chosen else -_LEAST_READ :].lstrip()


def shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    differences = (at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))


class ContextCache:
    def __init__(self, model: ProseModel) -> None:
        self._model, self._kept = model, _KeptContexts()
        # The thread must not hold this object, or a model that is unloaded would stay in memory.
        unloaded = threading.Event()
        weakref.finalize(self, unloaded.set)
        threading.Thread(target=self._kept.sweep_until, args=[unloaded], daemon=True).start()

    def read(self, tokens: Sequence[int], genre: str | None, deadline: float) -> Context:
        """A context of the caller's own, which has read `tokens`."""
        found = self._kept.starts_of(tuple(tokens), genre)
        count = max(found, default=0)
        context = found[count].fork() if found else self._model.begin(genre)
        for token in tokens[count:]:
            check_deadline(deadline)
            context = context.after(token)
        self.keep(tokens, genre, context)
        return context

    def keep(self, tokens: Sequence[int], genre: str | None, context: Context) -> None:
        self._kept.add(tuple(tokens), genre, context.fork())


class _KeptContexts:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._oldest_first: dict[tuple[tuple[int, ...], str | None], tuple[Context, float]] = {}

    def add(self, tokens: tuple[int, ...], genre: str | None, context: Context) -> None:
        with self._lock:
            self._oldest_first.pop((tokens, genre), None)
            for count in sorted(self.starts_of(tokens, genre))[:-_EARLIER_CONTEXTS]:
                del self._oldest_first[tokens[:count], genre]
            self._oldest_first[tokens, genre] = context, time.monotonic() + _KEPT_SECONDS
            if len(self._oldest_first) > _KEPT_CONTEXTS:
                del self._oldest_first[next(iter(self._oldest_first))]

    def starts_of(self, tokens: tuple[int, ...], genre: str | None) -> dict[int, Context]:
        """Those that have read some of `tokens`, by how many."""
        with self._lock:
            return {
                len(read): context
                for (read, told), (context, _) in self._oldest_first.items()
                if told == genre and tokens[: len(read)] == read
            }

    def sweep_until(self, stop: threading.Event) -> None:
        while not stop.wait(_SWEEP_SECONDS):
            self._drop_expired()

    def _drop_expired(self) -> None:
        with self._lock:
            kept, now = self._oldest_first.items(), time.monotonic()
            self._oldest_first = {key: (context, end) for key, (context, end) in kept if end > now}
