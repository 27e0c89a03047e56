"""What a book has besides its story: front matter, headings, credits and editors' tags."""

import re

from inkwright.engines.corpus.rows import SENTENCE_MARKS, ends_a_sentence, is_capitalised

EDITORS_TAG = re.compile(r"\[(?:(?:Illustration|Footnote|Sidenote|Pg )[^\[\]]{0,1000}|\d+)\]")

_CREDIT = re.compile(
    r"\W{0,3}(?:(?:Produced|Transcribed|Scanned|E-?text prepared|This e-?(?:book|text) was \w+) by"
    r".{0,300}(?:Proofread|pgdp|Gutenberg)|(?i:transcriber'?s?'? notes?\b))",
    re.DOTALL,
)
_PRINTERS_LINE = re.compile(
    r"(?:\w+: )?(?:produced|illustrated|printed) by|.*project gutenberg", re.I
)
_NUMBER = r"(?:[IVXLC]+|\d+|(?i:one|two|three|four|five|six|seven|eight|nine|ten|\w+teen))"
_CHAPTER = re.compile(
    rf"(?:CHAPTER|Chapter|PART|Part|BOOK|Book|ACT|Act|SCENE|Scene) {_NUMBER}\b"
    r"(?:[-—.: ]+[^a-z\s].{0,80}|\.)?|(?:[IVXLC]+|\d+)\.?|第.{1,6}[章回卷节節]\b.{0,40}"
)
_ANY_MARK = re.compile(f"[{SENTENCE_MARKS}，：；、]")
_SENTENCE_WITHIN = re.compile(r"(?:\w{3}|\d)[.!?] ")  # Not after an initial, or Mr.
_SHORT_BYTES = 80


def is_chapter_heading(paragraph: str) -> bool:
    return bool(_CHAPTER.fullmatch(paragraph))


def is_like_a_title(paragraph: str) -> bool:
    """A guess, and so only for a text whose other paragraphs are sentences or stanzas."""
    if len(paragraph) >= _SHORT_BYTES or "\n" in paragraph or not paragraph[0].isalnum():
        return False
    if paragraph[-1] in ",;:—\"'!?" or len(paragraph.encode()) >= _SHORT_BYTES:
        return False
    if paragraph.lower() == paragraph.upper():  # A script without capitals.
        return not _ANY_MARK.search(paragraph)
    is_phrase = not (ends_a_sentence(paragraph) or _SENTENCE_WITHIN.search(paragraph))
    return paragraph.isupper() or (is_phrase and _is_mostly_capitals(paragraph))


def is_credit(paragraph: str, is_in_a_book: bool) -> bool:
    is_printers = is_in_a_book and len(paragraph) < 300 and _PRINTERS_LINE.match(paragraph)
    return bool(_CREDIT.match(paragraph) or (is_printers and _is_mostly_capitals(paragraph)))


def front_matter_length(paragraphs: list[str]) -> int:
    """A Project Gutenberg book opens with credits, a title page, a dedication and contents."""

    def is_story(paragraph: str) -> bool:
        is_sentence = ends_a_sentence(paragraph, ":,;—") or "\n" in paragraph
        is_apparatus = _is_mostly_capitals(paragraph) or _PRINTERS_LINE.match(paragraph)
        return is_sentence and not (is_apparatus or _CREDIT.match(paragraph))

    long = (n for n, p in enumerate(paragraphs) if len(p.encode()) >= _SHORT_BYTES and is_story(p))
    start = next(long, 0)
    while start and is_story(paragraphs[start - 1]):
        start -= 1
    return start


def _is_mostly_capitals(paragraph: str) -> bool:
    words = [word for word in paragraph.split() if len(word) > 3] or paragraph.split()
    return sum(map(is_capitalised, words)) > 0.6 * len(words)
