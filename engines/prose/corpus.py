"""Finding the story in a corpus: its paragraphs, without licences, headings or credits."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import chain, dropwhile, pairwise

from inkwright.engines.corpus.documents import MIN_DOCUMENTS, Corpus
from inkwright.engines.corpus.files import Source, single_spaced
from inkwright.engines.corpus.markup import without_markup
from inkwright.engines.corpus.records import find_texts
from inkwright.language import say
from inkwright.models.errors import InkwrightError
from inkwright.models.prose.tokenizers import straighten

LONGEST_PARAGRAPH = 5_000  # A longer one is divided between sentences.

_GUTENBERG_START = re.compile(r"^\*{3} ?START OF TH\w+ PROJECT GUTENBERG[^*]{0,400}\*+", re.M)
_GUTENBERG_END = re.compile(
    r"^(\*{3} ?END OF TH\w+|End of( the| this)?) Project Gutenberg", re.M | re.I
)
_CREDIT = re.compile(
    r"project gutenberg|https?://|www\.|\be-?(text|book)\b|proofreading team|transcriber'?s? note"
    r"|^(produced|illustrated) by|^(\w+: )?printed by",
    re.IGNORECASE,
)
_GARBLED = re.compile("â€|Ã[¡-¿]|\ufffd")  # What is left of UTF-8 that was read as something else.
_EDITORS_TAG = re.compile(r"\[(?:Illustration|Footnote|Sidenote|Pg )[^\[\]]{0,1000}\]|\[\d+\]")
_ITALICS = re.compile(r"(?<![^\W_])_+|_+(?![^\W_])")
_HEADING = re.compile(
    r"(CHAPTER|Chapter|PART|BOOK) [IVXLC\d]+\b.{0,80}|#+ .*|第.{1,6}[章回卷]\b.{0,40}"
)
_SENTENCE_MARK = re.compile(r"[.!?…。！？।؟]")
_CLOSED = re.compile(r"""[.!?…:。！？：।؟]["'”’」』)*]*$""")
_SHORT_PIECE = 300
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")  # Chinese and Japanese.
_SHORTEST_REPEAT = 60  # A shorter paragraph ("Yes," said Alice.) may well come twice.


def read_paragraphs(sources: Sequence[Source], field: str | None = None) -> Corpus:
    corpus = Corpus(say("paragraphs"))
    seen: set[str] = set()
    found = ((s, p) for s in sources for text in texts_of([s], field) for p in _paragraphs(text))
    for source, paragraph in found:
        if _CREDIT.search(paragraph):
            corpus.skipped[say("credits or links")] += 1
        elif _GARBLED.search(paragraph):
            corpus.skipped[say("garbled by a wrong encoding")] += 1
        elif _is_heading(paragraph):
            corpus.skipped[say("headings")] += 1
        elif len(paragraph) >= _SHORTEST_REPEAT and paragraph in seen:
            corpus.skipped[say("repeated")] += 1
        else:
            seen.add(paragraph)
            for piece in _divided(paragraph, LONGEST_PARAGRAPH):
                corpus.documents.append(piece)
                corpus.sources.setdefault(piece, source.path)
    if len(corpus.documents) < MIN_DOCUMENTS:  # A story that was saved without its line breaks.
        pieces = (_divided(paragraph, _SHORT_PIECE) for paragraph in corpus.documents)
        corpus.documents = list(chain.from_iterable(pieces))
    if not corpus.documents:
        raise InkwrightError("There is no prose here: the continue engine learns from sentences.")
    return corpus


def texts_of(sources: Sequence[Source], field: str | None) -> Iterator[str]:
    for source in sources:
        texts = find_texts(source, _holds_prose, field)
        yield from [source.text] if texts is None else texts


def _holds_prose(text: str) -> bool:
    return len(text.encode()) >= 30 and bool(_SENTENCE_MARK.search(text)) and "://" not in text[:9]


def _is_heading(paragraph: str) -> bool:
    if _HEADING.fullmatch(paragraph) or not any(map(str.isalpha, paragraph)):
        return True
    is_short = len(paragraph.encode()) < 80
    has_punctuation = _SENTENCE_MARK.search(paragraph) or paragraph[-1] in ",;:—\"'，：；"
    return is_short and (not has_punctuation or (paragraph.isupper() and paragraph[0].isalpha()))


def _divided(paragraph: str, most: int) -> list[str]:
    pieces = re.findall(rf".{{1,{most}}}(?:$|(?<=[.!?。！？]))|.{{{most}}}", paragraph)
    return list(filter(None, map(str.strip, pieces)))


def _paragraphs(text: str) -> Iterator[str]:
    """A file may hold several Gutenberg books, each between a header and a licence."""
    whole, *books = _GUTENBERG_START.split(single_spaced(unicodedata.normalize("NFC", text)))
    for book in books or [whole]:
        story = straighten(without_markup(_GUTENBERG_END.split(book, maxsplit=1)[0]))
        story = _ITALICS.sub("", _EDITORS_TAG.sub("", story)).replace("--", "—")
        blocks = _unwrapped(textwrap.dedent(story).split("\n"))
        paragraphs = filter(None, (" ".join(block.split()) for block in blocks))
        # Such a book opens with its title page, dedication and contents.
        yield from dropwhile(_is_front_matter, paragraphs) if books else paragraphs


def _is_front_matter(paragraph: str) -> bool:
    words = paragraph.split()
    is_mostly_capitals = 2 * sum(word.lstrip('"')[:1].isupper() for word in words) > len(words)
    return len(paragraph.encode()) < 80 or is_mostly_capitals or bool(_CREDIT.search(paragraph))


def _unwrapped(lines: list[str]) -> Iterator[str]:
    """Paragraphs, whether they stand one to a line or were wrapped at a fixed width."""
    lines = [line.rstrip() for line in lines]
    continued = [line for line, following in pairwise(lines) if line and following[:1].strip()]
    broken = sorted(len(line) for line in continued if not _CLOSED.search(line))
    width = broken[len(broken) * 9 // 10] if broken else 0
    # Wrapped lines mostly break in mid-sentence, and near one width.
    if 2 * sum(0.75 * width <= length <= 200 for length in broken) <= len(continued):
        yield from lines
        return
    has_gaps = lines.count("") > len(lines) / 50
    paragraph: list[str] = []
    for line, following in pairwise([*lines, ""]):
        paragraph.append(line.strip() + ("" if _UNSPACED.match(line[-1:]) else " "))
        is_last = len(line) < 0.75 * width or following[:1].isspace()
        if not following or (not has_gaps and is_last):
            yield "".join(paragraph)
            paragraph = []
