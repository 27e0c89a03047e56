"""Taking out the markup that text picks up on its way through web pages and data sets."""

import html
import re

_BREAK = re.compile(r"(?:<br\s*/?>|</p>|</div>|<newline>|<\|endoftext\|>)[ \t]*\n?", re.IGNORECASE)
_TAG = re.compile(r"</?(?:p|div|span|a|b|i|em|strong|font)(?:\s+[\w-]+=[^<>\n]{0,300})?>", re.I)
_ENTITY = re.compile(r"&#?\w{1,8};")  # Whole ones only: `html.unescape` would also read "&not".
_EMPHASIS = re.compile(r"(\*{1,3})(?=\w)([^*\n]{1,300})(?<!\s)\1")


def without_markup(text: str) -> str:
    text = _EMPHASIS.sub(r"\2", _TAG.sub("", _BREAK.sub("\n", text)))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
