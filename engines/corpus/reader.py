"""What every engine's reader does: gather documents, and stop rather than lose or guess."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from inkwright.engines.corpus.documents import MIN_DOCUMENTS, Corpus
from inkwright.engines.corpus.files import Source
from inkwright.engines.corpus.gutenberg import books_in
from inkwright.engines.corpus.json_records import is_json
from inkwright.engines.corpus.layouts import Fit, Layout, described
from inkwright.engines.corpus.markers import Markers
from inkwright.engines.corpus.markup import rows_of
from inkwright.engines.corpus.records import Entry, entries_of, has_records, require_fields
from inkwright.engines.corpus.skips import Skips
from inkwright.engines.corpus.tables import Fits
from inkwright.language import say
from inkwright.models.errors import InkwrightError

MOST_LOST = 0.2  # Of the text.
MAX_LINE_CHARACTERS = 1_000_000  # Except in JSON, which is often all one line.

_SAMPLE = 200
_ENDLESS_LINE = re.compile(f"^.{{{MAX_LINE_CHARACTERS + 1}}}", re.MULTILINE)


class Extract(NamedTuple):
    """The rows of a whole file, of one Project Gutenberg book in it, or of one record."""

    rows: list[str]
    title: str
    key: str
    is_book: bool
    is_record: bool


class LayoutNeeded(InkwrightError):
    """A refusal to go on until the user names a layout. What was read can still be reported."""

    def __init__(self, message: str, corpus: Corpus) -> None:
        super().__init__(message)
        self.corpus = corpus


class CorpusReader(ABC):
    layouts: Sequence[Layout]
    source: Source  # The one in hand.

    def __init__(self, sources: Sequence[Source], field: str | None) -> None:
        if any(source.layout not in (None, *self.layouts) for source in sources):
            choices = ", ".join(self.layouts)
            raise InkwrightError(
                "{name} should be one of {choices}.", name="layout", choices=choices
            )
        require_fields(sources, field)
        self.sources, self._field = sources, field
        self.corpus = Corpus("")
        self.skips = Skips(self.corpus.skipped, self.corpus.examples)
        self.has_many_files = len(sources) >= MIN_DOCUMENTS  # So one may be a single document.
        self._sizes: Counter[Fit] = Counter()

    @abstractmethod
    def read_source(self) -> None:
        """Choose a layout for the source in hand, and add its documents."""

    @abstractmethod
    def finish(self) -> None:
        """Name the corpus's unit, or refuse it as not this engine's kind of text."""

    def read(self) -> Corpus:
        for source in self.sources:
            self.source = source
            self.read_source()
        fits = [fit for fit, _ in self._sizes.most_common()]
        self.corpus.layouts = list(dict.fromkeys(fit.layout for fit in fits))
        self.finish()
        # A user who has named the layout has seen these refusals, or needs none.
        if not any(source.layout for source in self.sources):
            self._require_one_fit([fit for fit in fits if fit.rival])
            self._require_little_lost(fits[0].layout)
        return self.corpus

    def extracts(self, fits: Fits, edit: Callable[[str], str] = str) -> Iterator[Extract]:
        """`edit` sees each one's text before its markup is removed."""
        source, books = self.source, []
        if not is_json(source) and _ENDLESS_LINE.search(source.text):
            raise InkwrightError(
                "{name} has a line of over {most:,} characters.",
                name=source.name,
                most=MAX_LINE_CHARACTERS,
            )
        if is_record := has_records(source):
            entries = entries_of(source, fits, self._field, self.skips)
        else:
            books = books_in(source.text, self.skips)
            entries = map(Entry, books or [source.text])
        head = list(islice(entries, _SAMPLE))
        sample = (entry.text[:50_000].split("\n") for entry in head)
        markers = Markers(list(islice(chain.from_iterable(sample), _SAMPLE)), self.skips)
        for text, title, key in chain(head, entries):
            rows = rows_of(edit(text), markers, self.skips)
            yield Extract(rows, title, key, bool(books), is_record)

    def choose_layout(self, detected: Fit) -> Layout:
        fit = Fit(self.source.layout) if self.source.layout else detected
        self._sizes[fit] += len(self.source.text)
        return fit.layout

    def add(self, document: str, title: str) -> None:
        self.corpus.documents.append(document)
        self.corpus.sources.setdefault(document, self.source.path or self.source.name)
        if title:
            self.corpus.titles.setdefault(document, title)

    def _require_one_fit(self, unsure: list[Fit]) -> None:
        if sum(self._sizes[fit] for fit in unsure) > MOST_LOST * self._sizes.total():
            first, second = (described(layout) for layout in unsure[0] if layout)
            message = say(
                "Two layouts fit about equally: set layout to {first} or to {second}.",
                first=first,
                second=second,
            )
            raise LayoutNeeded(message, self.corpus)

    def _require_little_lost(self, layout: Layout) -> None:
        lost = self.skips.lost
        share = lost.total() / (lost.total() + sum(map(len, self.corpus.documents)) or 1)
        if share > MOST_LOST:
            message = say(
                "{share:.0%} of the text would be left out, mostly as “{reason}”: set layout to"
                " {layout} to accept that, or try {others}.",
                share=share,
                reason=lost.most_common(1)[0][0],
                layout=layout,
                others=", ".join(described(other) for other in self.layouts if other != layout),
            )
            raise LayoutNeeded(message, self.corpus)
