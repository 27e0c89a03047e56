"""Stories, as chains of the log's entries. Each holds its own words and the id of its parent.

A chain runs on through entries that were withdrawn, without them.
"""

from typing import NamedTuple

from inkwright.bot.store.database import Database

_STANDS = "(state IN ('posted', 'private'))"
_POSTED = "(state = 'posted')"  # No way leads down to a draft.
_ABOVE = """
    WITH RECURSIVE above(id, height) AS (
        SELECT ?1, 0 UNION ALL SELECT parent_id, height + 1 FROM generations JOIN above USING (id)
    )
"""
# Where a story has branched, its end is that of the longest branch, or else of the first.
_END = f"""
    WITH RECURSIVE below(id, author_id, stands, depth) AS (
        SELECT id, coalesce(author_id, user_id), {_STANDS}, 0 FROM generations WHERE id = {{start}}
        UNION ALL
        SELECT child.id, coalesce(child.author_id, child.user_id), {_POSTED}, depth + {_POSTED}
        FROM generations AS child JOIN below ON child.parent_id = below.id
    )
    SELECT id, author_id FROM below WHERE stands ORDER BY depth DESC, id LIMIT 1
"""


class Turn(NamedTuple):
    user_id: int | None
    line: str  # A member's own words, if the turn began with any.
    text: str


class Turns:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def up_to(self, entry_id: int) -> list[Turn]:
        """From the first. Ids do not give the order, since a request can be overtaken."""
        rows = await self._database.query(
            f"{_ABOVE} SELECT user_id, coalesce(json_extract(result, '$.lead'), ''),"
            " json_extract(result, '$.text') FROM above CROSS JOIN generations USING (id)"
            f" WHERE {_STANDS} ORDER BY height DESC",
            entry_id,
        )
        return [Turn(*row) for row in rows]

    async def first(self, entry_id: int) -> int:
        ((first,),) = await self._database.query(f"{_ABOVE} SELECT min(id) FROM above", entry_id)
        return int(first)

    async def last(self, entry_id: int) -> int | None:
        rows = await self._database.query(_END.format(start="?"), entry_id)
        return rows[0]["id"] if rows else None

    async def move_to_end(self, entry_id: int) -> None:
        """For an open entry. If it has an author, that becomes whoever wrote the latest line."""
        end = _END.format(start="(SELECT parent_id FROM generations WHERE id = ?1)")
        await self._database.query(
            "UPDATE generations SET parent_id = last.id,"
            " author_id = iif(generations.author_id IS NULL, NULL, last.author_id)"
            f" FROM ({end}) AS last WHERE generations.id = ?1",
            entry_id,
        )
