"""The subjects of a request in Chinese."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import accumulate

from inkwright.engines.poem.script import converted
from inkwright.engines.poem.understanding.glossary import by_chinese
from inkwright.engines.poem.understanding.names import Word, name_spans
from inkwright.engines.poem.understanding.subjects import Negation, Subject

LONGEST_KEYWORD = 3

_LONGEST_HEADWORD = 6
_GRAMMAR = re.compile("[的了吗呢吧啊呀啦哦嘛我你您他她它们很太不没别这那]")
_NEGATIONS: dict[Negation, re.Pattern[str]] = {
    "excluded": re.compile(
        "(?:不要|别|不许|不准|不能|不)(?:再|有)?(?:写|用|提到?|出现|带|含)|避免|不要有"
    ),
    "disliked": re.compile("(?:不想|不愿意?|不喜欢|不爱|不要|讨厌|厌倦|受够了?|懒得)[再去]?"),
    "lacking": re.compile("没有|没|不再|不太|不是|不够|不用|[不别无]"),
}
# Nouns, places, times, verbs, adjectives and idioms, as the segmenter marks them.
_CONTENT = ("n", "s", "t", "v", "a", "i", "l", "z", "j", "b")
_EMPTY = frozenset(
    """今天 今年 现在 时候 最近 刚刚 一起 一下 一直 觉得 感觉 感到 心情 东西 事情 样子 大家 可以
    能够 需要 想要 应该 已经 还是 就是 真是 非常 特别 喜欢 看到 看见 知道 表达 送给 献给 写给
    马上 终于 即将 准备 第一次 一天 每天 天天""".split()
)


def chinese_subjects(
    run: str, is_classical: Callable[[str], bool], is_alone: bool
) -> list[Subject]:
    """`is_alone` if the run was typed between separators, and not cut from a sentence."""
    text = converted(run, "simplified")
    if is_alone and (entry := by_chinese().get(text)):
        return [Subject(run, run, entry, is_listed=len(run) <= LONGEST_KEYWORD)]
    is_keyword = is_alone and len(run) <= LONGEST_KEYWORD
    if is_keyword and (len(run) == 1 or (is_classical(text) and not _GRAMMAR.search(text))):
        return [Subject(run, run, is_listed=True)]
    subjects = list(_in_sentence(run, text, is_classical))
    has_grammar = _GRAMMAR.search(text) and any(
        s.entry or s.negation or s.is_name for s in subjects
    )
    is_translated = any(
        s.entry and len(s.word) > 1 and (s.entry.title or not is_classical(s.word))
        for s in subjects
    )
    if is_keyword and not (has_grammar or is_translated):
        is_name = any(subject.is_name for subject in subjects)
        return [Subject(run, run, is_name=is_name, is_listed=True)]
    return subjects


def _in_sentence(run: str, text: str, is_classical: Callable[[str], bool]) -> Iterator[Subject]:
    words = _segmented(text)
    names = dict(name_spans(text, words, is_classical))
    ends = [end for _, end, _ in words]
    parts = {start: part for start, _, part in words}
    at, negator, negation = 0, "", None
    while at < len(text):
        word_end = next(end for end in ends if end > at)
        room = min((start for start in names if start > at), default=len(text))
        known_end = _headword_end(text[:room], at, at in parts, word_end, ends)
        found, found_end = _negation_at(text, at) if at in parts else (None, at)
        subject = None
        if at in names:
            end = names[at]
            subject = Subject(run[at:end], run[at:end], is_name=True)
        elif found and known_end <= found_end and _negates(text, found_end, word_end):
            negator, negation, end = run[at:found_end], found, found_end
        elif known_end:
            end = known_end
            subject = Subject(run[at:end], run[at:end], by_chinese()[text[at:end]])
        else:
            inner = (n for n in range(at + 1, word_end) if _headword_end(text, n, False, word_end))
            end = min(next(inner, word_end), room)
            is_content = parts.get(at, "n").startswith(_CONTENT) and not _GRAMMAR.search(
                text, at, end
            )
            if text[at:end] in by_chinese() or (is_content and end - at > 1):
                subject = Subject(run[at:end], run[at:end], by_chinese().get(text[at:end]))
            elif negation and is_content:
                subject = Subject(run[at:end], run[at:end])
        if subject and text[at:end] not in _EMPTY:
            if negation:
                subject = replace(subject, typed=negator + subject.typed, negation=negation)
            yield subject
            # 不要写花和月 leaves out both.
            is_list = negation == "excluded" and text[end : end + 1] in tuple("和或与")
            negation = negation if is_list else None
        at = end


def _segmented(text: str) -> list[Word]:
    import rjieba  # Its dictionary takes time and memory that a plain keyword does not need.

    words, parts = zip(*rjieba.tag(text), strict=True)
    edges = list(accumulate(map(len, words), initial=0))
    return list(map(Word, edges, edges[1:], parts))


def _headword_end(
    text: str, at: int, starts_a_word: bool, word_end: int, ends: list[int] | None = None
) -> int:
    """Of the longest headword at `at`, or 0. One that straddles two words is an accident."""
    for end in range(min(at + _LONGEST_HEADWORD, len(text)), at + 1, -1):
        fits = end <= word_end or end in (ends or ()) or (starts_a_word and end - at > 2)
        if fits and text[at:end] in by_chinese():
            return end
    return 0


def _negation_at(text: str, at: int) -> tuple[Negation | None, int]:
    matches = ((kind, pattern.match(text, at)) for kind, pattern in _NEGATIONS.items())
    return next(((kind, found.end()) for kind, found in matches if found), (None, at))


def _negates(text: str, end: int, word_end: int) -> bool:
    """不 is a negation in 不开心, and only part of a word in 不错."""
    return end >= word_end or text[end:word_end] in by_chinese() or word_end - end > 1
