"""The part of a request that says how to write, and not what about: 用新韵写一首五绝."""

import re
from dataclasses import dataclass

from inkwright.engines.poem.prosody.forms import Form, form_named
from inkwright.engines.poem.prosody.tunes import tunes
from inkwright.engines.poem.script import Script, converted
from inkwright.engines.poem.understanding.glossary import by_chinese
from inkwright.han import HAN, HAN_RUN

CUT = "\x1f"  # Stands where wording was taken out.

_SHAPE = re.compile(
    "(?P<length>[五七])言(?:的)?(?P<lines>绝句|律诗|排律)?|(?P<name>[五七][绝律排]|绝句|律诗|排律)"
)
_ENGLISH_SHAPES = {
    r"(?:five|5)[- ]character (?:quatrain|jueju)|wu ?jue": "五绝",
    r"(?:five|5)[- ]character (?:l[uü]shi|regulated verse)|wu ?l[uüv]": "五律",
    r"(?:(?:seven|7)[- ]character )?(?:l[uü]shi|regulated verse)|qi ?l[uüv]|eight lines": "七律",
    r"(?:(?:seven|7)[- ]character )?(?:quatrain|jueju)|qi ?jue|four lines": "七绝",
}
_ENGLISH_TUNE = re.compile(r"(?i)\b(?:to |in )?the tune(?: of)? ((?:[^\W\d]+[ -]?){1,7})")
_A_LYRIC = re.compile("[首阕填](?:[^，。]{0,12}的)?(?P<it>宋?词)(?!牌)|(?P<all>宋词)")
_USUAL_TUNE = "浣溪沙"
_LONGEST_TUNE, _WELL_KNOWN_TUNES = 7, 150
# Many tunes are also plain words (少年游, 长相思), so one within a sentence needs a sign.
_BEFORE_A_TUNE = re.compile(f"(?:[首阕填用按写作《]|词牌名?[是为：: ]?|调寄){CUT}*$")
_AFTER_A_TUNE = re.compile("[·・》]|词|这个词牌")
_BOOK = re.compile("[用按押依]?(?:中华)?(平水韵|词林正韵|新韵|通韵)")
_RHYME = re.compile(f"[押限]([{HAN}]{{1,4}}?)字?韵")
_SCRIPT = re.compile("(?i)用?([繁简])体(?:中文|字)?|in (traditional|simplified)(?: characters)?")
_ACROSTIC = re.compile(
    r"(?i)(?:的|为|做|作)?藏头诗?|\b(?:an )?acrostic(?: poem)?(?: (?:for|of|on))?"
)
_REPLY = re.compile(r"\s*(?:请|帮我)?(?:[次步依]韵|和诗|和一首)(?:一首|这首诗?)?[\s:：,，]+(?=\w)")
_OPENING = re.compile(f'[以用][“"「]?([{HAN}，]+?)[”"」]?(?:为|作为|做)?(?:开头|起句|首句|第一句)')
_INTRODUCED = re.compile(f"(?:[他她]?(?:名字?)?叫做?|(?:名字|姓名|内容|字)[是为:：]) ?([{HAN}]+)")
_QUOTED = re.compile(f'[“"「『‘]([{HAN}，, ]+)[”"」』’]')
_WORDING = re.compile(
    "(?:请你?|麻烦你?|能不能|可不可以|可以|能|我想要?|我要)?(?:[帮给替为]我|帮忙)?"
    f"(?:(?:[写作做来填赋]|创作|生成)(?:一?[首阕]|一?个|一下)|一[首阕]|(?:写|填)(?={CUT}))"
    "|^请|打油诗|古体诗|[帮替]我写?|关于|有关|描写|描述|赞美|歌颂|主题[是为]?|题目[是为]?|内容[是为]?|词牌名?[是为]?|调寄"
    f"|以(?=.+为主?题)|为主?题|(?<=.)的(?:古诗|诗词|诗歌|小诗|诗|词)|(?<={CUT})(?:古诗|诗词?|写|咏)"
    f"|(?<=[^写作吟唐古情挽])诗$|^[咏题](?=.)|[用按把以](?={CUT})|的(?={CUT})"
)


@dataclass(frozen=True)
class Directions:
    rest: str  # The request, with CUT in place of its directions and its wording.
    form: str | None = None
    book: str | None = None
    rhyme: str | None = None
    script: Script | None = None
    mode: str | None = None
    own: str = ""  # For that mode: the heads, the opening, or the poem to answer.


