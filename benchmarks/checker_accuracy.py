"""How often the checker passes real verse, and how often it catches a planted error.

    python benchmarks/checker_accuracy.py valid.txt ci-valid.txt tang-300.json

The first two files have poems and 词 that no table was computed from, as `title:poem`.

An error is planted in a poem that passes, by putting in a word of two characters from another such
poem. What the word's tone or rhyme is comes from where its own poet put it, not from any table:
a tone goes into a place that needs the opposite, and a line's ending onto a line that rhymes
otherwise. A planted word is "deceptive" if it ends in one of the thousand commonest characters, and
平水韵 lists for that character some reading that would pass.
"""

import json
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from inkwright.engines.poem.prosody.book import simplified, tones
from inkwright.engines.poem.prosody.checker import check
from inkwright.engines.poem.prosody.forms import form_named
from inkwright.engines.poem.prosody.parallelism import is_weak
from inkwright.engines.poem.prosody.tones import LEVEL, OBLIQUE, opposite
from inkwright.engines.poem.prosody.verdict import Verdict
from inkwright.engines.poem.script import to_script
from inkwright.han import HAN_RUN

STEADY = "浣溪沙 鹧鸪天 菩萨蛮 西江月 减字木兰花 蝶恋花 点绛唇 清平乐 好事近 朝中措 渔家傲".split()
# Model-written: these take either tone in one and the same sense, so neither is an error.
FREE_TONED = "看望忘听醒过叹凭患漫论思教"
PLANTED, EVERYDAY = 2_000, 1_000


class Word(NamedTuple):
    characters: str
    tone: int
    rhyme: int  # Its poem's family, as a mask, if it ends a line and rhymes.
    ends_line: bool


class Place(NamedTuple):
    poem: Verdict
    line: int
    column: int
    word: Word


def show(measure: str, results: Sequence[bool]) -> None:
    print(f"{measure}: {sum(results)} of {len(results)}, {sum(results) / len(results):.1%}")


def titled(path: str) -> list[list[str]]:
    return [row.rsplit(":", 1) for row in Path(path).read_text("utf-8").splitlines()]


def shuffled(poem: str, rng: random.Random) -> str:
    characters = list("".join(HAN_RUN.findall(poem)))
    rng.shuffle(characters)
    return HAN_RUN.sub(lambda run: "".join(characters.pop() for _ in run[0]), poem)


