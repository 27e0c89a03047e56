"""Rebuild the table of tunes (词牌).

    python scripts/build_tune_table.py tunes.jsonl.gz ci.txt.gz

The first file has the variants of 钦定词谱 and 龙榆生 (hulbji/couyun). The second has Song 词, as
`tune:poem`, which show the variants that are usual, the tones that poets kept to, the repeats that
are required, and the other names of a tune.
"""

import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, combinations, pairwise
from typing import Any, NamedTuple

import numpy as np
from old_verse import TABLES, rows_of
from pypinyin import lazy_pinyin

from inkwright.engines.poem.prosody.book import tones
from inkwright.engines.poem.prosody.books import find_book
from inkwright.engines.poem.prosody.template import Tones
from inkwright.engines.poem.prosody.tones import EITHER, LEVEL, OBLIQUE, as_tones
from inkwright.engines.poem.script import to_model_script, to_script
from inkwright.han import HAN, HAN_RUN

TABLE = TABLES / "tunes.tsv"
HEADER = """\
# A tune's names; the same in traditional script; their pinyin; the variant that each name usually
# means; and then its variants (体). Tunes and variants come in order of use.
# A variant is its lines, between spaces. In a line, P is level, Z oblique and X either; p and z are
# written as P and Z, but the other tone is accepted; ' is a stop (读); / brings in another accepted
# pattern. Then a number is the rhyme that it ends on; =2 repeats the last two characters of the
# line before; & answers that line in parallel; and | ends a stanza.
# Built by scripts/build_tune_table.py from couyun and chinese-poetry (both MIT).
"""
# Model-written: names that the corpus has too seldom to vouch for, and slips in the source.
ALIASES = {
    "采桑子": "罗敷媚 丑奴儿令",
    "眼儿媚": "秋波媚",
    "摸鱼儿": "迈陂塘",
    "长相思": "吴山青 双红豆",
    "相见欢": "上西楼",
    "破阵子": "十拍子",
    "蝶恋花": "黄金缕",
    "贺新郎": "貂裘换酒",
    "桂枝香": "疏帘淡月",
}
NOT_NAMES = (
    "凤凰 凤凰台上 男同久 失调名 人娇 乐语 大 步虚词 楼心月 采莲舞 梦游仙 减兰十梅 南徐好 安阳好"
    " 调笑转踏 调笑 红林擒近 望梅"
).split()
# Model-written: the second line, from 1, of each pair that is customarily parallel.
PARALLELS = {
    "浣溪沙": [5],
    "山花子": [6],
    "鹧鸪天": [4, 6],
    "西江月": [2, 6],
    "踏莎行": [2, 7],
    "南歌子": [2, 6],
    "鹊桥仙": [2],
    "破阵子": [2, 4, 7, 9],
    "渔歌子": [4],
    "忆江南": [4, 9],
    "捣练子": [2],
    "苏幕遮": [2],
    "满江红": [6, 16],
    "满庭芳": [2],
    "更漏子": [2, 5],
}
STANZAS = {"莺啼序": 4, "胜州令": 4} | dict.fromkeys(
    "兰陵王 西河 瑞龙吟 夜半乐 宝鼎现 戚氏 十二时慢 梦还京 踏歌 甘露歌 三台（大曲）".split(), 3
)
ROW_WIDTH = 40  # With punctuation.
LICENCE_SHARE, LICENCE_COUNT = 0.02, 2  # Of a variant's poems, for a departure to be accepted.
LETTERS = {LEVEL: "P", OBLIQUE: "Z", EITHER: "X"}


class Poem(NamedTuple):
    label: str
    characters: str
    breaks: frozenset[int]  # The offsets of its punctuation.
    tones: Tones
    rhymes: list[int]  # For each character, as a mask.


class Shape(NamedTuple):
    """What tells variants apart. Those that differ only in tones are taken as one."""

    ends: tuple[int, ...]
    rhymes: tuple[tuple[int, int, int], ...]  # Offset, number and tone.
    repeats: tuple[tuple[int, int], ...]  # A line's end, and how many characters it repeats.


