"""Write in every form, at default settings, and have the checker judge the text as it is shown.

    python benchmarks/poem_forms.py

That is ten 词 to each of the 50 commonest tunes and one to every other, and 200 couplets: half on
a theme, and half answering the upper lines of those.
"""

import math
from collections.abc import Iterable
from itertools import cycle

from poem_requests import THEMES
from threadpoolctl import threadpool_limits

from inkwright.engines.poem.couplet import CoupletEngine
from inkwright.engines.poem.engine import PoemEngine
from inkwright.engines.poem.prosody.books import BOOK_NAMES
from inkwright.engines.poem.prosody.checker import check
from inkwright.engines.poem.prosody.tunes import tunes
from inkwright.engines.protocol import Request
from inkwright.models.errors import InkwrightError

COMMON_TUNES, POEMS_A_TUNE, COUPLETS = 50, 10, 200


def main() -> None:
    poems, couplets = PoemEngine(), CoupletEngine()
    poet, themes, seeds = poems.load(poems.shipped_model), cycle(THEMES), iter(range(10**6))

    def write(engine, **options) -> str:
        try:
            written = engine.generate(
                poet, Request(engine.options(**options), next(seeds), math.inf)
            )
        except InkwrightError as error:
            print(f"  {options}: {error}")
            return ""
        return written.lead + written.text

    def judge(name: str, written: Iterable[tuple[str, str, str | None]]) -> None:
        passed = total = 0
        for text, form, book in written:
            verdict = check(text, form, book) if text else None
            total += 1
            passed += bool(verdict and verdict.regulated)
            if verdict and not verdict.regulated:
                print(f"  {form}: {text!r}: {verdict.faults}")
        print(f"{name}: {passed} of {total} pass the checker", flush=True)

    def in_forms(forms: list[str], book: str | None = None):
        return ((write(poems, text=next(themes), form=f, book=book), f, book) for f in forms)

    pairs = [write(couplets, theme=next(themes)) for _ in range(COUPLETS // 2)]
    pairs += [write(couplets, text=pair.split("\n")[0]) for pair in list(pairs)]
    judge("Couplets", ((pair, "对联", None) for pair in pairs))
    for book in BOOK_NAMES:
        judge(book, in_forms(["七绝", "五律", "五排", "菩萨蛮", "西江月"] * 4, book))
    names = [tune.names[0] for tune in tunes()]
    judge("The commonest tunes", in_forms(names[:COMMON_TUNES] * POEMS_A_TUNE))
    judge("Every other tune", in_forms(names[COMMON_TUNES:]))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
