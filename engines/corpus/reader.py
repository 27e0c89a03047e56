"""What every engine's reader does: gather documents, and stop rather than lose or guess."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Literal, NamedTuple

from inkwright.engines.corpus.documents import MIN_DOCUMENTS, Corpus
from inkwright.engines.corpus.files import Source
from inkwright.engines.corpus.gutenberg import books_in
from inkwright.engines.corpus.layouts import Fit, Layout, described
from inkwright.engines.corpus.markers import Markers
from inkwright.engines.corpus.markup import rows_of
from inkwright.engines.corpus.records import (
    Entry,
    Fits,
    entries_of,
    has_records,
    require_fields,
    require_short_lines,
)
from inkwright.engines.corpus.skips import Skips
from inkwright.language import say
from inkwright.models.errors import InkwrightError

MOST_LOST = 0.2  # Of the text.

_SAMPLE = 200


class Extract(NamedTuple):
    """A file's text, one book of it, or a record's."""

    kind: Literal["text", "book", "record"]
    rows: list[str]
    title: str
    key: str


class LayoutNeeded(InkwrightError):
    """A refusal to go on until the user names a layout. What was read can still be reported."""

    def __init__(self, message: str, corpus: Corpus) -> None:
        super().__init__(message)
        self.corpus = corpus


class CorpusReader(ABC):
    def __init__(
        self, layouts: Sequence[Layout], sources: Sequence[Source], field: str | None
    ) -> None:
        if any(source.layout not in (None, *layouts) for source in sources):
            raise InkwrightError(
                "{name} should be one of {choices}.", name="layout", choices=", ".join(layouts)
            )
        require_fields(sources, field)
        self.corpus = Corpus("")
        self.skips = Skips(self.corpus.skipped, self.corpus.examples)
        self.files = len(sources)
        self.has_many_files = len(sources) >= MIN_DOCUMENTS  # So one may be a single document.
        self._layouts, self._field = layouts, field
        self._is_chosen = any(source.layout for source in sources)
        self._sizes: Counter[Fit] = Counter()

    @abstractmethod
    def unit(self, count: int) -> str:
        """What that many documents are called."""

    def extracts(self, source: Source, fits: Fits) -> Iterator[Extract]:
        kind: Literal["text", "book", "record"] = "record"
        if has_records(source):
            entries = entries_of(source, fits, self._field, self.skips)
        else:
            require_short_lines(source)
            books = books_in(source.text, self.skips)
            kind, entries = "book" if books else "text", map(Entry, books or [source.text])
        head = list(islice(entries, _SAMPLE))
        sample = (entry.text[:50_000].split("\n") for entry in head)
        markers = Markers(list(islice(chain.from_iterable(sample), _SAMPLE)), self.skips)
        for text, title, key in chain(head, entries):
            yield Extract(kind, rows_of(text, markers, self.skips), title, key)

    def layout(self, source: Source, detected: Fit) -> Layout:
        fit = Fit(source.layout) if source.layout else detected
        self._sizes[fit] += len(source.text)
        return fit.layout

    def add(self, document: str, title: str, source: Source) -> None:
        self.corpus.documents.append(document)
        self.corpus.sources.setdefault(document, source.path or source.name)
        if title:
            self.corpus.titles.setdefault(document, title)

    def finish(self) -> Corpus:
        """A user who has named the layout has seen these refusals, or needs none."""
        fits = [fit for fit, _ in self._sizes.most_common()]
        self.corpus.layouts = list(dict.fromkeys(fit.layout for fit in fits))
        self.corpus.unit = self.unit(len(self.corpus.documents))
        if fits and not self._is_chosen:
            self._require_one_fit([fit for fit in fits if fit.rival])
            self._require_little_lost(fits[0].layout)
        return self.corpus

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
                others=", ".join(described(other) for other in self._layouts if other != layout),
            )
            raise LayoutNeeded(message, self.corpus)