def places(poem: Verdict) -> Iterator[Place]:
    """The places whose tone no licence can change."""
    assert poem.scheme and poem.rhyme
    starts_level = poem.scheme.name.startswith("平")
    for line, characters in enumerate(poem.lines):
        for column in range(1, len(characters) - 2, 2):
            is_level = starts_level != bool(((line + 1) // 2 + column // 2) % 2)
            word = Word(
                characters[column - 1 : column + 1], LEVEL if is_level else OBLIQUE, 0, False
            )
            yield Place(poem, line, column, word)
        if line:
            ending = (LEVEL, poem.book.bit(poem.rhyme)) if line % 2 else (OBLIQUE, 0)
            yield Place(poem, line, len(characters) - 1, Word(characters[-2:], *ending, True))


def is_error(word: Word, place: Place) -> bool:
    if word.tone == opposite(place.word.tone):
        return simplified(word.characters[1]) not in FREE_TONED
    return word.rhyme != place.word.rhyme


def is_deceptive(word: Word, place: Place, everyday: set[str]) -> bool:
    book = place.poem.book
    listed = [r for r in book.readings(word.characters[1]) if r.source == "book"]
    would_pass = book.rhyme_mask(listed, LEVEL) & place.word.rhyme
    if not place.word.rhyme:
        would_pass = bool(listed) and tones(listed) & place.word.tone
    return word.characters[1] in everyday and bool(would_pass)


def plant(word: Word, place: Place) -> Verdict:
    lines = list(place.poem.lines)
    old = lines[place.line]
    lines[place.line] = old[: place.column - 1] + word.characters + old[place.column + 1 :]
    return check(to_script("。".join(lines), "simplified") + "。")


def doubts(verdict: Verdict) -> list[tuple[int, int]]:
    return [(a.line - 1, a.position - 1) for a in verdict.advice if a.name == "多音"]


def planted_errors(passing: list[Verdict], everyday: set[str], rng: random.Random) -> None:
    every = [place for poem in passing for place in places(poem)]
    by_kind = defaultdict(list)
    for place in every:
        by_kind[place.word.ends_line].append(place.word)
    for name, must_deceive in (("any word", False), ("a deceptive word", True)):
        caught, pointed, doubted = [], [], []
        while len(caught) < PLANTED:
            place = rng.choice(every)
            word = rng.choice(by_kind[place.word.ends_line])
            if is_error(word, place) and (is_deceptive(word, place, everyday) or not must_deceive):
                verdict = plant(word, place)
                blamed = {(fault.line - 1, fault.position - 1) for fault in verdict.faults}
                # A fault that the word's first character happens to cause does not count.
                caught.append(bool(blamed - {(place.line, place.column - 1)}))
                pointed.append((place.line, place.column) in blamed)
                doubted.append(caught[-1] or (place.line, place.column) in doubts(verdict))
        show(f"Planted errors caught, with {name}", caught)
        show("  and pointed to", pointed)
        show("  caught, or else doubted in the advice", doubted)


def miscounts(passing: list[Verdict], rng: random.Random) -> None:
    found = []
    for poem in rng.sample(passing, 500):
        lines, line = list(poem.lines), rng.randrange(len(poem.lines))
        column, extra = rng.randrange(len(lines[0])), rng.choice(["", "之乎"])
        lines[line] = lines[line][:column] + extra + lines[line][column + 1 :]
        faults = check("。".join(lines) + "。").faults
        found.append(
            [(f.line - 1, f.name) for f in faults] == [(line, "衍字" if extra else "脫字")]
        )
    show("A missing or extra character, reported as that alone", found)


def tunes(path: str, rng: random.Random) -> None:
    labelled = [
        (form_named(label.split("・")[0]) or form_named(label.split("・")[-1]), label, poem)
        for label, poem in titled(path)
    ]
    known = [
        (form.tune, f"{label}\n", poem) for form, label, poem in labelled if form and form.tune
    ]
    print(f"词 to a known tune: {len(known)} of {len(labelled)}")
    verdicts = [check(title + poem) for _, title, poem in known]
    steady = [v for (tune, *_), v in zip(known, verdicts, strict=True) if tune.names[0] in STEADY]
    show("词 passed, to the steady tunes", [verdict.regulated for verdict in steady])
    show("词 passed, to all known tunes", [verdict.regulated for verdict in verdicts])
    mixed = [check(title + shuffled(poem, rng)) for _, title, poem in known * 4]
    show("词 passed, shuffled", [verdict.regulated for verdict in mixed])
    untitled = [(tune, check(poem).form) for tune, _, poem in known]
    show(
        "Tune recognised without a title",
        [bool(form) and form.name in tune.names for tune, form in untitled],
    )


def anthology(path: str) -> None:
    records = json.loads(Path(path).read_text("utf-8"))
    for kind in ("律诗", "古诗"):
        poems = [
            "".join(r["paragraphs"])
            for r in records
            if {f"五言{kind}", f"七言{kind}"} & {*r["tags"]}
        ]
        show(f"{kind} of 唐诗三百首 passed", [check(poem).regulated for poem in poems])


def main() -> None:
    rng, poems = random.Random(0), [poem for _, poem in titled(sys.argv[1])]
    counts = Counter("".join(HAN_RUN.findall("".join(poems))))
    verdicts = list(map(check, poems))
    passing = [v for v in verdicts if v.regulated and v.form and v.form.genre == "shi"]
    show("Tang and Song poems passed", [verdict.regulated for verdict in verdicts])
    show("The same, shuffled", [check(shuffled(poem, rng)).regulated for poem in poems])
    show("Passing poems with a doubted reading", [bool(doubts(poem)) for poem in passing])
    planted_errors(passing, {character for character, _ in counts.most_common(EVERYDAY)}, rng)
    miscounts(passing, rng)
    eights = [verdict.lines for verdict in passing if len(verdict.lines) == 8]
    show("Middle couplets called weak", [is_weak(*p[n : n + 2]) for p in eights for n in (2, 4)])
    show("Last couplets, seldom parallel, called weak", [is_weak(*poem[6:]) for poem in eights])
    tunes(sys.argv[2], rng)
    if sys.argv[3:]:
        anthology(sys.argv[3])


if __name__ == "__main__":
    main()
