"""From sources to paragraphs, with an account of all that is not one."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, islice
from statistics import median

from inkwright.engines.corpus.documents import MIN_DOCUMENTS, Corpus
from inkwright.engines.corpus.files import Source
from inkwright.engines.corpus.layouts import Layout
from inkwright.engines.corpus.markup import Heading, without_emphasis
from inkwright.engines.corpus.reader import CorpusReader, Extract
from inkwright.engines.corpus.records import entries_of, has_records, require_fields
from inkwright.engines.corpus.rows import ends_a_sentence, share
from inkwright.engines.corpus.skips import Skips
from inkwright.engines.prose.corpus import apparatus
from inkwright.engines.prose.corpus.layouts import LAYOUTS, LONGEST_VERSE_LINE, LayoutParser
from inkwright.language import say
from inkwright.models.errors import InkwrightError
from inkwright.models.prose.tokenizers import straighten

LONGEST_PARAGRAPH = 5_000  # A longer one is divided between sentences.

_GARBLED = re.compile("â€|Ã[¡-¿]|\ufffd")  # What is left of UTF-8 that was read as something else.
_DASH = re.compile("--(?:-(?!-))?")
_SENTENCE_END = r"""(?<=[。！？])(?!["'」』])|(?:(?<=[.!?])|(?<=[.!?]["']))(?=\s)"""
_BREAKS = (r"\Z", rf"(?=\n)(?:{_SENTENCE_END})", r"(?=\n)", _SENTENCE_END, "(?= )", "")
_SHORT_PIECE = 300
_SHORTEST_REPEAT = 60  # A shorter paragraph ("Yes," said Alice.) may well come twice.
_SAMPLE_EXTRACTS = 300
_SAMPLE_ROWS = 3_000


def read_paragraphs(sources: Sequence[Source], field: str | None = None) -> Corpus:
    return _ProseReader(sources, field).read()


def texts_of(sources: Sequence[Source], field: str | None) -> Iterator[str]:
    """Each file's whole text, or each record's, with nothing left out."""
    require_fields(sources, field)
    for source in sources:
        if has_records(source):
            yield from (entry.text for entry in entries_of(source, _holds_prose, field, Skips()))
        else:
            yield source.text


class _ProseReader(CorpusReader):
    layouts = LAYOUTS
    _lists = 0  # Files that are lists of words. Among others, they are kept.

    def read_source(self) -> None:
        extracts = self.extracts(_holds_prose)
        head = list(islice(extracts, _SAMPLE_EXTRACTS))
        sample = _sample(head)
        parser = LayoutParser(sample)
        is_one_text = len(head) == 1 and not self.has_many_files
        layout = self.choose_layout(parser.detect(is_one_text))
        if not self.source.layout and _is_list(sample):
            self._lists += 1
            if self._lists == len(self.sources):
                raise InkwrightError(
                    "This is a list of words or names, not prose: the continue engine learns from"
                    " sentences."
                )
        is_punctuated = share(ends_a_sentence(row) for row in sample if row) > 0.4
        has_titles = layout in ("wrapped", "verse") or (layout == "lines" and is_punctuated)
        for extract in chain(head, extracts):
            self._gather(extract, self._paragraphs(extract, parser, layout), has_titles)

    def finish(self) -> None:
        corpus = self.corpus
        if not corpus.documents:
            raise InkwrightError(
                "There is no prose here: the continue engine learns from sentences."
            )
        if len(corpus.documents) < MIN_DOCUMENTS:  # A story that was saved without its line breaks.
            _divide_documents(corpus)
        sample = corpus.documents[:: len(corpus.documents) // _SAMPLE_ROWS + 1]
        lines = "\n".join(sample).split("\n")
        are_short = median(map(len, lines)) <= LONGEST_VERSE_LINE
        corpus.is_verse = are_short and share(map(ends_a_sentence, lines)) < 0.6
        count = len(corpus.documents)
        corpus.unit = {
            "verse": say("{count:stanza|stanzas}", count=count),
            "play": say("{count:speech|speeches}", count=count),
        }.get(corpus.layouts[0], say("{count:paragraph|paragraphs}", count=count))

    def _paragraphs(self, extract: Extract, parser: LayoutParser, layout: Layout) -> list[str]:
        """With the extract's declared headings among them."""
        paragraphs: list[str] = []
        for kind, run in groupby(extract.rows, type):
            if kind is Heading:
                paragraphs += run
            else:
                paragraphs += filter(None, map(self._tidy, parser.documents(layout, list(run))))
        start = apparatus.front_matter_length(paragraphs) if extract.is_book else 0
        for paragraph in paragraphs[:start]:
            self.skips.lose(say("front matter"), paragraph)
        return paragraphs[start:]

    def _tidy(self, text: str) -> str:
        if "[" in text:
            text = self.skips.remove(say("editors' tags"), apparatus.EDITORS_TAG, text)
        text = without_emphasis(text, self.skips)
        text = _DASH.sub("—", text if text.isascii() else straighten(text))
        return "\n".join(filter(None, [" ".join(line.split()) for line in text.split("\n")]))

    def _gather(self, extract: Extract, paragraphs: list[str], has_titles: bool) -> None:
        skips, title, is_titled = self.skips, extract.title, False
        has_titles = has_titles and not extract.is_record
        for paragraph in paragraphs:
            if isinstance(paragraph, Heading) or apparatus.is_chapter_heading(paragraph):
                skips.add(say("headings"), paragraph)
                title = extract.title or str(paragraph)
            elif apparatus.is_credit(paragraph, extract.is_book):
                skips.add(say("credits"), paragraph)
            elif has_titles and apparatus.is_like_a_title(paragraph):
                skips.lose(say("headings"), paragraph)
                title = paragraph
            elif not paragraph.isascii() and _GARBLED.search(paragraph):
                skips.lose(say("garbled by a wrong encoding"), paragraph)
            else:
                for piece in _divided(paragraph, LONGEST_PARAGRAPH):
                    if len(piece) >= _SHORTEST_REPEAT and piece in self.corpus.sources:
                        skips.add(say("repeated"), piece)
                    else:
                        self.add(piece, title)
                        is_titled = is_titled or self.corpus.titles.get(piece) == extract.title
        if extract.title and not is_titled:
            skips.add(say("headings"), extract.title)


def _sample(extracts: list[Extract]) -> list[str]:
    """Rows from the middle, where there is no front matter."""
    most = _SAMPLE_ROWS // (len(extracts) or 1) + 20
    sample: list[str] = []
    for extract in extracts:
        start = max(0, (len(extract.rows) - most) // 2)
        rows = extract.rows[start : start + most]
        sample += [*("" if isinstance(row, Heading) else row for row in rows), ""]
    return sample


def _holds_prose(text: str) -> bool:
    is_unspaced = len(text[:20].encode()) > 2 * len(text[:20])
    has_words = is_unspaced or text.count(" ", 0, 1000) >= 3
    return has_words and len(text.encode()) >= 20 and "://" not in text[:9]


def _is_list(sample: list[str]) -> bool:
    def is_item(row: str) -> bool:
        most = 30 if row.lower() != row.upper() else 4
        return len(row.split()) <= 2 and len(row) <= most and not ends_a_sentence(row)

    return share(is_item(row.strip()) for row in sample if row) > 0.9


def _divide_documents(corpus: Corpus) -> None:
    pieces = {whole: _divided(whole, _SHORT_PIECE) for whole in corpus.documents}
    corpus.documents = [piece for whole in corpus.documents for piece in pieces[whole]]
    corpus.titles, corpus.sources = (
        {piece: value for whole, value in by_document.items() for piece in pieces[whole]}
        for by_document in (corpus.titles, corpus.sources)
    )


def _divided(paragraph: str, most: int) -> list[str]:
    """At the best kind of break that there is: a line is kept whole, and then a sentence."""
    if len(paragraph) <= most:
        return [paragraph]
    pattern = "|".join(f".{{1,{most}}}(?:{end})" for end in _BREAKS)
    return list(filter(None, map(str.strip, re.findall(pattern, paragraph, re.DOTALL))))
