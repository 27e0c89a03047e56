"""The log as CSV that a spreadsheet opens safely."""

import codecs
import csv
import io
import json
from collections.abc import AsyncIterator, Iterable

from inkwright.bot.store.log import Entry, Log, Scope

_COLUMNS = (
    "time server user engine model prompt title text refusal options seed milliseconds"
    " id follows state"
)
_PAGE = 100  # Rows between chances for the event loop to do something else.


async def csv_chunks(log: Log, scope: Scope) -> AsyncIterator[bytes]:
    """The header, then a row at a time, newest first."""
    yield codecs.BOM_UTF8 + _line(_COLUMNS.split())  # Without the mark, Excel garbles Chinese.
    before = None
    while entries := await log.recent(scope, _PAGE, before=before, with_refusals=True):
        for entry in entries:
            yield _line(_cells(entry))
        before = entries[-1].id


def _cells(entry: Entry) -> list[object]:
    title, text = (entry.result.title, entry.result.text.strip()) if entry.result else ("", "")
    options = json.dumps(entry.options, ensure_ascii=False)
    typed = map(_as_text, (entry.prompt, title, text, entry.refusal or "", options))
    # As numbers, ids would be rounded by a spreadsheet. As mentions, they can be pasted in Discord.
    who = f"#{entry.guild_id}", f"<@{entry.user_id}>" if entry.user_id else ""
    return [
        entry.created_at,
        *who,
        entry.engine,
        entry.model,
        *typed,
        entry.seed,
        entry.milliseconds,
        entry.id,
        entry.parent_id or "",
        entry.state,
    ]


def _as_text(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    is_formula = cell.lstrip().startswith(tuple("=+-@＝＋－＠")) or cell.startswith(tuple("\t\r\n"))
    return f"'{cell}" if is_formula else cell


def _line(cells: Iterable[object]) -> bytes:
    text = io.StringIO()
    # Quoted, or a spreadsheet that splits at semicolons would find new cells within the text.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerow(cells)
    return text.getvalue().encode()
