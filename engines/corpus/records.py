"""Finding the one column of a table, or field of a record, that holds the text."""

import csv
import io
import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import islice

from inkwright.engines.corpus.documents import MIN_DOCUMENTS
from inkwright.engines.corpus.files import Source
from inkwright.models.errors import InkwrightError

Fields = dict[str, list[str]]

_DELIMITERS = "\t;,|"
_JSON_START = re.compile(r'\s*(\{\s*"|\[\s*["{\[\]])')
_SPACE = re.compile(r"\s*")
_SAMPLE = 200
_RIVAL_SHARE = 0.5


def find_texts(source: Source, fits: Callable[[str], bool], field: str | None) -> list[str] | None:
    """The values of the field whose content `fits`, or None if the source is plain text."""
    name = source.name.lower()
    if name.endswith((".json", ".jsonl", ".ndjson")) or _JSON_START.match(source.text):
        fields = _json_fields(source)
    elif name.endswith((".csv", ".tsv")) or _is_tabbed(source.text):
        fields = _table_fields(source, fits)
    else:
        return None
    if field is not None:
        if field not in fields:
            raise InkwrightError(f"{source.name} has no field {field}, only {_listed(fields)}.")
        return fields[field]
    sizes = {name: _fitting_size(values, fits) for name, values in fields.items()}
    most = max(sizes.values(), default=0)
    if not most:
        return []
    rivals = {name: fields[name] for name, size in sizes.items() if size >= most * _RIVAL_SHARE}
    if len(rivals) > 1:
        raise InkwrightError(
            f"{source.name} has text in {_listed(rivals)}: choose one with the field option."
        )
    return next(iter(rivals.values()))


def _fitting_size(values: list[str], fits: Callable[[str], bool]) -> int:
    stride = len(values) // _SAMPLE + 1
    return stride * sum(len(value) for value in values[::stride] if fits(value))


def _listed(fields: Fields) -> str:
    return ", ".join(name[:40] for name in islice(fields, 10))


def _json_fields(source: Source) -> Fields:
    fields: Fields = defaultdict(list)
    try:
        values = list(_json_values(source.text))
        _collect(values[0] if len(values) == 1 else values, "text", fields, is_item=False)
    except json.JSONDecodeError as error:
        raise InkwrightError(
            f"{source.name} is not valid JSON at line {error.lineno}, column {error.colno}."
        ) from error
    except (RecursionError, ValueError) as error:
        raise InkwrightError(f"{source.name} has JSON too deep or too large to read.") from error
    return fields


def _json_values(text: str) -> Iterator[object]:
    """One value for JSON, and many for JSON Lines."""
    decoder, position = json.JSONDecoder(strict=False), 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        value, position = decoder.raw_decode(text, space.end())
        yield value


def _collect(value: object, name: str, fields: Fields, is_item: bool) -> None:
    """`is_item` is whether this is part of one text, or else of what wraps the collection."""
    if isinstance(value, str):
        # JSON can hold half a surrogate pair, which nothing else can.
        fields[name].append(value.encode(errors="replace").decode())
    elif isinstance(value, dict):
        is_collection = not is_item and len(value) >= MIN_DOCUMENTS  # Keyed by title or by id.
        for key, inner in value.items():
            _collect(inner, name if is_collection else key, fields, is_item or is_collection)
    elif isinstance(value, list):
        if is_item and value and all(isinstance(line, str) for line in value):
            _collect("\n".join(value), name, fields, is_item)
        else:
            for inner in value:
                _collect(inner, name, fields, is_item=True)


def _is_tabbed(text: str) -> bool:
    """Spreadsheets save "Unicode text" as a .txt file of tab-separated columns."""
    lines = [line.strip() for line in text[:20_000].splitlines() if line.strip()]
    return sum("\t" in line for line in lines) > 0.8 * len(lines)


def _table_fields(source: Source, fits: Callable[[str], bool]) -> Fields:
    csv.field_size_limit(max(csv.field_size_limit(), len(source.text)))
    delimiter = max(_DELIMITERS, key=lambda delimiter: _regularity(source.text, delimiter))
    header: list[str] = []
    columns: dict[int, list[str]] = defaultdict(list)
    for row in _rows(source.text, delimiter):
        if not columns and not any(map(fits, row)):
            header = row  # Of the rows above the text, the last names the columns.
            continue
        for index, cell in enumerate(row):
            if cell.strip():
                columns[index].append(cell)
    names = [cell.strip() for cell in header]

    def name_of(index: int) -> str:
        is_named = index < len(names) and names[index] and names.count(names[index]) == 1
        return names[index] if is_named else str(index + 1)

    return {name_of(index): cells for index, cells in columns.items()}


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    return (row for row in reader if "".join(row).strip())


def _regularity(text: str, delimiter: str) -> float:
    """The share of rows that split into the same number of cells. One column is a weak answer."""
    widths = Counter(len(row) for row in islice(_rows(text, delimiter), _SAMPLE))
    shares = (rows / widths.total() if width > 1 else 0.7 for width, rows in widths.items())
    return max(shares, default=0)
