"""Finding the one column of a table, or field of a record, that holds the text."""

import csv
import io
import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import islice

from inkwright.engines.corpus.documents import MIN_DOCUMENTS
from inkwright.engines.corpus.files import Source
from inkwright.models.errors import InkwrightError

Fields = dict[str, list[str]]

MAX_LINE_CHARACTERS = 1_000_000  # Except in JSON, which is often all one line.

_DELIMITERS = "\t;,|"
_JSON_START = re.compile(r'\s*(\{\s*"|\[\s*["{\[\]])')
_SPACE = re.compile(r"\s*")
_SAMPLE = 200
_RIVAL_SHARE = 0.5
_FEWEST_PARTS = 3  # Two texts side by side are more likely rivals than parts of one.
_PROMPTERS = ("system", "user", "human")  # In a chat data set, the text is the reply.


def find_texts(source: Source, fits: Callable[[str], bool], field: str | None) -> list[str] | None:
    """The values of the field whose content `fits`, or None if the source is plain text."""
    name = source.name.lower()
    if name.endswith((".json", ".jsonl", ".ndjson")) or _JSON_START.match(source.text):
        fields = _json_fields(source)
    elif max(map(len, source.text.split("\n"))) > MAX_LINE_CHARACTERS:
        raise InkwrightError(
            "{name} has a line of over {most:,} characters.",
            name=source.name,
            most=MAX_LINE_CHARACTERS,
        )
    elif name.endswith((".csv", ".tsv")) or _is_tabbed(source.text):
        fields = _table_fields(source, fits)
    else:
        return None
    if field is not None and field in fields:
        return fields[field]
    sizes = {name: _fitting_size(values, fits) for name, values in fields.items()}
    most = max(sizes.values(), default=0)
    if not most:
        return []
    if field is not None:
        raise InkwrightError(
            "{name} has no field {field}, only {fields}.",
            name=source.name,
            field=field,
            fields=_listed(fields),
        )
    if _are_titles(fields, sizes):
        return [value for values in fields.values() for value in values if fits(value)]
    rivals = {name: fields[name] for name, size in sizes.items() if size >= most * _RIVAL_SHARE}
    if len(rivals) > 1:
        raise InkwrightError(
            "{name} has text in {fields}: choose one with the field option.",
            name=source.name,
            fields=_listed(rivals),
        )
    return next(iter(rivals.values()))


def _are_titles(fields: Fields, sizes: dict[str, int]) -> bool:
    """The name of a field recurs, and holds most of the text. A title or an author does neither."""
    with_text = [name for name, size in sizes.items() if size]
    recurring = sum(len(fields[name]) > 1 for name in with_text)
    is_spread = len(with_text) >= _FEWEST_PARTS and 2 * max(sizes.values()) < sum(sizes.values())
    return is_spread and 2 * recurring < len(with_text)


def _fitting_size(values: list[str], fits: Callable[[str], bool]) -> int:
    stride = len(values) // _SAMPLE + 1
    return stride * sum(len(value) for value in values[::stride] if fits(value))


def _listed(fields: Fields) -> str:
    return ", ".join(name[:40] for name in islice(fields, 10))


def _json_fields(source: Source) -> Fields:
    fields: Fields = defaultdict(list)
    try:
        values = list(_json_values(source.text))
        _collect(values[0] if len(values) == 1 else values, "text", fields, is_outermost=True)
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
    return fields


def _json_values(text: str) -> Iterator[object]:
    """One value for JSON, and many for JSON Lines."""
    decoder, position = json.JSONDecoder(strict=False), 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        value, position = decoder.raw_decode(text, space.end())
        yield value


def _collect(value: object, name: str, fields: Fields, is_outermost: bool = False) -> None:
    if isinstance(value, str):
        # JSON can hold half a surrogate pair, which nothing else can.
        fields[name].append(value.encode(errors="replace").decode())
    elif isinstance(value, dict):
        if value.get("role", value.get("from")) in _PROMPTERS:
            return
        match value:
            case {"columns": [*names], "data": [*rows]} if all(type(row) is list for row in rows):
                value = {"": [dict(zip(map(str, names), row, strict=False)) for row in rows]}
        is_collection = _is_keyed_by_item(value, is_outermost)
        for key, inner in value.items():
            _collect(inner, name if is_collection else key, fields)
    elif isinstance(value, list):
        if not is_outermost and value and all(isinstance(line, str) for line in value):
            _collect("\n".join(value), name, fields)
        else:
            for inner in value:
                _collect(inner, name, fields)


def _is_keyed_by_item(value: Mapping[str, object], is_outermost: bool) -> bool:
    """Whether keys are row numbers, titles or authors, and not the names of fields."""
    if all(key.isdigit() for key in value):
        return True
    lengths = [len(inner) for inner in value.values() if isinstance(inner, list)]
    are_groups = len(lengths) == len(value) and len(set(lengths)) > 1  # Columns are of one length.
    return is_outermost and (are_groups or len(value) >= MIN_DOCUMENTS)


def _is_tabbed(text: str) -> bool:
    """Spreadsheets save "Unicode text" as a .txt file of tab-separated columns."""
    widths = [sum(map(bool, row)) for row in _rows(text[:20_000], "\t")]
    return sum(width > 1 for width in widths) > 0.8 * len(widths)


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
    if not columns:  # Each cell may be one line of a poem.
        return {"1": ["\n".join(row) for row in _rows(source.text, delimiter)]}
    names = [cell.strip() for cell in header]
    uses = Counter(names)

    def name_of(index: int) -> str:
        is_named = index < len(names) and names[index] and uses[names[index]] == 1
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
