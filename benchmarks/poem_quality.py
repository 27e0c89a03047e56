"""Measure the poems that the shipped model writes at default settings.

    python benchmarks/poem_quality.py --table pingshui.json tang.txt.gz song.txt.gz …

The corpus is what the model was trained on. The table is an independent 平水韵, as
{section: {group: [simplified characters]}}. What only a reader can judge is in poem_sheets.py.
"""

import argparse
import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import count, cycle
from pathlib import Path

from poem_requests import GLAD_ACROSTICS, OCCASIONS, OTHER_ACROSTICS, REQUESTS, THEMES
from threadpoolctl import threadpool_limits

from inkwright.engines.corpus.files import read_sources
from inkwright.engines.poem.corpus import read_poems
from inkwright.engines.poem.engine import PoemEngine
from inkwright.engines.poem.prosody.book import Group, Reading, RhymeBook
from inkwright.engines.poem.prosody.checker import check
from inkwright.engines.poem.prosody.judging import judge
from inkwright.engines.poem.script import to_model_script, to_script
from inkwright.engines.poem.understanding.moods import omens_in
from inkwright.engines.protocol import Generation, Request
from inkwright.han import HAN_RUN
from inkwright.models.errors import InkwrightError

FORMS = ["五绝", "七绝", "五律", "七律"]
POEMS_A_THEME, POEMS_AN_ACROSTIC = 10, 4
ODD = 3  # A pair of characters that the corpus has fewer times than this is hardly a word.


class Writer:
    """Each call has the next seed."""

    def __init__(self) -> None:
        self._poet, self._seeds = PoemEngine().load(PoemEngine.shipped_model), count()

    def poem(self, text: str, **options: str) -> Generation:
        asked = PoemEngine.options(text=text, **options)
        return PoemEngine().generate(self._poet, Request(asked, next(self._seeds), math.inf))


class Corpus:
    """Its lines and pairs of characters, in simplified script as the poems are."""

    def __init__(self, files: list[Path]) -> None:
        poems = read_poems(read_sources(files)).documents
        lines = [line for poem in poems for line in HAN_RUN.findall(to_script(poem, "simplified"))]
        self.lines = set(lines)
        self.pairs = Counter(pair for line in lines for pair in map(str.__add__, line, line[1:]))


class IndependentBook(RhymeBook):
    """Its characters are simplified, and are looked up just as the poem shows them."""

    def __init__(self, path: Path) -> None:
        self._listed: dict[str, list[Reading]] = defaultdict(list)
        entries = []
        for section, groups in json.loads(path.read_text("utf-8")).items():
            for name, characters in groups.items():
                group = Group("平", name, name) if "平" in section else Group("仄", name, "仄")
                entries.append((Reading(group), ""))
                for character in characters:
                    self._listed[character].append(Reading(group))
        super().__init__("independent", entries)

    def readings(self, character: str, traditional: bool = True) -> list[Reading]:
        return self._listed[character]


def show(name: str, outcomes: Iterable[object]) -> None:
    found = list(map(bool, outcomes))
    print(f"{name}: {sum(found):,} of {len(found):,} ({sum(found) / len(found):.1%})", flush=True)


def measure_themes(writer: Writer, corpus: Corpus, book: RhymeBook) -> None:
    forms = cycle(FORMS)
    poems = {t: [writer.poem(t, form=next(forms)) for _ in range(POEMS_A_THEME)] for t in THEMES}
    verdicts = {theme: [check(poem.text) for poem in poems[theme]] for theme in THEMES}
    every = [verdict for theme in THEMES for verdict in verdicts[theme]]
    show("In meter", (verdict.regulated for verdict in every))
    show(
        "In meter by the independent table", (judge(v.lines, v.form, book).regulated for v in every)
    )
    # A keyword that was translated has a note to say so.
    kept = [(theme, poem) for theme in THEMES for poem in poems[theme] if not poem.notes]
    show("Keyword as typed, of those not translated", (t in poem.text for t, poem in kept))
    print("Translated:", *(theme for theme in THEMES if poems[theme][0].notes))
    rhymes = [v.lines[line][-2:] for v in every for line in v.rhyme_places]
    show("Odd rhyme words", (corpus.pairs[word] < ODD for word in rhymes))

    lines = [line for verdict in every for line in verdict.lines]
    show("Lines not in the corpus", (line not in corpus.lines for line in lines))
    print("In the corpus:", *(line for line in lines if line in corpus.lines))
    print(f"Distinct lines: {len(set(lines)) / len(lines):.1%}")
    by_theme = [[line for v in verdicts[theme] for line in v.lines] for theme in THEMES]
    print(f"Distinct lines, in the worst theme: {min(len(set(t)) / len(t) for t in by_theme):.1%}")


def measure_gifts(writer: Writer, corpus: Corpus) -> None:
    forms = cycle(FORMS)
    acrostics = [
        (heads, check(writer.poem(heads, mode="acrostic", form=next(forms)).text))
        for heads in GLAD_ACROSTICS + OTHER_ACROSTICS
        for _ in range(POEMS_AN_ACROSTIC)
    ]
    show(
        "Acrostics as typed and in meter",
        (v.regulated and "".join(line[0] for line in v.lines).startswith(h) for h, v in acrostics),
    )
    firsts = [to_script(line[:2], "simplified") for h, v in acrostics for line in v.lines[: len(h)]]
    show("Odd first pairs of acrostic lines", (corpus.pairs[pair] < ODD for pair in firsts))

    gifts = ["，".join(v.lines) for heads, v in acrostics if heads in GLAD_ACROSTICS]
    gifts += [writer.poem(text).text for text, is_glad in OCCASIONS.items() if is_glad]
    # By the engine's own list, so this shows that each was seen to be glad, and no more than that.
    show("Glad poems with a listed ill omen", (omens_in(to_model_script(poem)) for poem in gifts))
    for kind, requests in REQUESTS.items():
        show(f"Requests that were written, {kind}", (is_written(writer, t) for t in requests))


def is_written(writer: Writer, text: str) -> bool:
    try:
        return bool(writer.poem(text).text)
    except InkwrightError:
        return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path)
    parser.add_argument("--table", type=Path, required=True)
    arguments = parser.parse_args()

    corpus = Corpus(arguments.corpus)
    measure_themes(Writer(), corpus, IndependentBook(arguments.table))
    measure_gifts(Writer(), corpus)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