@dataclass(eq=False)
class Variant:
    shape: Shape
    stops: set[int]
    stanzas: set[int]
    prescribed: Tones
    accepted: list[Tones]  # Any line may follow any of these.
    poems: list[Poem] = field(default_factory=list)

    def spans(self) -> list[tuple[int, int]]:
        return list(zip((0, *self.shape.ends), self.shape.ends, strict=False))

    def distance(self, poem: Poem) -> float:
        misfits = np.array(self.accepted) & poem.tones == 0
        wrong = np.add.reduceat(misfits, (0, *self.shape.ends[:-1]), axis=1).min(axis=0).sum()
        endings = defaultdict(list)
        for offset, number, _ in self.shape.rhymes:
            endings[number].append(poem.rhymes[offset])
        for masks in endings.values():
            wrong += min(sum(not mask & other for other in masks) for mask in masks)
        breaks = set(self.shape.ends)
        strays = len(breaks - poem.breaks) + len(poem.breaks - breaks - self.stops) / 2
        unrepeated = sum(not self.is_repeated(poem, *repeat) for repeat in self.shape.repeats)
        # Of two that fit, the one that asks for more is the one that was meant.
        asked = len(self.shape.rhymes) - len(endings) + len(self.shape.repeats)
        return float(wrong + strays / 2 + unrepeated / 4 - asked / 100)

    def is_repeated(self, poem: Poem, end: int, count: int) -> bool:
        start = next(start for start, own in self.spans() if own == end)
        return poem.characters[end - count : end] == poem.characters[start - count : start]


@dataclass(eq=False)
class Tune:
    names: dict[str, str]  # Simplified, and traditional.
    variants: list[Variant]
    uses: dict[str, Counter[Variant]] = field(default_factory=lambda: defaultdict(Counter))

    def ranked(self, name: str | None = None) -> list[Variant]:
        overall = sum(self.uses.values(), Counter[Variant]())
        own = self.uses[name] if name and self.uses[name].total() >= 2 else overall
        return sorted(self.variants, key=lambda variant: (-own[variant], -overall[variant]))


def read_variant(record: dict[str, Any], name: str) -> Variant:
    pieces = re.findall(
        f"([{HAN}]+)(、?)", re.sub(f"[^{HAN}，。、？！；]", "字", record["example"])
    )
    text, written = "".join(piece for piece, _ in pieces), np.uint8(as_tones(record["tones"]))
    offsets = list(accumulate(len(piece) for piece, _ in pieces))
    sets = sorted(sorted(map(abs, places)) for places in record["rhymes"].values())
    for places in sets:
        written[[place for place in places if written[place] == EITHER]] = written[places].min()
    rhymes = sorted(
        {p: (p, n, int(written[p])) for n, some in enumerate(sets) for p in some}.values()
    )
    stanzas = stanza_breaks(record["stanzas"] or [], offsets, {p + 1 for p, _, _ in rhymes}, name)
    stops = {offset for offset, (_, stop) in zip(offsets, pieces, strict=True) if stop}
    stops -= {offset + 1 for offset, _, _ in rhymes} | stanzas | {len(text)}
    ends = [offset for offset in offsets if offset not in stops]

    marks = re.findall("[句读韵叶叠]", "".join(record["marked"]).replace("叠韵", "叠"))
    repeats = []
    for end, mark in zip(offsets, marks if len(marks) == len(offsets) else [], strict=False):
        if mark == "叠" and end in ends[1:]:
            before, start = [0, *ends][ends.index(end) - 1 : ends.index(end) + 1]
            same = [n for n in range(start, end) if text[before:start].endswith(text[n:end])]
            repeats += [(end, end - first) for first in same[:1]]
    accepted = written if "中" in record["tones"] else loosened(written, offsets)
    shape = Shape(tuple(ends), tuple(rhymes), tuple(repeats))
    return Variant(shape, stops, stanzas, written, [accepted])


def stanza_breaks(rows: list[int], offsets: list[int], rhymed: set[int], name: str) -> set[int]:
    """The source's rows end with a stanza, but also wherever one has grown too wide."""
    ends = [end for end in accumulate(rows[:-1]) if end in offsets]
    narrow = {
        end
        for start, end in zip([0, *ends], ends, strict=False)
        if end - start + sum(start < offset <= end for offset in offsets) <= ROW_WIDTH
    }

    def doubt(breaks: tuple[int, ...]) -> tuple[int, int]:
        spans = pairwise((0, *breaks, offsets[-1]))
        return len(set(breaks) - narrow), sum((end - start) ** 2 for start, end in spans)

    likely = [end for end in ends if end in narrow or end in rhymed]
    return set(min(combinations(likely, min(STANZAS.get(name, 2) - 1, len(likely))), key=doubt))


