"""What an anthology prints around its poems: notes, translations, pinyin and page references."""

import re
from collections.abc import Iterable, Iterator

from inkwright.engines.corpus.markup import Heading
from inkwright.engines.corpus.skips import Skips
from inkwright.engines.poem.corpus.titles import STOP, is_tune, split_title
from inkwright.engines.poem.verse import is_clean, is_regular, lengths_of
from inkwright.han import HAN, HAN_RUN
from inkwright.language import say

_LABEL = re.compile(
    r"\W{0,4}(?:(?:[注註][释釋解]?|(?:白[话話])?[译譯]文|翻[译譯]|[赏賞简簡解评評]析|[鉴鑒][赏賞]|[韵韻][译譯]"
    r"|[创創写寫]作背景|(?:作者|[诗詩]人)[简簡]介|[题題]解|[横橫]批|小?序)及?){1,3}(?:[^\w，]+|$)"
)
_FOOTNOTE = re.compile(r"(?:[①-⒛]|[\[(（〔]\d+[\])）〕]|\d+[、.．])[^，。：]{1,12}：")
_PINYIN = re.compile("[āáǎàēéěèīíǐìōóǒòūúǔù]")
_PAGE = re.compile(rf"(?=.*\d)(?=.*[\[\]页頁])(?:[{HAN}]{{0,2}}[^{HAN}]++){{1,20}}[{HAN}]?")
_SHORT_ROW = 40


def without_commentary(rows: Iterable[str], skips: Skips) -> Iterator[str]:
    """A label such as 注释 opens a note, or heads one that runs to the next gap or title."""
    is_under_label = has_begun = False
    for row in rows:
        if not row:
            is_under_label = is_under_label and not has_begun
            yield row
        elif label := _LABEL.match(row):
            is_under_label, has_begun = label.end() == len(row), False
            skips.add(say("notes and commentary"), row)
            yield ""
        elif (is_under_label and _is_note(row)) or (_FOOTNOTE.match(row) and _is_gloss(row)):
            has_begun = True
            skips.add(say("notes and commentary"), row)
            yield ""
        elif not HAN_RUN.search(row):
            yield from _without_chinese(row, skips)
        elif len(row) < _SHORT_ROW and _PAGE.fullmatch(row):
            skips.add(say("page numbers and running heads"), row)
        else:
            is_under_label = False
            yield row


def _is_note(row: str) -> bool:
    """A row that holds a whole poem ends the note above it, though no gap comes between."""
    title, verse = split_title(row)
    lengths = lengths_of(verse)
    is_poem = is_regular(lengths) or (is_tune(title) and len(lengths) > 3)
    return not (isinstance(row, Heading) or is_poem) and bool(STOP.search(row[3:]))


def _is_gloss(row: str) -> bool:
    """`1.春晓：…` may as well be a numbered poem."""
    rest = row.partition("：")[2]
    return not (
        row[0].isdigit() and row[0].isascii() and is_clean(rest) and len(lengths_of(rest)) > 3
    )


def _without_chinese(row: str, skips: Skips) -> Iterator[str]:
    if _PINYIN.search(row):
        skips.add(say("pinyin"), row)
    elif isinstance(row, Heading):
        yield row
    elif not any(map(str.isalpha, row)):
        skips.add(say("dividers"), row)
        yield ""
    else:
        skips.lose(say("lines in another language"), row)
