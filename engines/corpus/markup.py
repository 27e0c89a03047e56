"""From a text to its rows, without the markup that it picked up on its way."""

import html
import re
import unicodedata

from inkwright.engines.corpus.markers import Markers, without_tags
from inkwright.engines.corpus.skips import Skips
from inkwright.language import say

_CONTROL_CODE = re.compile(
    "\x1b\\[[0-9;?]{0,30}[A-Za-z]|\x03\\d\\d?(?:,\\d\\d?)?"  # A terminal's colours, and IRC's.
    "|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u2060]"
)
_CHAT_SYNTAX = re.compile(
    r"<(?:[@#][!&]?\d+|a?:\w+:\d+|t:\d+(?::\w)?)>"  # Discord's mentions, emoji and times.
    r"|\[/?(?:[bius]|url|color|size|font|quote|center|spoiler)(?:=[^\[\]\n]{1,200})?\]"
)
_ENTITY = re.compile(r"&#?\w{1,8};")  # Whole ones only: `html.unescape` would also read "&not".
# Putting a long run of combining marks in order takes quadratic time.
_SYMBOL_RUN = re.compile(r"[^\x00-\x7f\w\s]{40,}")
_HEADING = re.compile(
    r"\s{0,3}(?:#{1,6} +(?P<hashes>.{1,300}?)[ #]{0,9}"
    r"|(?:= ?){1,6}(?P<wiki>[^=]{1,200})(?: ?=){1,6}"
    r"|\*\*(?P<bold>[^*.!?,。！？，]{1,60})\*\*)"
)
_QUOTING = re.compile(r"(?:> ?)+")
_UNDERLINE = re.compile(r"={3,}|-{3,}|~{3,}")
# Within a word (f**k, 2*3, don`t) these are not markup, and nor is a blank (Mr. ____).
_EMPHASIS = re.compile(r"(?<![A-Za-z\d*])(\*{1,3}|\|\||~~)(?=[^\s*])([^*|~]{1,2000}?)(?<!\s)\1")
_ITALICS = re.compile(r"(?<!\w)__?(?!_)|(?<!_)__?(?!\w)")
_CODE_SPAN = re.compile(r"(?<![A-Za-z\d`])`([^`'´\n]{1,200})(?<!\s)`(?![A-Za-z\d`])")
_DOUBLE_QUOTE = re.compile("``|´´|''(?!')")  # As typewriters and TeX have them.
_LINK = re.compile(r"!?\[([^\[\]]{0,300})\]\((?:https?:|[/#.])[^()\s]{0,500}\)")
_ADDRESS = re.compile(r" ?<?(?:https?://|www\.)[!-~]*[\w/]>?", re.ASCII)


class Heading(str):
    """A row that its markup declares to be a heading."""


def rows_of(text: str, markers: Markers, skips: Skips) -> list[str]:
    """Rows keep their indents. One with neither a letter nor a digit becomes blank."""
    if "&" in text:
        text = _ENTITY.sub(lambda entity: _unescaped(entity[0], skips), text)
    text = skips.remove(say("control codes"), _CONTROL_CODE, text)
    if "<" in text or "[" in text:
        text = skips.remove(say("markup"), _CHAT_SYNTAX, text)
    if "`" in text or "´" in text:
        text = _with_plain_quotes(skips.remove(say("markup"), _CODE_SPAN, text, r"\1"))
    text = without_tags(_single_spaced(text), skips)
    if not text.isascii():
        text = skips.remove(say("long runs of symbols"), _SYMBOL_RUN, text)
        text = unicodedata.normalize("NFC", text)
    rows: list[str] = []
    for raw in text.split("\n"):
        unquoted = _QUOTING.sub("", raw, 1) if raw.startswith(">") else raw
        for row in markers.around(unquoted.rstrip()):
            if heading := _HEADING.fullmatch(row):
                rows.append(Heading(heading[heading.lastgroup or 0].strip()))
            elif not row or any(map(str.isalnum, row)):
                rows.append(row)
            elif _UNDERLINE.fullmatch(row) and _is_underlined(rows, row):
                rows[-1] = Heading(rows[-1].strip())
            else:
                skips.add(say("dividers"), row)
                rows.append("")
    return rows


def without_emphasis(text: str, skips: Skips) -> str:
    """Or links. These may span wrapped rows, so they go once a paragraph is whole."""
    if "](" in text:
        text = skips.remove(say("markup"), _LINK, text, r"\1")
    if "://" in text or "www." in text:
        text = skips.remove(say("web addresses"), _ADDRESS, text)
    if "*" in text or "||" in text or "~~" in text:
        text = skips.remove(say("markup"), _EMPHASIS, text, r"\2")
    return skips.remove(say("markup"), _ITALICS, text) if "_" in text else text


def _with_plain_quotes(text: str) -> str:
    """Older texts open a quotation with a backtick: `like this', or ``like this''."""
    text = _DOUBLE_QUOTE.sub('"', text) if "``" in text else text
    return text.replace("`", "'").replace("´", "'")


def _unescaped(entity: str, skips: Skips) -> str:
    if (character := html.unescape(entity)) != entity:
        skips.add(say("markup"), entity)
    return character


def _single_spaced(text: str) -> str:
    """Where a blank row follows every row, as after some conversions, only wider gaps count."""
    singles, wide = text.count("\n\n"), text.count("\n\n\n")
    tight = text.rstrip("\n").count("\n") - 2 * singles
    is_double_spaced = not re.search(r"\n(?<=[^\n]\n)[^\n]", text) or 0 < 10 * tight < wide
    return text.replace("\n\n", "\n") if singles and is_double_spaced else text


def _is_underlined(rows: list[str], line: str) -> bool:
    """A row of dashes under the last line of a block, or under a sentence, is a divider."""
    above = rows[-1] if rows else ""
    is_alone = len(rows) < 2 or not rows[-2]
    return is_alone and 0 < len(above) < 80 and (above[-1].isalnum() or len(above) == len(line))