def loosened(written: Tones, breaks: list[int]) -> Tones:
    """A variant without 中 only records one poem. The first character of a foot is free."""
    loose = written.copy()
    for start, end in zip([0, *breaks], breaks, strict=False):
        loose[start : max(start, end - 1 - (written[end - 1] == LEVEL)) : 2] = EITHER
    return loose


def read_tunes(path: str) -> Iterator[Tune]:
    for record in map(json.loads, rows_of(path)):
        variants: dict[Shape, Variant] = {}
        for listed in record["variants"]:
            variant = read_variant(listed, record["names"][0])
            if (first := variants.setdefault(variant.shape, variant)) is not variant:
                first.accepted += variant.accepted
                if listed["book"] == "龙榆生":  # It gives what is usual, and 钦定 all that occurs.
                    first.prescribed = variant.prescribed
        names: dict[str, str] = {}
        for name, traditional in zip(record["names"], record["traditional"], strict=False):
            names.setdefault(spelled(name), "".join(HAN_RUN.findall(traditional)))
        for name in [*record["names"], *ALIASES.get(record["names"][0], "").split()]:
            names.setdefault(spelled(name), to_model_script(spelled(name)))
        yield Tune({n: t for n, t in names.items() if n not in NOT_NAMES}, list(variants.values()))


def spelled(name: str) -> str:
    return to_script("".join(HAN_RUN.findall(name)), "simplified")


def read_poems(path: str) -> Iterator[Poem]:
    book = find_book("词林正韵")
    for row in rows_of(path):
        label, _, text = row.partition(":")
        runs = HAN_RUN.findall(text)
        found = [readings for run in runs for readings in book.read(run, traditional=False)]
        yield Poem(
            label,
            "".join(runs),
            frozenset(accumulate(map(len, runs))),
            np.array(list(map(tones, found)), np.uint8),
            list(map(book.rhyme_mask, found)),
        )


def nearest(poem: Poem, variants: list[Variant], slack: float) -> Variant | None:
    size = len(poem.characters)
    distances = {v: v.distance(poem) for v in variants if v.shape.ends[-1] == size}
    best = min(distances, key=distances.__getitem__, default=None)
    return best if best and distances[best] <= slack * size else None


def assign(poems: list[Poem], tunes: list[Tune]) -> None:
    """Give each poem to the variant that it follows, and each new name to its tune."""
    named = {name: tune for tune in tunes for name in tune.names}
    labels = Counter(spelled(poem.label.split("・")[-1]) for poem in poems)
    by_use = sorted(tunes, key=lambda tune: -sum(labels[name] for name in tune.names))
    owners = {variant: tune for tune in by_use for variant in tune.variants}
    found: dict[str, Counter[Variant]] = defaultdict(Counter)
    totals: Counter[str] = Counter()
    for poem in poems:
        names = [spelled(name) for name in poem.label.split("・")]
        own = [variant for name in names if name in named for variant in named[name].variants]
        totals[names[0]] += 1
        if variant := nearest(poem, own, 0.1) or nearest(poem, list(owners), 0.04):
            variant.poems.append(poem)
            found[names[0]][variant] += 1

    for name, uses in found.items():
        by_tune = Counter(owners[variant] for variant in uses.elements())
        likeliest, count = by_tune.most_common(1)[0]
        if name not in named and name not in NOT_NAMES and count >= max(3, totals[name] / 2):
            named[name] = likeliest
            likeliest.names[name] = to_model_script(name)
        for variant, count in uses.items() if (tune := named.get(name)) else ():
            # A name can serve two tunes: most poems called 浪淘沙 are to 浪淘沙令.
            if variant not in tune.variants and count >= max(2, 0.1 * totals[name]):
                tune.variants.append(variant)
            if variant in tune.variants:
                tune.uses[name][variant] += count


