"""The words that the bot does not post: its own list, and a server's."""

from collections.abc import Sequence
from functools import cache, lru_cache

from inkwright.engines.text.children import ChildGuard
from inkwright.engines.text.matching import Matcher
from inkwright.engines.text.tables import read_lists
from inkwright.models.errors import InkwrightError


class Blocklist:
    """`allowed` words and phrases lift the default list alone: what is `blocked` stays so."""

    def __init__(self, blocked: Sequence[str] = (), allowed: Sequence[str] = ()) -> None:
        self._own = Matcher(blocked)
        self._allowed = Matcher([*_lists()["innocent"], *allowed])

    @staticmethod
    def of(blocked: Sequence[str] = (), allowed: Sequence[str] = ()) -> "Blocklist":
        """The same, kept from one request to the next."""
        return _remembered(tuple(blocked), tuple(allowed))

    def refuses(self, text: str) -> bool:
        """Whether a user's `text` has a word that may not be repeated."""
        return self._has(_refused(), text, 0)

    def require_clean(self, text: str) -> None:
        """For any text of a user's that will be repeated. No list lifts the rule on children."""
        if self.refuses(text):
            raise InkwrightError("Your text has a word that is blocked here.")
        ChildGuard(text).require_innocent(text)

    def forbids(self, text: str, start: int = 0) -> bool:
        """Whether a model may not write `text`, of which `text[:start]` was given to it."""
        return self._has(_unwritten(), text, start)

    def _has(self, default: Matcher, text: str, start: int) -> bool:
        if self._own.find(text, start):
            return True
        listed = list(default.matches(text, start))
        excused = [found.span() for found in self._allowed.matches(text)] if listed else []
        return any(
            not any(begin <= found.start() and found.end() <= end for begin, end in excused)
            for found in listed
        )


_remembered = lru_cache(maxsize=64)(Blocklist)


@cache
def _lists() -> dict[str, list[str]]:
    return read_lists("blocked.tsv")


@cache
def _refused() -> Matcher:
    lists = _lists()
    return Matcher([*lists["slur"], *lists["sexual"]], lists["alone"])


@cache
def _unwritten() -> Matcher:
    lists = _lists()
    return Matcher([*lists["slur"], *lists["sexual"], *lists["unwritten"]], lists["alone"])
