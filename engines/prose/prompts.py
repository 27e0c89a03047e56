"""What a message says, without the marks that chat and role-play put around it."""

import re
import unicodedata

from inkwright.engines.text import discord_tags as tags
from inkwright.models.prose.tokenizers import straighten

_ASIDE = re.compile(r"\(\(.*?\)\)|(?i:\(ooc\b[^)]*\)|\[ooc\b[^\]]*\])")  # Out of character.
_EMOJI_NAME = re.compile(r"(?<!\S):[a-z_]\w*:(?!\S)")
_AT_SIGN = re.compile(r"(?<![\w@<])@(?=\w)")
_LINE_MARK = re.compile(r"^(?:>{1,3}|#{1,3}|-#|[*-]) ")
_STRESS = re.compile(r"(\*\*|__|~~|`+)(?=\S)(.+?)(?<=\S)\1")
_ITALICS = re.compile(r"(?<![\w*])([*_])(?=[^\s*_])([^*_]+)(?<=\S)\1(?![\w*])")
_UNPAIRED_STAR = re.compile(r"(?<!\S)\*+(?=[^\W\d])|(?<=[^\s\d*])\*+(?!\S)")
_BEFORE_AN_ACTION = re.compile(r"""(?:^|[.!?…"”] )$""")
_AFTER_AN_ACTION = re.compile(r"""$| [A-Z"“*]""")
_ADDRESS = re.compile(r"https?://\S+")
_UNUSUAL = re.compile("[^\n -~]")
_SPACES = re.compile(r" +(?=[ ,.!?\n]|\Z)|^ +", re.MULTILINE)


def without_marks(text: str) -> str:
    """Spoiler bars stay, so that what they hide can be hidden again."""
    lines = (_plain_line(" ".join(line.split())) for line in text.splitlines())
    return "\n".join(filter(None, lines))


def as_prose(text: str) -> str:
    """Without emoji, invisible characters, spoiler bars and addresses, which no book has."""
    text = _ADDRESS.sub("", straighten(text).replace("||", ""))
    return _SPACES.sub("", _UNUSUAL.sub(_if_prose, unicodedata.normalize("NFC", text)))


def _if_prose(character: re.Match[str]) -> str:
    category = unicodedata.category(character[0])
    is_pictorial = category in ("So", "Sk") or character[0] in "\ufe0f\u20e3"
    return "" if is_pictorial or category.startswith("C") else character[0]


def _plain_line(line: str) -> str:
    for pattern in (_ASIDE, tags.EMOJI, _EMOJI_NAME, tags.CHANNEL, tags.TIME, _LINE_MARK, _AT_SIGN):
        line = pattern.sub("", line)
    for mention in (tags.MEMBER, tags.ROLE):
        line = mention.sub("Someone", line)
    line = tags.MASKED_LINK.sub(r"\1", line)
    line = _STRESS.sub(r"\2", " ".join(line.split()))
    return _UNPAIRED_STAR.sub("", _ITALICS.sub(_as_read, line))


def _as_read(italics: re.Match[str]) -> str:
    """*Kael sits down* is an action, and a whole sentence. In "I *do* care" they only stress."""
    line, words = italics.string, italics[2]
    begins = _BEFORE_AN_ACTION.search(line[max(0, italics.start() - 2) : italics.start()])
    is_action = begins and _AFTER_AN_ACTION.match(line, italics.end())
    return f"{words}." if is_action and words[-1].isalnum() else words