def line_patterns(variant: Variant, start: int, end: int) -> list[Tones]:
    """What is accepted in one line. The first is the prescribed pattern, loosened."""
    first, others = variant.prescribed[start:end].copy(), []
    for accepted in variant.accepted:
        if (accepted[start:end] & variant.prescribed[start:end]).all():
            first |= accepted[start:end]
        else:
            others.append(accepted[start:end])
    used = np.array([poem.tones[start:end] for poem in variant.poems], np.uint8)
    used = used.reshape(-1, end - start)
    enough = max(LICENCE_COUNT, LICENCE_SHARE * len(used))
    for other in others:
        used = used[~(used & other).all(axis=1)]
    misfits = used & first == 0
    # One wrong tone is a licence for that place, and several at once are another pattern.
    alone = misfits[misfits.sum(axis=1) == 1].sum(axis=0) >= enough
    alone[-1] &= all(offset != end - 1 for offset, _, _ in variant.shape.rhymes)
    first[alone] = EITHER
    strays = used[(used & first == 0).any(axis=1) & (used[:, -1] & first[-1] != 0)]
    beats = Counter(bytes(loosened(line, [end - start])) for line in strays)
    for pattern, count in beats.items():
        if count >= enough:
            others.append(np.append(np.frombuffer(pattern, np.uint8)[:-1], first[-1]))
    patterns = [first]
    for other in others:
        if not any(((other | kept) == kept).all() for kept in patterns):
            patterns.append(other)
    return patterns


def repeat_choices(variant: Variant, tune: Tune) -> list[dict[int, int]]:
    """A repeat that many poets leave out (as in 长相思) is an ornament, so it may be left out."""
    twins = [other for other in tune.variants if other.shape[:2] == variant.shape[:2]]
    poems = [poem for twin in twins for poem in twin.poems]
    repeats = dict(variant.shape.repeats)
    kept = [all(variant.is_repeated(poem, *repeat) for repeat in repeats.items()) for poem in poems]
    if sum(kept) >= 0.8 * len(poems):
        return [repeats]
    return [repeats, {}] if sum(kept) >= len(poems) / 2 else [{}]


def notation(variant: Variant, repeats: dict[int, int], parallels: list[int]) -> str:
    rhymes = {offset + 1: number for offset, number, _ in variant.shape.rhymes}
    prescribed = variant.prescribed.copy()
    starts = {end: start for start, end in variant.spans()}
    for end, count in repeats.items():  # A character that stands twice must suit both places.
        here, there = slice(end - count, end), slice(starts[end] - count, starts[end])
        both = prescribed[here] & prescribed[there]
        prescribed[here] = prescribed[there] = np.where(both, both, prescribed[there])
    lines, before = [], 0
    for number, (start, end) in enumerate(variant.spans(), 1):
        first, *others = line_patterns(variant, start, end)
        line = ""
        for offset, accepted in enumerate(first, start):
            letter = LETTERS[prescribed[offset]]
            line += "'" * (offset in variant.stops)
            line += letter if accepted == prescribed[offset] else letter.lower().replace("x", "X")
        line += "".join("/" + "".join(map(LETTERS.__getitem__, other)) for other in others)
        line += str(rhymes.get(end, "")) + (f"={repeats[end]}" if end in repeats else "")
        line += "&" * (number in parallels and end - start == before)
        lines.append(line + "|" * (end in variant.stanzas))
        before = end - start
    return " ".join(lines)


def pinyin(name: str) -> str:
    """With the readings that these characters have in the names of tunes."""
    special = {"长": "chang", "调": "diao", "乐": "le", "还": "huan", "都": "du", "重": "chong"}
    special |= {"查": "zha", "朝": "chao", "行": "xing", "乾": "gan", "著": "zhuo"}
    exceptions = {"调笑": ("调", "tiao"), "清平乐": ("乐", "yue"), "齐天乐": ("乐", "yue")}
    special |= dict(exceptions[word] for word in exceptions if word in name)
    return "-".join(map(special.get, name, lazy_pinyin(name, errors=list)))


def main() -> None:
    tunes = [tune for tune in read_tunes(sys.argv[1]) if tune.variants]
    assign(list(read_poems(sys.argv[2])), tunes)
    with TABLE.open("w", encoding="utf-8") as table:
        table.write(HEADER)
        for tune in sorted(tunes, key=lambda t: -sum(uses.total() for uses in t.uses.values())):
            ranked, parallels = tune.ranked(), PARALLELS.get(next(iter(tune.names)), [])
            written = [
                (notation(variant, repeats, parallels if variant is ranked[0] else []), variant)
                for variant in ranked
                for repeats in repeat_choices(variant, tune)
            ]
            notations, variants = zip(*written, strict=True)
            usual = [str(variants.index(tune.ranked(name)[0])) for name in tune.names]
            columns = tune.names, tune.names.values(), map(pinyin, tune.names), usual
            print(*map(" ".join, columns), *notations, sep="\t", file=table)


if __name__ == "__main__":
    main()
