"""Finding, among the columns of a table or the fields of records, the text and its title."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

from inkwright.engines.corpus.files import Source
from inkwright.engines.corpus.json_records import is_json, json_records
from inkwright.engines.corpus.rows import share
from inkwright.engines.corpus.skips import Skips
from inkwright.engines.corpus.tables import Fits, Record, is_table, table_records
from inkwright.language import say
from inkwright.models.errors import InkwrightError

MAX_TITLE_CHARACTERS = 200

_SAMPLE_RECORDS = 1_000
_SAMPLE_VALUES = 100
_RIVAL_SHARE = 0.5
_PROMPT = re.compile(r"prompt|instruction|input|question|system", re.IGNORECASE)
_PART = re.compile(r"(\D+?)[ _]?\d+|[上下]([联聯阕闋片])|第.([句联聯段])")
_TITLES = [  # The best first. A 词 goes by its tune.
    re.compile(r"rhythmic|tune|cipai|[词詞曲]牌名?", re.IGNORECASE),
    re.compile(r".*title|.*[题題]目?|[诗詩歌篇书書]名|名[称稱]", re.IGNORECASE),
    re.compile(r"(song|track|poem|story|book)[ _]?(name)?|name", re.IGNORECASE),
]
_IDENTIFIER = re.compile(r".*(id|number|[编編序][号號])", re.IGNORECASE)
_UNNAMED = re.compile(r"\d+|[A-Z]")  # A column's name, where the table gave it none.


class Entry(NamedTuple):
    text: str
    title: str = ""
    key: str = ""  # Neighbours with the same one may be parts of one document.


def has_records(source: Source) -> bool:
    return is_json(source) or is_table(source)


def require_fields(sources: Sequence[Source], field: str | None) -> None:
    if field is not None and sources and not any(map(has_records, sources)):
        raise InkwrightError(
            "{name} has no columns or fields: leave out the field option.", name=sources[0].name
        )


def entries_of(source: Source, fits: Fits, field: str | None, skips: Skips) -> Iterator[Entry]:
    """The values of `field`, or else of the field whose content `fits`."""
    records = json_records(source) if is_json(source) else table_records(source, fits, field, skips)
    sample = list(islice(filter(None, records), _SAMPLE_RECORDS))
    columns: dict[str, list[str]] = defaultdict(list)
    for record in sample:
        for name, value in record.items():
            columns[name].append(value)
    names = _text_fields(source.name, columns, sample, fits, field)
    if not names:
        skips.add(say("tables without such text"), source.name)
        return
    title = _title_field(columns, names)
    keys = [name for name in columns if name == title or _is_shared_id(name, columns[name])]
    # Sentences make a paragraph, and lines a poem.
    gap = " " if re.search("(?i)sent", names[0]) else "\n"
    other_fields, textless = say("values in other fields"), say("records without the text field")
    for record in chain(sample, records):
        key = "\t".join([record.get(name, "") for name in keys])
        text = gap.join([record.pop(name) for name in names if name in record])
        is_title = text and len(record.get(title, "")) <= MAX_TITLE_CHARACTERS
        heading = record.pop(title, "").strip() if is_title else ""
        for name, value in record.items():
            if not text and not field and name not in columns and fits(value):
                skips.lose(textless, f"{name}: {value}")
            else:
                skips.add(other_fields, f"{name}: {value}")
        if text:
            yield Entry(text, heading, key)


def _text_fields(
    file: str, columns: dict[str, list[str]], sample: list[Record], fits: Fits, field: str | None
) -> list[str]:
    """Usually one. Numbered fields such as line1 and line2 are the parts of one text."""
    if field is not None and (same := [n for n in columns if n.casefold() == field.casefold()]):
        return [field] if field in same else same[:1]
    groups: dict[str, list[str]] = defaultdict(list)
    for name in columns:
        part = _PART.fullmatch(name)
        groups[f"{part[part.lastindex or 0]}…" if part else name].append(name)
    candidates = [
        sorted(g, key=_part_number) for g in groups.values() if not _PROMPT.fullmatch(g[0])
    ]
    sizes = [_fitting_size(sample, names, fits) for names in candidates]
    most = max(sizes, default=0)
    if not most:  # Each cell may be one line of a poem, and a lone column is the text.
        everything = list(columns)
        is_lone = len(columns) == 1 and share(len(v) > 3 for v in columns[everything[0]]) > 0.2
        is_text = is_lone or _fitting_size(sample, everything, fits)
        candidates, sizes = ([everything], [1]) if is_text else ([], [])
    if field is not None and candidates:
        raise InkwrightError(
            "{name} has no field {field}, only {fields}.",
            name=file,
            field=field,
            fields=_listed(list(columns)),
        )
    rivals = [n for n, size in zip(candidates, sizes, strict=True) if size >= most * _RIVAL_SHARE]
    if len(rivals) > 1:
        raise InkwrightError(
            "{name} has text in {fields}: choose one with the field option.",
            name=file,
            fields=_listed([names[0] for names in rivals]),
        )
    return rivals[0] if rivals else []


def _part_number(name: str) -> int:
    return int(number[0]) if (number := re.search(r"\d{1,9}$", name)) else name.startswith("下")


def _fitting_size(sample: list[Record], names: list[str], fits: Fits) -> int:
    """A value that recurs, as an album's name does, counts once."""
    texts = ("\n".join([record[name] for name in names if name in record]) for record in sample)
    distinct = list(dict.fromkeys(filter(None, texts)))
    stride = len(distinct) // _SAMPLE_VALUES + 1
    return stride * sum(len(text) for text in distinct[::stride] if fits(text))


def _title_field(columns: dict[str, list[str]], text_fields: list[str]) -> str:
    """By its name. Among columns that have none, the title is the most varied short one."""
    others = [name for name in columns if name not in text_fields]
    for pattern in _TITLES:
        if named := next(filter(pattern.fullmatch, others), None):
            return named
    short = [
        name
        for name in filter(_UNNAMED.fullmatch, others)
        if share(len(value) < 60 and any(map(str.isalpha, value)) for value in columns[name]) > 0.8
    ]
    return max(short, key=lambda name: len(set(columns[name])), default="")


def _is_shared_id(name: str, values: list[str]) -> bool:
    return bool(_IDENTIFIER.fullmatch(name)) and share(a == b for a, b in pairwise(values)) > 0.4


def _listed(names: list[str]) -> str:
    return ", ".join(name[:40] for name in names[:10])
