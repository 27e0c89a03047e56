"""From what someone typed as a theme to keywords, and to the characters that suit them."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

from inkwright.engines.poem.script import to_model_script
from inkwright.engines.poem.tables import read_table
from inkwright.models.verse.themes import Themes

MAX_KEYWORDS = 4
LONGEST_KEYWORD = 3

_FROM_A_PHRASE = 2
_SEASONS, _WRONG_SEASON = "春夏秋冬", -4.0
# The wording of a request, and modern grammar: neither is ever the theme.
_FILLER = re.compile(
    "[請幫給]我|一首|關於|為題|主題|描寫|我們|你們|他們|一個|什麼|時候|今天|非常|真的|一起|[詩詞]$"
    "|[的了嗎呢吧啊呀我你他她它們是在很都也就這那個把被和與請寫要祝又著得]"
)


def keywords_of(phrase: str, themes: Themes) -> list[str]:
    """The most telling words of a phrase, as they were typed and in their order."""
    text = _FILLER.sub(lambda filler: " " * len(filler[0]), to_model_script(phrase))
    spans, at = [], 0
    while at < len(text):
        known = (n for n in (3, 2) if at + n <= len(text) and _is_word(text[at : at + n], themes))
        length = next(known, 1)
        if text[at] != " ":
            spans.append((at, at + length))
        at += length

    def telling(span: tuple[int, int]) -> tuple[bool, float]:
        word = text[slice(*span)]
        return len(word) > 1, sum(leaning([word], themes).values())

    distinct = {text[slice(*span)]: span for span in reversed(spans)}.values()
    best = sorted(distinct, key=telling, reverse=True)[:_FROM_A_PHRASE]
    return [phrase[slice(*span)] for span in sorted(best)]


def leaning(words: Iterable[str], themes: Themes) -> dict[str, float]:
    """How strongly each character goes with these words, which are in the model's script."""
    strongest: Counter[str] = Counter()
    parts = [part for word in words for part in classical(word, themes)]
    for part in parts:
        strongest |= Counter(themes.associated(part))
    # A poem on one season should not stray into another.
    unnamed = [season for season in _SEASONS if season not in "".join(parts)]
    strays = unnamed if len(unnamed) < len(_SEASONS) else []
    return dict(strongest) | dict.fromkeys(strays, _WRONG_SEASON)


def classical(word: str, themes: Themes) -> list[str]:
    """The words under which the corpus knows the idea: 月亮 is 明月, and 梅雪 is 梅 and 雪."""
    if word in _glossary():
        return _glossary()[word]
    if len(word) == 1 or themes.share([word])[0]:
        return [word]
    pairs = [pair for pair in map(str.__add__, word, word[1:]) if themes.share([pair])[0]]
    return pairs + [character for character in word if character not in "".join(pairs)]


def _is_word(text: str, themes: Themes) -> bool:
    return text in _glossary() or (len(text) == 2 and bool(themes.share([text])[0]))


@cache
def _glossary() -> dict[str, list[str]]:
    pairs = read_table("writing/glossary.tsv")
    return {word: old.split() for modern, old in pairs for word in modern.split()}
