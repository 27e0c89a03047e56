"""Records from JSON and JSON Lines, however they are nested."""

import json
import re
from collections.abc import Iterator
from typing import Any

from inkwright.engines.corpus.documents import MIN_DOCUMENTS
from inkwright.engines.corpus.files import Source
from inkwright.engines.corpus.tables import Record
from inkwright.models.errors import InkwrightError

_STRING = r'"(?:[^"\\\n]|\\.)*+"\s*'
_START = re.compile(rf"[\s\[]*+\{{\s*{_STRING}:|\s*\[[\s\[\d,]*+{_STRING}(?:,|\]\s*(?:[,\]\[]|\Z))")
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_PROMPTERS = ("system", "user", "human")
_ROLES = ("role", "from")


def is_json(source: Source) -> bool:
    is_named = source.name.lower().endswith((".json", ".jsonl", ".ndjson"))
    return source.table is None and (is_named or bool(_START.match(source.text)))


def json_records(source: Source) -> Iterator[Record]:
    try:
        for value, is_alone in _items(source.text):
            yield from _records(value, {}, is_item=not is_alone)
    except json.JSONDecodeError as error:
        raise InkwrightError(
            "{name} is not valid JSON at line {line}, column {column}.",
            name=source.name,
            line=error.lineno,
            column=error.colno,
        ) from error
    except (RecursionError, ValueError) as error:
        raise InkwrightError(
            "{name} has JSON too deep or too large to read.", name=source.name
        ) from error


def _items(text: str) -> Iterator[tuple[Any, bool]]:
    """The lines of JSON Lines, or an array's items, one at a time, so that memory stays small."""
    decoder, start, end = json.JSONDecoder(strict=False), _skip(text, 0), len(text)
    first_row = text[start : text.find("\n", start)].rstrip()
    has_more_rows = _skip(text, start + len(first_row)) < end
    if is_array := text.startswith("[", start) and not (first_row[-1:] == "]" and has_more_rows):
        start, end = _skip(text, start + 1), max(text.rfind("]"), start + 1)
    position = start
    while position < len(text) and not (is_array and position == end and text[end] == "]"):
        is_first = position == start
        value, position = decoder.raw_decode(text, position)
        position = _skip(text, position)
        yield value, is_first and not is_array and position == end
    if is_array and text[position:].strip() != "]":
        raise json.JSONDecodeError("", text, position)


def _skip(text: str, position: int) -> int:
    return gap.end() if (gap := _BETWEEN_ITEMS.match(text, position)) else position


def _records(value: Any, inherited: Record, is_item: bool) -> Iterator[Record]:
    if (text := _as_text(value)) is not None:
        yield inherited | {"text": text}
    elif isinstance(value, list):
        for item in value:
            yield from _records(item, inherited, is_item=True)
    elif isinstance(value, dict):
        if rows := None if is_item else _rows_of_columns(value):
            yield from _records(rows, inherited, is_item=False)
        elif _is_keyed_by_item(value, is_item):
            for key, item in value.items():
                title = {} if key.isdigit() else {"title": _as_text(key) or ""}
                yield from _records(item, inherited | title, is_item=False)
        else:
            yield from _fields(value, inherited)


def _fields(value: dict[str, Any], inherited: Record) -> Iterator[Record]:
    texts = {name: _as_text(inner) for name, inner in value.items()}
    record = {name: text for name, text in texts.items() if text}
    if any(record.get(name, "").lower() in _PROMPTERS for name in _ROLES):
        record = {"prompt": "\n".join(record.values())}
    if record:
        yield inherited | record
    title = {"title": record["title"]} if "title" in record else {}
    for name, inner in value.items():
        if texts[name] is None:
            yield from _records(inner, inherited | title, is_item=False)


def _as_text(value: Any) -> str | None:
    """A list of strings is one text's rows. None stands for something with parts of its own."""
    if isinstance(value, list) and all(isinstance(row, str | int | float | None) for row in value):
        value = "\n".join(row for row in value if isinstance(row, str))
    if isinstance(value, list | dict):
        return None
    text = "" if value is None else str(value).replace("\r\n", "\n").replace("\r", "\n")
    return text.encode(errors="replace").decode()  # JSON can hold half a surrogate pair.


def _rows_of_columns(value: dict[str, Any]) -> list[dict[str, Any]]:
    """The ways in which pandas and its like save a table by its columns."""
    match value:
        case {"columns": [*names], "data": [*rows]} if all(type(row) is list for row in rows):
            return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    columns = [
        list(column.values()) if type(column) is dict and all(map(str.isdigit, column)) else column
        for column in value.values()
    ]
    lengths = {len(column) if isinstance(column, list) else 0 for column in columns}
    if len(lengths) > 1 or min(lengths, default=0) < max(MIN_DOCUMENTS, len(columns) + 1):
        return []
    if len(columns) >= MIN_DOCUMENTS or any(isinstance(c[0], dict) for c in columns):
        return []
    return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]


def _is_keyed_by_item(value: dict[str, Any], is_item: bool) -> bool:
    """Whether its keys are row numbers, titles or authors, and not the names of fields."""
    if all(map(str.isdigit, value)):
        return True
    is_uniform = len(set(map(type, value.values()))) == 1
    are_groups = len(value) > 1 and isinstance(next(iter(value.values())), list)
    return not is_item and is_uniform and (are_groups or len(value) >= MIN_DOCUMENTS)
