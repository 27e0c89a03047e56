"""Finding people's names in a Chinese request, which a segmenter alone would cut up or miss."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from inkwright.engines.poem.understanding.glossary import by_chinese

_SURNAME = (
    "(?:欧阳|司马|上官|诸葛|慕容|皇甫|司徒|令狐|夏侯|[王李张刘陈杨黄赵吴周徐孙马朱胡郭何林"
    "罗高郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖"
    "石金韦贾夏付傅方邹熊白孟秦邱侯江尹薛闫阎段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严莫孔向常"
    "汤康易乔赖文施洪庄倪温萧詹颜柯殷俞纪])"
)
_ROLE = "老师|教授|医生|同学|先生|女士|小姐|叔叔|阿姨|爷爷|奶奶|师傅|经理|教练|校长|[总哥姐叔姨兄]"
_LETTER = r"[^\W的了们我你您他她它这那每各写在和与跟是要说很都也就个大所有自]"

_ADDRESSING = re.compile("祝[贺福愿]?|恭喜|[感谢]谢|[悼怀想]念|欢迎|送别?|喜欢|[给赠致爱叫]|^为")
_BY_ROLE = re.compile(f"[小老]?{_SURNAME}(?:{_ROLE})")
_FAMILIAR = re.compile(f"[小阿]{_LETTER}|老{_SURNAME}")
_DOUBLED = re.compile(rf"(?![天年岁日事步时处人家早好])({_LETTER})\1")  # 婷婷, but not 天天开心
_FULL = re.compile(f"{_SURNAME}{_LETTER}{{1,2}}")
_ANY = re.compile(f"{_LETTER}{{2,4}}")


class Word(NamedTuple):
    start: int
    end: int
    part: str  # Of speech, as jieba marks it: nr is a name.


def name_spans(
    text: str, words: Sequence[Word], is_classical: Callable[[str], bool]
) -> Iterator[tuple[int, int]]:
    """`text` is in simplified script."""
    addressed = {found.end() for found in _ADDRESSING.finditer(text)}
    starts, taken = {word.start for word in words}, 0
    for start in range(len(text)):
        is_addressed = start in addressed or (start == taken + 1 > 1 and text[taken] in "和与跟")
        if start < taken or not (is_addressed or start in starts):
            continue
        name = _name_at(text, start, words, is_addressed)
        if not is_addressed and _is_a_plain_word(name, start, words, is_classical):
            name = ""
        if by_role := _BY_ROLE.match(text, start):
            name = by_role[0]
        if name:
            taken = start + len(name)
            yield start, taken


def _name_at(text: str, start: int, words: Sequence[Word], is_addressed: bool) -> str:
    """What has the shape of a name. More shapes count after 祝 or 送给."""
    room = _until_a_headword(text[start : start + 9])
    if re.fullmatch(_SURNAME, room) and _is_a_given_name(text[start + len(room) :][:2]):
        room = text[start : start + len(room) + 2]
    if is_addressed and not room and _begins_like_somebody(text[start:]):
        return text[start : start + 3]
    is_tagged = any(word.start == start and word.part.startswith("nr") for word in words)
    if is_addressed:
        patterns = [_FULL, _FAMILIAR, _DOUBLED, *[_ANY] * is_tagged]
    else:
        patterns = [*[_FULL] * is_tagged, _FAMILIAR]

    def is_whole(name: str) -> bool:
        """The segmenter takes the end of 小美的 for a word."""
        end = start + len(name)
        return name == room or text[end : end + 1] == "的" or any(w.end == end for w in words)

    matches = (found[0] for pattern in patterns if (found := pattern.match(room)))
    return next((name for match in matches for name in (match, match[:2]) if is_whole(name)), "")


def _is_a_plain_word(
    name: str, start: int, words: Sequence[Word], is_classical: Callable[[str], bool]
) -> bool:
    """Many words begin with a surname or with 小: 江雪, 黄梅雨, 小楼."""
    return (
        any(word[:2] == (start, start + len(name)) and word.part[:2] != "nr" for word in words)
        or (is_classical(name[:2]) and not re.match(f"[小老]{_SURNAME}", name))
        or all(character in by_chinese() for character in name)
    )


def _is_a_given_name(headword: str) -> bool:
    """明月 is one in 王明月, where 生日 or 快乐 would begin the greeting."""
    return headword in by_chinese() and not by_chinese()[headword].title


def _begins_like_somebody(text: str) -> bool:
    """王子涵 is no prince, and 夏雨欣生日快乐 is not about summer rain."""
    entry, name, rest = by_chinese().get(text[:2]), text[:3], text[3:]
    if not entry or entry.title or "person" in entry.tags or name in by_chinese():
        return False
    greeting = by_chinese().get(rest[:2])
    is_likely = bool(greeting and greeting.title) or (entry.field == "people" and not rest)
    return is_likely and len(name) == 3 and bool(_FULL.fullmatch(name)) and entry.field != "work"


def _until_a_headword(text: str) -> str:
    """A name ends where a word of the glossary begins: 婷婷 in 婷婷考试顺利."""
    for start in range(len(text)):
        if any(text[start:end] in by_chinese() for end in range(start + 2, len(text) + 1)):
            return text[:start]
    return text
