"""The tags, markers and chat syntax that data sets put around their documents."""

import re
from collections import Counter
from collections.abc import Sequence

from inkwright.engines.corpus.rows import share
from inkwright.engines.corpus.skips import Skips
from inkwright.han import HAN
from inkwright.language import say

_ASKER = "(?:system|user|human|instruction|input)"
_PROMPT = re.compile(
    rf"<\|(?:im_start\|>|start_header_id\|>){_ASKER}\b.{{0,5000}}?<\|(?:im_end|eot_id)\|>"
    rf"|<\|{_ASKER}\|>.{{0,5000}}?(?=<\|assistant\|>)"
    r"|\[INST\].{0,5000}?\[/INST\]"
    rf"|### ?{_ASKER}:.{{0,5000}}?### ?(?:assistant|response):"
    r"|\n(?:human|user): .{0,2000}?\n(?:assistant|ai|bot):"
    r"|<\|(?:im_start|start_header_id)\|>assistant",
    re.DOTALL | re.IGNORECASE,
)
_HAS_PROMPTS = re.compile(r"<\||\[INST\]|###|\n(?:Assistant|ASSISTANT|AI|Bot):")
_TIME_AND_NAME = re.compile(
    r"^\[?(?:[\d/.-]{8,10},? )?\d\d?:\d\d(?::\d\d)?(?: [AP]M)?\]?(?: -)?"
    r" (?:<[^<>\n]{1,40}>|[^:\n]{1,40}:) ",
    re.MULTILINE,
)
_OPENING = 2_000  # Characters.
_SPECIAL_TOKEN = re.compile(r"\[(?:CLS|SEP|[BES]OS|EOT)\]")  # These also stand within a row.
_TAG = re.compile(
    r"<(?:!--.{0,500}?--|[|｜][^<>\n]{1,40}"
    r"""|(?P<close>/?)(?P<name>[A-Za-z_][\w:.-]{0,30})"""
    r"""(?: +[\w:-]+=(?:"[^"<>\n]{0,500}"|'[^'<>\n]{0,500}'|[^\s<>]{1,500})){0,20} ?/?)>(?!>)"""
)
_NEXT_OF_ITS_KIND = re.compile(r"(</([A-Za-z]\w{0,30})>)(?=\s{0,9}<\2[ >])")
_HTML_HEADING = re.compile(r"<h[1-6]\b[^<>\n]{0,200}>([^\n]{1,300}?)</h[1-6]>", re.IGNORECASE)
_NEW_ROW = re.compile(r"<(?:br ?/?|newline|nl|n)>[ \t]*\n?", re.IGNORECASE)

_WORD = r"(?:start|begin|end)(?:[ _-]?of)?(?:[ _-]?[a-z]{1,12})?"
# [sic] or [Exit] is a marker only on a row of its own, or if every row has it.
_ASIDE = rf"(?!\[+(?i:{_WORD})\])\[\[?[A-Za-z][a-z]{{1,19}}\]\]?"
_MARKER = (
    rf"(?!{_ASIDE})(?<!\[)"
    rf"[\[{{⟨⟦<]{{1,3}} ?/?(?:[A-Za-z_]{{2,20}}(?: \d+)?|(?i:{_WORD})) ?[\]}}⟩⟧>]{{1,3}}(?!\()"
    rf"|[-=#@%$~|*_]{{2,9}} ?(?i:{_WORD}|[bes]o[sdt]|sep) ?[-=#@%$~|*_]{{2,9}}"
    r"|\b(?:_?(?:START|BEGIN|END)(?:(?:_|OF)[A-Z_]{2,20}|TEXT|STORY|POEM|SONG|DOC)|[BE]OS|xx[be]os)\b"
    r"|[@%$~|^§¶]{2,9}|<{3,9}|>{3,9}"
)
_OPENING_MARKER = re.compile(rf"\s{{0,9}}(?:{_MARKER}|{_ASIDE}$)")
_CLOSING_MARKER = re.compile(rf"(?:{_MARKER})$")
_LONGEST_MARKER = 40
_ODD_WORD = r"(?<![A-Za-z])[A-Z_]{3,20}(?![A-Za-z]):?|[@#%$~|^§¶+=<{}■◆★☆►]{1,9}"
_FIRST_ODD_WORD = re.compile(rf"{_ODD_WORD}|{_ASIDE}|[A-Za-z]{{1,20}}(?=[{HAN}])")
_LAST_ODD_WORD = re.compile(rf"(?:{_ODD_WORD}|{_ASIDE}|(?<=[。？！])[A-Za-z]{{1,20}})$")


