"""Carrying a story on with a model that hands over whole passages, which the rules then cut."""

import re
from collections.abc import Callable

from inkwright.engines.prose.endings import finished, may_stop, whole_sentences
from inkwright.engines.prose.prompts import as_prose
from inkwright.engines.prose.quotes import adds_stray_quote
from inkwright.engines.prose.rules import Rules
from inkwright.engines.prose.scene import Scene
from inkwright.engines.prose.words import WORD, words_of

_MOST_DRAFTS = 3
_PIECE = re.compile(rf"""\s*(?:{WORD.pattern}|[.!?。！？]+["'」』)]*|\S)""")
_SENTENCE_GOES_ON = re.compile(" [a-z]|[A-Za-z0-9]")  # As in: "Go!" he said, or 3.14


def write_by_passages(scene: Scene, complete: Callable[[str, int, int], str]) -> str | None:
    """`complete` takes a story, a number of words and the draft's number, and gives what follows.

    Returns None if too little of the drafts could be kept.
    """
    rules, written = Rules(scene), ""
    for number in range(_MOST_DRAFTS):
        missing = max(1, scene.words - len(words_of(written)))
        draft = complete(scene.story + written, missing, number)
        written, is_done = _extended(scene, rules, written, _tidy(draft))
        if is_done:
            return finished(scene.story, written, scene.words)
        written = whole_sentences(written)
    is_enough = 2 * len(words_of(written)) >= scene.words
    return finished(scene.story, written, scene.words) if is_enough else None


def _tidy(draft: str) -> str:
    return " " * draft.startswith(" ") + re.sub("\n+", "\n", as_prose(draft))


def _extended(scene: Scene, rules: Rules, written: str, draft: str) -> tuple[str, bool]:
    """With as much of `draft` as keeps the rules and the length, and whether that finishes it."""
    count = len(words_of(written))
    for found in _PIECE.finditer(draft):
        piece = found[0]
        if adds_stray_quote(scene.story + written, piece):
            piece = piece.replace('"', "")
        if rules.forbid(written + piece, len(written)):
            break
        written, count = written + piece, count + len(words_of(piece))
        is_within = piece[-1:] in ".\"'" and _SENTENCE_GOES_ON.match(draft, found.end())
        if may_stop(written, count, scene.words) and not is_within:
            return written, True
    return written, False
