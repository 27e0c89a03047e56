"""Having a brief written by the decoder, and bringing the result into the reader's script."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Any

import numpy as np

from inkwright.engines.poem.options import Phrase
from inkwright.engines.poem.script import as_read, left_traditional, to_script
from inkwright.engines.poem.understanding.chinese import LONGEST_KEYWORD
from inkwright.engines.poem.understanding.theme import Theme
from inkwright.engines.poem.writing.brief import Brief
from inkwright.engines.poem.writing.decoder import write_poem
from inkwright.engines.poem.writing.poet import Poet
from inkwright.engines.poem.writing.spec import Poem, PoemSpec
from inkwright.engines.protocol import Request
from inkwright.engines.text.blocklist import Blocklist
from inkwright.engines.text.self_harm import refuse_self_harm
from inkwright.han import HAN_RUN
from inkwright.models.errors import InkwrightError

_DRAFTS = 3  # One, and one each to mend its season and its hour.
_SHORTEST_VERSE, _MOST_SPELLINGS = 5, 32


@dataclass(frozen=True)
class Verses:
    lines: list[str]  # As they are shown, without punctuation.
    own: Sequence[Phrase]  # Where the user's words, and the keywords, stand in them.
    standard: str  # In the model's script, with punctuation.


def screened(request: Request[Any]) -> Blocklist:
    """Refuses a request that may not be written from, and gives what its poem must keep to."""
    blocklist = Blocklist.of(request.blocked_words, request.allowed_words)
    for text in filter(None, [request.options.text, request.options.theme]):
        refuse_self_harm(text)
        blocklist.require_clean(text)
    return blocklist


def write_verses(poet: Poet, brief: Brief, blocklist: Blocklist, request: Request[Any]) -> Verses:
    creativity, theme, shown = request.options.creativity, brief.theme, None
    for draft in range(_DRAFTS):
        rng = np.random.default_rng([request.seed if creativity else 0, draft])
        spec = _spec(poet, brief, theme, blocklist, rng)
        poem = write_poem(poet, spec, creativity, int(rng.integers(2**32)), request.deadline)
        verses = _as_shown(poem, brief)
        # The decoder sees one line at a time, and never the column that an acrostic is read by.
        if brief.heads and blocklist.forbids(
            "".join(line[0] for line in verses.lines), brief.heads
        ):
            continue
        shown, mended = verses, theme.mended(poem.text)
        # A couplet's halves may well set spring against autumn.
        is_coherent = mended == theme or (brief.template and brief.template.genre == "couplet")
        if is_coherent and not _quotes_the_corpus(poem, poet):
            break
        theme = mended
    if shown is None:
        raise InkwrightError("No poem came out that may be shown: try again, or change the text.")
    return shown


def _spec(
    poet: Poet, brief: Brief, theme: Theme, blocklist: Blocklist, rng: np.random.Generator
) -> PoemSpec:
    avoided = theme.avoided
    if brief.script == "simplified":
        avoided |= left_traditional("".join(poet.model.vocabulary.symbols))
    return PoemSpec(
        template=brief.template,
        book=brief.book,
        rhyme=brief.rhyme,
        placed=brief.placed,
        keywords=brief.keywords,
        theme=theme.imagery(rng),
        avoided=avoided,
        discarded=brief.discarded,
        is_traditional=brief.script == "traditional",
        is_opening=brief.mode == "opening",
        is_blocked=blocklist.forbids,
    )


def _quotes_the_corpus(poem: Poem, poet: Poet) -> bool:
    """The decoder bars a line as the corpus spells it, but 閒 and 閑 are one word to a reader."""
    given = {phrase.line for phrase in poem.phrases if len(phrase.typed) > LONGEST_KEYWORD}
    for number, line in enumerate(HAN_RUN.findall(poem.text)):
        twins = (_spellings_of(character, poet) for character in line)
        spellings = map("".join, islice(product(*twins), _MOST_SPELLINGS))
        is_own = number in given or len(line) < _SHORTEST_VERSE
        if not is_own and any(other != line and other in poet.fingerprints for other in spellings):
            return True
    return False


def _spellings_of(character: str, poet: Poet) -> Sequence[str]:
    if character in "沈沉":  # The same only within some words, and so not twins.
        return "沈沉"
    return [poet.choices[twin] for twin in poet.twins(character)] or [character]


def _as_shown(poem: Poem, brief: Brief) -> Verses:
    """Conversion between scripts is lossy, so the user's characters go back in afterwards."""
    lines = HAN_RUN.findall(to_script(as_read(poem.text), brief.script))
    if brief.template:
        lines = brief.template.cut("".join(lines))
    typed = {
        topic.keywords[0]: topic.subject.typed
        for topic in brief.theme.topics
        if topic.keywords and topic.is_as_typed
        if topic.subject.is_name or not brief.is_script_chosen
    }
    cells, own = [list(line) for line in lines], []
    for phrase in poem.phrases:
        span = slice(phrase.column, phrase.column + len(phrase.typed))
        if phrase not in brief.placed:
            phrase = replace(phrase, typed=typed.get(phrase.typed, lines[phrase.line][span]))
        cells[phrase.line][span] = phrase.typed
        own.append(phrase)
    return Verses(["".join(line) for line in cells], own, poem.text)
