"""Writing Discord's Markdown: text that stays text, and fitting it into messages."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Literal

import discord

MAX_CONTENT, MAX_EMBED = 2000, 4096

# Each matches up to where a backslash goes. discord.py's own escaping skips what looks like a link.
_MARKUP = re.compile(r"^ *(?=[-#>+])|^ *\d+(?=\. )|(?=[\\*_~|`\[<])", re.MULTILINE)
_LINK = re.compile(r"(?<=:)(?=//)|(?<=discord\.gg)|(?<=\.com)(?=/invite)", re.IGNORECASE)
# Short enough for a message however it is escaped. It ends with a line, a sentence or a word.
_SOME = ".{1,400}"
_RUN = re.compile(rf"(?s){_SOME}\Z|{_SOME}\n|{_SOME}(?:[.!?]\S? |[。！？]”?)|{_SOME}\s|{_SOME}")
_LINE = re.compile(r"\S(?:.*\S)?")


class Markup(str):
    """Markdown in which all that users wrote has been escaped already."""


def literal(text: str) -> str:
    """Text that Discord shows as it is: no Markdown, mention, timestamp or link preview."""
    if isinstance(text, Markup):
        return text
    escaped = discord.utils.escape_mentions(_MARKUP.sub(r"\g<0>\\", text))
    return _LINK.sub("\u200b", escaped)


def bold(text: str) -> str:
    return _LINE.sub(lambda line: f"**{literal(line[0])}**", text)


def small_print(lines: Iterable[str]) -> str:
    """To go after other text. The lines are Markdown."""
    return "".join(f"\n-# {part}" for line in lines for part in line.splitlines() if part)


def timestamp(stored: str, style: Literal["f", "R"]) -> str:
    """Each reader sees it in their own time zone."""
    return discord.utils.format_dt(datetime.fromisoformat(stored), style)


def length(content: str) -> int:
    """Discord may count an emoji or a rare character as two."""
    return len(content.encode("utf-16-le")) // 2


def shortened(text: str, most: int) -> str:
    """Its beginning, on one line, and in whole words if it has any."""
    line = " ".join(text.split())
    if len(line) <= most:
        return line
    words = line[: most + 1].rpartition(" ")[0]
    return f"{words if 2 * len(words) >= most else line[:most]}…"


def ending(text: str, most: int) -> str:
    """As `shortened`, from the other end."""
    return shortened(text[::-1], most)[::-1]


def runs(text: str, is_bold: bool = False) -> Iterator[str]:
    """Markdown for `text`, in pieces between which a message may end."""
    for run in _RUN.findall(text):
        yield run if isinstance(text, Markup) else bold(run) if is_bold else literal(run)


def pages(pieces: Iterable[str], room: int = MAX_CONTENT) -> list[str]:
    filled = [""]
    for piece in pieces:
        if filled[-1] and length(filled[-1] + piece) > room:
            filled.append("")
        filled[-1] += piece
    return [page.strip() for page in filled if page.strip()]
