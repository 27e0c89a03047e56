"""The subjects of a request in Chinese."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

from inkwright.engines.poem.script import converted
from inkwright.engines.poem.understanding.glossary import by_chinese
from inkwright.engines.poem.understanding.names import Word, name_spans
from inkwright.engines.poem.understanding.subjects import Negation, Subject

LONGEST_KEYWORD = 3

_LONGEST_HEADWORD = 6
_GRAMMAR = re.compile("[的了吗呢吧啊呀啦哦嘛我你您他她它们很太不没别这那]|^[给赠致送写]..|^写")
_NEGATIONS: dict[Negation, re.Pattern[str]] = {
    "excluded": re.compile(
        "(?:不要|别|不许|不准|不能)再?(?:[写用有带含]|提到?|出现)|不[写提含]|避免"
    ),
    "disliked": re.compile("(?:不想|不愿意?|不喜欢|不爱|不要|讨厌|厌倦|受够了?|懒得)[再去]?"),
    "lacking": re.compile("没有|没|[永从绝毫]不|再也不|不再|不太|不是|不够|不用|[不别无]"),
}
# 热死了 and 穷得 say only how hot and how poor.
_DEGREE = re.compile("(?<=[热冷累饿渴困烦笑气吓忙疼痛穷挤吵臭丑美帅愁急想爱])(?:死[我人]?了|得)")
_AND = frozenset("和或与")
_LINKING = frozenset("再 太 很 去 在 有 会 那么 这么 怎么 什么 任何".split())
# Nouns, places, times, verbs, adjectives and idioms, as the segmenter marks them.
_CONTENT = ("n", "s", "t", "v", "a", "i", "l", "z", "j", "b")
_FILLER = frozenset(
    """今天 今年 现在 时候 最近 刚刚 一起 一下 一直 觉得 感觉 感到 心情 东西 事情 样子 大家 可以
    能够 需要 想要 应该 已经 还是 就是 真是 非常 特别 喜欢 看到 看见 知道 表达 送给 献给 写给
    马上 终于 即将 准备 第一次 一天 每天 天天 想起 记得 遇到 碰到 听到 听说 收到 来到 得到 发现
    变成 成为 时节 小时 分钟 地方 有点 有些 不了 起来 出来 回来 下来 继续 好像 真的
    拿到 随便""".split()
)


def chinese_subjects(
    run: str, is_classical: Callable[[str], bool], is_alone: bool
) -> list[Subject]:
    """`is_alone` if the run was typed between separators, and not cut from a sentence."""
    text = _DEGREE.sub(lambda found: "啊" * len(found[0]), converted(run, "simplified"))
    if is_alone and (entry := by_chinese().get(text)):
        return [Subject(run, run, entry, is_listed=len(run) <= LONGEST_KEYWORD)]
    is_keyword = is_alone and len(run) <= LONGEST_KEYWORD
    if is_keyword and (len(run) == 1 or (is_classical(text) and not _GRAMMAR.search(text))):
        return [Subject(run, run, is_listed=True)]
    subjects = list(_in_sentence(run, text, is_classical))

    def is_telling(subject: Subject) -> bool:
        """Whether it shows the run to be a short sentence, as 想你了 and 吃烧烤 are."""
        if _GRAMMAR.search(text):
            return bool(subject.entry or subject.negation or subject.is_name)
        entry = subject.entry if len(subject.word) > 1 else None
        return bool(entry and (entry.title or not is_classical(subject.word)))

    if is_keyword and not any(map(is_telling, subjects)):
        is_name = any(subject.is_name for subject in subjects)
        return [Subject(run, run, is_name=is_name, is_listed=True)]
    return subjects


def _in_sentence(run: str, text: str, is_classical: Callable[[str], bool]) -> Iterator[Subject]:
    words = _segmented(text)
    names = dict(name_spans(text, words, is_classical))
    at, negator, negation = 0, "", None
    while at < len(text):
        word = next(word for word in words if word.end > at)
        room = text[: min((start for start in names if start > at), default=len(text))]
        known_end = _headword_end(room, at, words)
        found, found_end = _negation_at(text, at, word)
        if found and known_end <= found_end and at not in names:
            negator, negation, at = run[at:found_end], found, found_end
            continue
        inner = (n for n in range(at + 1, word.end) if _headword_end(room, n, words))
        end = names.get(at) or known_end or min(next(inner, word.end), len(room))
        typed, plain = run[at:end], text[at:end]
        is_content = word.part.startswith(_CONTENT) and not _GRAMMAR.search(plain)
        if at in names:
            yield Subject(typed, typed, is_name=True)
        elif plain in by_chinese() or (is_content and len(plain) > 1 and plain not in _FILLER):
            yield Subject(negator + typed, typed, by_chinese().get(plain), negation)
        at = end
        # A negation ends with the next word, but 不要写花和月 leaves out both.
        is_listing = negation == "excluded" and (plain in _AND or text[at : at + 1] in _AND)
        if not (is_listing or plain in _LINKING):
            negator, negation = "", None


def _segmented(text: str) -> list[Word]:
    import rjieba  # Its dictionary takes time and memory that a plain keyword does not need.

    words, parts = zip(*rjieba.tag(text), strict=True)
    edges = list(accumulate(map(len, words), initial=0))
    return list(map(Word, edges, edges[1:], parts))


def _headword_end(text: str, at: int, words: Sequence[Word]) -> int:
    """Of the longest headword at `at`, or 0. One that straddles two words is an accident."""
    own = next(word for word in words if word.end > at)
    for end in range(min(at + _LONGEST_HEADWORD, len(text)), at + 1, -1):
        is_whole = at == own.start and (end - at > 2 or any(word.end == end for word in words))
        if (end <= own.end or is_whole) and text[at:end] in by_chinese():
            return end
    return 0


def _negation_at(text: str, at: int, word: Word) -> tuple[Negation | None, int]:
    """不 is a negation in 不开心, and only part of a word in 不错."""
    for kind, pattern in _NEGATIONS.items():
        if at == word.start and (found := pattern.match(text, at)):
            is_apart = found.end() >= word.end or text[found.end() : word.end] in by_chinese()
            return (kind, found.end()) if is_apart else (None, at)
    return None, at
