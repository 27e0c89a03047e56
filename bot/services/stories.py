"""How a request stands to an earlier reply, and the story that it carries on."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager
from enum import Enum, auto
from typing import NamedTuple
from weakref import WeakValueDictionary

from inkwright.bot.store.log import Entry
from inkwright.bot.store.turns import Turn, Turns
from inkwright.models.errors import InkwrightError


class Link(Enum):
    GO_ON = auto()  # At the story's end, in answer to its latest line.
    ADD_LINE = auto()  # At the story's end, with a line of the caller's own.
    REPLACE = auto()  # In the reply's place.
    BRANCH = auto()  # Beside the reply, as another way for the story to go.
    BORROW = auto()  # With the reply's text, but no part of its story.


class Origin(NamedTuple):
    link: Link
    entry: Entry

    @property
    def author_id(self) -> int | None:
        """Whose words the new result is made from, besides the caller's."""
        if self.link is Link.ADD_LINE:
            return None
        if self.link is Link.REPLACE:
            return self.entry.author_id
        return self.entry.author_id or self.entry.user_id

    @property
    def parent_id(self) -> int | None:
        if self.link is Link.BORROW:
            return None
        # A replacement is a child, so that a press on the old reply still finds the story's end.
        return self.entry.parent_id if self.link is Link.BRANCH else self.entry.id


class Stories:
    def __init__(self, turns: Turns) -> None:
        self._turns = turns
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def whole(self, entry_id: int) -> list[Turn]:
        """The story that the entry is in, with what has been added since."""
        return await self._turns.up_to(await self._turns.last(entry_id) or entry_id)

    @asynccontextmanager
    async def turn(self, entry_id: int, origin: Origin | None) -> AsyncIterator[list[Turn]]:
        """What comes before an open entry. Those who press at once write one after the other."""
        if origin is None or origin.parent_id is None:
            yield []
            return
        async with self._locks.setdefault(await self._turns.first(entry_id), asyncio.Lock()):
            if origin.link in (Link.GO_ON, Link.ADD_LINE):
                await self._turns.move_to_end(entry_id)
            earlier = await self._turns.up_to(entry_id)
            if origin.link is Link.REPLACE:
                if await self._turns.last(origin.entry.id) != origin.entry.id:
                    raise InkwrightError(
                        "That reply has already been carried on or replaced, so it stays as it is."
                    )
                earlier = earlier[:-1]
            yield earlier


def passages(turns: Iterable[Turn]) -> Iterator[tuple[str, bool]]:
    """The story's text in order, each piece with whether a member wrote it."""
    for number, turn in enumerate(turns):
        if turn.line:
            yield "\n" * (number > 0) + turn.line, True
        yield turn.text, False


def text_of(turns: Iterable[Turn]) -> str:
    return "".join(text for text, _ in passages(turns)).lstrip()
