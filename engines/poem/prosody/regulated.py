"""The templates of regulated verse (近体诗): 绝句, 律诗 and 排律."""

from dataclasses import replace
from functools import cache
from itertools import product

from inkwright.engines.poem.prosody.template import (
    Line,
    Passage,
    Pattern,
    Rescue,
    Rhyme,
    Scheme,
    Template,
)
from inkwright.engines.poem.prosody.tones import EITHER, LEVEL, OBLIQUE, as_tones

LENGTHS = {5: "五", 7: "七"}
MOST_LINES = 200  # 百韵

# The last five characters of a line, by (whether the second of them is level, whether it rhymes).
_PLAIN = {
    (False, False): ["中仄中平仄"],
    (False, True): ["中仄仄平平"],
    (True, False): ["中平平仄仄", "平平仄平仄"],
    (True, True): ["平平中仄平", "仄平平仄平"],
}
# What the masters allowed themselves besides.
_LICENSED = {(True, False): ["中平仄仄仄", "仄平仄平仄"]}
# An opening line that lacks its level fourth character is rescued by the closing line.
_RESCUE = ("中仄中仄仄", "中平平仄平")
# A level third character likewise balances 仄平仄. It is optional, but the writer supplies it.
_UNBALANCED = ("中仄仄平仄", "中平仄仄平")
# The departures that have names, by the endings of a couplet's two lines.
_RESCUES = {
    "中仄中仄仄 中平平仄平": Rescue("對句相救", 0),
    "中仄仄平仄 中平平仄平": Rescue("半拗相救", 0),
    "中平仄平仄 中中中中中": Rescue("特拗", 0),
    "中平仄仄仄 中中中中中": Rescue("三仄尾", 0),
    "仄平平仄平 中中中中中": Rescue("孤平自救", 0),
    "中中中中中 仄平平仄平": Rescue("孤平自救", 1),
}


def is_regulated_shape(lines: int, length: int) -> bool:
    return length in LENGTHS and (lines == 4 or lines in range(8, MOST_LINES + 1, 2))


@cache
def regulated(lines: int, length: int) -> Template:
    name = LENGTHS[length] + {4: "绝", 8: "律"}.get(lines, "排")
    return Template(
        name=name,
        traditional_name=name.replace("绝", "絕"),
        genre="shi",
        lines=(Line(length, "，"), Line(length, "。")) * (lines // 2),
        schemes=tuple(_scheme(lines, length, *kind) for kind in product((False, True), repeat=2)),
        parallels=tuple((first, first + 1) for first in range(2, lines - 2, 2)),
    )


@cache
def couplet_patterns(length: int, level_start: bool, rhymed_opening: bool) -> list[Pattern]:
    """`level_start` is of the opening line's last five characters."""
    plain = _PLAIN[level_start, rhymed_opening]
    openings = plain + _LICENSED.get((level_start, rhymed_opening), [])
    couplets = list(product(openings, _PLAIN[not level_start, True]))  # 对: they are opposed.
    if not level_start and not rhymed_opening:
        couplets.append(_RESCUE)
    unbalanced = set(_spelled_out(_UNBALANCED, length))
    return [
        Pattern(tones, opening in plain and tones not in unbalanced, _rescues(tones))
        for opening, closing in couplets
        for tones in _spelled_out((opening, closing), length)
    ]


def _scheme(lines: int, length: int, level_start: bool, rhymed_opening: bool) -> Scheme:
    # 粘: a couplet opens in the tone with which the one before it closed.
    passages = (
        replace(
            _passage(length, level_start ^ bool(couplet % 2), rhymed_opening and not couplet),
            lines=(2 * couplet, 2 * couplet + 1),
        )
        for couplet in range(lines // 2)
    )
    rhyme = Rhyme(0, LEVEL)
    first = rhyme._replace(may_borrow=True) if rhymed_opening else None
    start = "平" if level_start == (length == 5) else "仄"
    return Scheme(
        name=f"{start}起首句{'入' if rhymed_opening else '不入'}韻",
        passages=tuple(passages),
        rhymes=(first, rhyme, *(None, rhyme) * (lines // 2 - 1)),
        # Poets mostly rhyme the first line when it has seven characters, and mostly not when five.
        weight=4 if rhymed_opening == (length == 7) else 1,
    )


@cache
def _passage(length: int, level_start: bool, rhymed_opening: bool) -> Passage:
    return Passage.of((0, 1), couplet_patterns(length, level_start, rhymed_opening))


def _spelled_out(endings: tuple[str, str], length: int) -> list[tuple[int, ...]]:
    """Seven characters are five with two more in front, the second opposed to the fourth."""
    lines = [(("中仄" if line[1] == "平" else "中平") + line)[-length:] for line in endings]
    choices = [[LEVEL, OBLIQUE] if tone == EITHER else [tone] for tone in as_tones("".join(lines))]
    return list(product(*choices))


def _rescues(tones: tuple[int, ...]) -> tuple[Rescue, ...]:
    endings = tones[: len(tones) // 2][-5:] + tones[-5:]
    return tuple(
        rescue
        for marks, rescue in _RESCUES.items()
        if all(map(int.__and__, endings, as_tones(marks.replace(" ", ""))))
    )
