"""Records from a table: its delimiter, its header and its rows."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from statistics import median_high

from inkwright.engines.corpus.files import Source
from inkwright.engines.corpus.rows import share
from inkwright.engines.corpus.skips import Skips
from inkwright.language import say
from inkwright.models.errors import InkwrightError

Record = dict[str, str]
Fits = Callable[[str], bool]  # Whether a value is the kind of text that an engine learns.

MAX_COLUMNS = 1_000

_DELIMITERS = "\t;,|"
_SAMPLE_ROWS = 200
_MOST_TITLE_ROWS = 20
_SAMPLE_CHARACTERS = 50_000
_ROW = re.compile(r"[^\n]*\n|[^\n]+")
_LABEL = re.compile(r"[^\W\d][\w.#/()-]{0,29}(?: [\w#/():-]{1,20}){0,2}")
_TEXT_LABEL = re.compile(r"(?i)text|content|body|poem|lyrics?|story|[内內]容|正文|[诗詩词詞]文")
_CHINESE_RECORD = re.compile(r"(?:[^,。]{1,50},){2,5}[^,。]*。[^,]*")  # Its own commas are wide.
_EXCEL_DELIMITER = re.compile(r"sep=.\n")


def is_table(source: Source) -> bool:
    """Spreadsheets also save tables as .txt files, with tabs."""
    if source.table is not None or source.name.lower().endswith((".csv", ".tsv")):
        return True
    if share(sum(map(bool, row)) > 1 for row in _sample(source.text, "\t")) > 0.8:
        return True
    if share(map(_CHINESE_RECORD.fullmatch, source.text[:5_000].splitlines())) > 0.9:
        return True
    header = re.split("[,;|]", source.text[:200].partition("\n")[0].replace('"', ""))
    are_labels = len(header) > 1 and all(map(_LABEL.fullmatch, header))
    return are_labels and any(map(_TEXT_LABEL.fullmatch, header))


def table_records(source: Source, fits: Fits, field: str | None, skips: Skips) -> Iterator[Record]:
    """A column without a name of its own has its number for one."""
    rows = _checked(source.name, _csv_rows(source) if source.table is None else source.table)
    head = list(islice(rows, _SAMPLE_ROWS))
    start = _first_record(head, fits, field)
    for row in head[:start]:
        skips.add(say("table headers"), " ".join(row))
    header = [cell.strip() for cell in head[start - 1]] if start else []
    uses = Counter(header)
    names = [name if name and uses[name] == 1 else str(n) for n, name in enumerate(header, 1)]
    names += map(str, range(len(names) + 1, MAX_COLUMNS + 1))
    width = len(header)
    is_whole_header = width == 1 or width in map(len, head[start:])
    for cells in chain(head[start:], rows):
        if len(cells) > width and is_whole_header and source.table is None:
            cells[width - 1 :] = [", ".join(filter(None, cells[width - 1 :]))]  # Unquoted commas.
        yield {name: cell for name, cell in zip(names, cells, strict=False) if cell.strip()}


def _first_record(head: list[list[str]], fits: Fits, field: str | None) -> int:
    """The header is the first full row of labels that do not recur, with no text above it."""
    filled = [[cell.strip() for cell in row if cell.strip()] for row in head]
    usual = median_high(map(len, filled)) if filled else 0
    uses = Counter(chain.from_iterable(map(set, filled)))
    for number, cells in enumerate(filled[:_MOST_TITLE_ROWS], 1):
        are_labels = all(map(_LABEL.fullmatch, cells))
        is_named = are_labels and any(map(_TEXT_LABEL.fullmatch, cells))
        if is_named or (field in cells and not str(field).isdigit()):
            return number
        if len(cells) >= max(usual - 1, min(usual, 2)):  # A column of row numbers has no label.
            is_phrase = usual == 1 and not cells[0].isidentifier()
            if any(map(fits, cells)) or is_phrase or not are_labels:
                break
            if share(uses[cell] == 1 for cell in cells) > 0.7:
                is_poem = not "".join(cells).isascii() and fits("\n".join(cells))
                return 0 if is_poem else number
    return 0


def _checked(name: str, rows: Iterable[list[str]]) -> Iterator[list[str]]:
    for row in rows:
        if len(row) > MAX_COLUMNS:
            raise InkwrightError(
                "{name} has more than {most:,} columns.", name=name, most=MAX_COLUMNS
            )
        if any(map(str.strip, row)):
            yield row


def _csv_rows(source: Source) -> Iterator[list[str]]:
    text = (
        source.text[hint.end() :] if (hint := _EXCEL_DELIMITER.match(source.text)) else source.text
    )
    delimiter = max(_DELIMITERS, key=lambda delimiter: _regularity(text, delimiter))
    last: list[str] = []
    for last in _rows(text, delimiter):
        yield last
    if last:  # An open quotation has swallowed the final blank row, and others before it.
        raise InkwrightError(
            "{name} has a quotation mark that is never closed, before “{text}”.",
            name=source.name,
            text=last[-1].partition("\n")[0][:40],
        )


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    """A blank row is added after the last."""
    csv.field_size_limit(max(csv.field_size_limit(), len(text) + 1))
    lines = chain((line[0] for line in _ROW.finditer(text)), ["\n"])
    # Outside spreadsheets, a file with tabs has its quotation marks as part of the text.
    is_bare = delimiter == "\t" and _has_stray_quotes(text[:_SAMPLE_CHARACTERS])
    quote = None if is_bare else '"'
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, quotechar=quote)


def _has_stray_quotes(text: str) -> bool:
    return bool(re.search(r'(?:^|\t)"(?:[^"]|"")*+"[^\t\n]', text, re.MULTILINE))


def _sample(text: str, delimiter: str) -> list[list[str]]:
    rows = (row for row in _rows(text[:_SAMPLE_CHARACTERS], delimiter) if any(map(str.strip, row)))
    return list(islice(rows, _SAMPLE_ROWS))


def _regularity(text: str, delimiter: str) -> float:
    """The share of rows that split into the same number of cells. One column is a weak answer."""
    widths = Counter(map(len, _sample(text, delimiter)))
    shares = (rows / widths.total() if width > 1 else 0.7 for width, rows in widths.items())
    return max(shares, default=0)
