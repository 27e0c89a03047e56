"""Keeping quotation marks in pairs, within a text's last paragraph."""

import re

# The mark comes first, so that a search can skip from one to the next.
_QUOTE = re.compile(
    r"""["'](?:
        (?P<opens>(?<![^\s(—:："'].)(?:(?<=")(?=[\w'])|(?<=')(?=[A-Z])))
      | (?<=")
      | (?<=[^\w\s]')  # Not where it may be an apostrophe, as in 'tis and boys'.
    )""",
    re.VERBOSE,
)
_BEFORE_A_CLOSING = re.compile("[A-Za-z.,;!?。！？]")


def closing_quotes(text: str) -> str:
    """What it takes to close the quotations that stand open, the innermost first."""
    standing_open = ""
    for quote in _QUOTE.finditer(text.rpartition("\n")[2]):
        if (mark := quote[0]) in standing_open:
            standing_open = standing_open.rpartition(mark)[0]
        if quote["opens"] is not None:
            standing_open += mark
    return standing_open[::-1]


def adds_stray_quote(text: str, addition: str) -> bool:
    """Whether a double quote would close what is not open, or open within what is."""
    if '"' not in addition:
        return False
    before = text + addition.partition('"')[0]
    if '"' in closing_quotes(before):
        return before.endswith(" ")
    return bool(_BEFORE_A_CLOSING.fullmatch(before[-1:]))


def leaves_quote_open(text: str, addition: str) -> bool:
    """Whether a paragraph would end in mid-speech. A line of verse may, within its sentence."""
    return addition == "\n" and text.endswith((".", "!", "?")) and '"' in closing_quotes(text)
