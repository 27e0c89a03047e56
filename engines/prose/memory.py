"""What the network has read of recent stories, so that a turn reads only what is new.

A kept context is exactly what reading the same tokens afresh would give, and is found only by
those tokens. So it changes how long a turn takes, and never what is written.
"""

import re
import threading
import zlib
from collections import OrderedDict
from collections.abc import Sequence

from inkwright.models.prose.model import Context, ProseModel
from inkwright.models.sampler import check_deadline

_MOST_READ, _LEAST_READ = 18_000, 3_000  # Characters of a long story.
_KEPT_CONTEXTS = 32  # Two a turn: before it, for another try, and after it.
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


class Memory:
    def __init__(self, model: ProseModel) -> None:
        self._model, self._lock = model, threading.Lock()
        self._kept: OrderedDict[tuple[str | None, tuple[int, ...]], Context] = OrderedDict()

    def read(self, tokens: Sequence[int], genre: str | None, deadline: float) -> Context:
        """A context of the caller's own, which has read `tokens`."""
        count, context = self._furthest(tuple(tokens), genre)
        for token in tokens[count:]:
            check_deadline(deadline)
            context.read(token)
        self.keep(tokens, genre, context)
        return context

    def keep(self, tokens: Sequence[int], genre: str | None, context: Context) -> None:
        key, own = (genre, tuple(tokens)), context.fork()
        with self._lock:
            self._kept[key] = own
            self._kept.move_to_end(key)
            if len(self._kept) > _KEPT_CONTEXTS:
                self._kept.popitem(last=False)

    def _furthest(self, tokens: tuple[int, ...], genre: str | None) -> tuple[int, Context]:
        with self._lock:
            fitting = {
                len(read): context
                for (told, read), context in self._kept.items()
                if told == genre and tokens[: len(read)] == read
            }
        if not fitting:
            return 0, Context(self._model, genre)
        return max(fitting), fitting[max(fitting)].fork()