def read_directions(text: str) -> Directions:
    reader = _Reader(text)
    if found := _REPLY.match(reader.plain):  # All that follows is the poem, its title included.
        return Directions(CUT, mode="reply", own=text[found.end() :])
    mode, own = None, ""
    if found := reader.take(_OPENING):
        mode, own = "opening", text[slice(*found.span(1))]
    book, script = reader.take(_BOOK), reader.take(_SCRIPT)
    rhyme = reader.take(_RHYME)
    form = _shape(reader) or _tune(reader)
    if lyric := _A_LYRIC.search(reader.plain):
        reader.cut(*lyric.span("it" if lyric["it"] else "all"))
    if _ACROSTIC.search(reader.plain):
        mode, own = "acrostic", _heads(reader)
    reader.drop_wording()
    is_traditional = script and (script[1] or script[2]).lower() in ("繁", "traditional")
    return Directions(
        rest=re.sub(f"{CUT}+", CUT, reader.typed),
        form=form or (_USUAL_TUNE if lyric else None),
        book=book[1] if book else None,
        rhyme=rhyme[1] if rhyme else None,
        script=("traditional" if is_traditional else "simplified") if script else None,
        mode=mode,
        own=own,
    )


class _Reader:
    """The text as typed and in simplified script, from both of which the same spans are cut."""

    def __init__(self, text: str) -> None:
        self.typed, self.plain = text, converted(text, "simplified")

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.search(self.plain):
            self.cut(*found.span())
        return found

    def cut(self, start: int, end: int) -> None:
        self.typed, self.plain = (
            text[:start] + CUT * (end - start) + text[end:] for text in (self.typed, self.plain)
        )

    def drop_wording(self) -> None:
        while self.take(_WORDING):
            pass


def _shape(reader: _Reader) -> str | None:
    if found := reader.take(_SHAPE):
        return found["name"] or f"{found['length']}言{found['lines'] or '绝句'}"
    for words, name in _ENGLISH_SHAPES.items():
        if reader.take(re.compile(rf"(?i)\b(?:{words})\b")):
            return name
    return None


def _tune(reader: _Reader) -> str | None:
    text = reader.plain
    if found := _ENGLISH_TUNE.search(text):
        for word in reversed(list(re.finditer(r"\w+", found[1]))):
            if form := form_named(found[1][: word.end()]):
                reader.cut(found.start(), found.start(1) + word.end())
                return form.name
    for run in HAN_RUN.finditer(text):
        for start in range(*run.span()):
            for end in range(min(start + _LONGEST_TUNE, run.end()), start + 1, -1):
                is_signed = _BEFORE_A_TUNE.search(text[:start]) or _AFTER_A_TUNE.match(text, end)
                is_whole = (start, end) == run.span() and end - start > 2
                if not (is_signed or is_whole) or text[start:end] in by_chinese():
                    continue
                if (form := form_named(text[start:end])) and _is_meant(form, bool(is_signed)):
                    reader.cut(start, end)
                    return form.name
    return None


def _is_meant(form: Form, is_signed: bool) -> bool:
    """With no sign, an obscure tune's name is more likely a theme: 芭蕉雨, 夜半乐."""
    return form.tune is not None and (is_signed or form.tune in tunes()[:_WELL_KNOWN_TUNES])


def _heads(reader: _Reader) -> str:
    """What is quoted or introduced; or else what stands beside the word 藏头."""
    sign = reader.take(_ACROSTIC)
    assert sign
    if quoted := _QUOTED.search(reader.plain):
        start, end = quoted.span(1)
    elif introduced := _INTRODUCED.search(reader.plain):
        start, end = introduced.span(1)
        reader.cut(introduced.start(), start)
    else:
        reader.drop_wording()
        runs = [run.span() for run in HAN_RUN.finditer(reader.plain)]
        before = [span for span in runs if span[1] <= sign.start()]
        after = [span for span in runs if span[0] >= sign.end()]
        is_joined = before and not reader.plain[before[-1][1] : sign.start()].strip(CUT)
        start, end = (before[-1:] if is_joined else after[:1] or before[-1:] or [(0, 0)])[0]
        if lead := re.match("[用以把给为藏](?=..)|送给", reader.plain[start:end]):
            reader.cut(start, start := start + lead.end())
    heads = "".join(HAN_RUN.findall(reader.typed[start:end]))
    reader.cut(start, end)
    return heads