def without_tags(text: str, skips: Skips) -> str:
    """Any tag goes, whatever its name. One that stands between documents leaves a gap."""
    if _HAS_PROMPTS.search(text):
        text = skips.remove(say("chat prompts"), _PROMPT, "\n" + text, "\n\n")
    if _is_chat_log(text):
        text = skips.remove(say("markup"), _TIME_AND_NAME, text)
    if "[" in text:
        text = skips.remove(say("markers"), _SPECIAL_TOKEN, text, "\n\n")
    if "<" not in text:
        return text
    reason = say("markup")
    text = skips.remove(reason, _NEW_ROW, text, "\n")
    text = _HTML_HEADING.sub(r"\n# \g<0>\n", _NEXT_OF_ITS_KIND.sub(r"\1\n\n", text))
    closed = {tag["name"] for tag in _TAG.finditer(text) if tag["close"]}

    def gap(tag: re.Match[str]) -> str:
        skips.add(reason, tag[0])
        before = text[max(0, tag.start() - 3) : tag.start()].rstrip(" ")[-1:]
        is_in_a_sentence = before.isalnum() or before in (",", ">", "，")
        is_between = tag["name"] not in closed and (not is_in_a_sentence or not tag["name"])
        return "\n\n" if is_between or (tag["name"] or "").isupper() else ""

    return _TAG.sub(gap, text)


def _is_chat_log(text: str) -> bool:
    """A diary, or a Bible with its verse numbers, has only the odd row that starts so."""
    if not _TIME_AND_NAME.search(text, 0, _OPENING):
        return False
    return share(map(_TIME_AND_NAME.match, filter(None, text[:_OPENING].split("\n")))) > 0.5


class Markers:
    """Those at the ends of rows: the well-known kinds, and any odd word that every row has."""

    def __init__(self, sample: Sequence[str], skips: Skips) -> None:
        self._skips = skips
        rows = [row.strip() for row in sample if row.strip()]
        self._first = _in_every_row([_FIRST_ODD_WORD.match(row) for row in rows])
        self._last = _in_every_row([_LAST_ODD_WORD.search(row[-_LONGEST_MARKER:]) for row in rows])

    def around(self, row: str) -> list[str]:
        """The row, with a blank one in place of each marker."""
        before, after = [], []
        while found := _OPENING_MARKER.match(row, 0, 2 * _LONGEST_MARKER):
            before, row = [self._gap(found[0])], row[found.end() :].lstrip()
        while row[-1:] not in '."。' and (
            found := _CLOSING_MARKER.search(row, max(0, len(row) - _LONGEST_MARKER))
        ):
            after, row = [self._gap(found[0])], row[: found.start()].rstrip()
        if self._first and row.startswith(self._first):
            before, row = [self._gap(self._first)], row.removeprefix(self._first).lstrip()
        if self._last and row.endswith(self._last):
            after, row = [self._gap(self._last)], row.removesuffix(self._last).rstrip()
        return [*before, row, *after]

    def _gap(self, marker: str) -> str:
        self._skips.add(say("markers"), marker)
        return ""


def _in_every_row(found: list[re.Match[str] | None]) -> str:
    for word, count in Counter(match[0] for match in found if match).most_common(1):
        if count >= max(5, 0.9 * len(found)):
            return word
    return ""
