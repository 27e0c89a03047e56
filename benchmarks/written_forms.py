"""Whether the 词 and couplets that are written pass the checker, when pasted back as a user would.

python benchmarks/written_forms.py
"""

from collections.abc import Iterator
from itertools import cycle

from inkwright.engines.poem.couplet import CoupletEngine
from inkwright.engines.poem.engine import PoemEngine
from inkwright.engines.poem.prosody.books import BOOK_NAMES
from inkwright.engines.poem.prosody.chart import fault_lines
from inkwright.engines.poem.prosody.checker import check
from inkwright.engines.poem.prosody.tunes import tunes
from inkwright.engines.poem.writing.poet import Poet
from inkwright.engines.protocol import AnyEngine, Generation, Request
from inkwright.models.errors import InkwrightError

THEMES = "春 秋 月 送别 梅花 故乡 江南 雪 酒 相思 山 夜雨 西湖 边塞 重阳 荷花 归隐 友 舟 柳".split()
UPPER_LINES = (
    "海阔凭鱼跃 明月松间照 书山有路勤为径 春风大雅能容物 一窗梅影书千卷 风清月朗 天高云淡"
    " 两岸桃花迎晓日 静坐常思己过 江上清风山间明月 半亩方塘，一庭秋色 山静云闲，松下清泉流石上"
    " 柳绿花红，莺歌燕语，人间四月 竹影扫阶尘不动 岁月如歌，江山似画 雨过千山翠 千里江山归眼底"
    " 茶香能醉客 白云深处寻幽径 看庭前花开花落"
).split()
COMMONEST, EACH = 50, 10

Job = tuple[AnyEngine, dict[str, str]]


def tune_jobs(names: list[str], each: int) -> Iterator[Job]:
    themes, books = cycle(THEMES), cycle(["词林正韵", "词林正韵", "词林正韵", *BOOK_NAMES])
    for name in names:
        for _ in range(each):
            yield PoemEngine(), {"text": next(themes), "form": name, "book": next(books)}


def couplet_jobs() -> Iterator[Job]:
    for book in ("平水韵", *BOOK_NAMES):
        yield from ((CoupletEngine(), {"text": line, "book": book}) for line in UPPER_LINES)
        yield from ((CoupletEngine(), {"theme": theme, "book": book}) for theme in THEMES)


def measure(name: str, poet: Poet, jobs: Iterator[Job]) -> None:
    written = passed = count = 0
    for count, (engine, options) in enumerate(jobs, 1):
        try:
            result: Generation = engine.generate(
                poet, Request(engine.options(**options), count, 1e18)
            )
        except InkwrightError as refusal:
            print(f"  {options}, seed {count}: {refusal}")
            continue
        verdict = check(f"{result.title}\n{result.lead}{result.text}", book=options["book"])
        written, passed = written + 1, passed + verdict.regulated
        if not verdict.regulated:
            print(
                f"  {options}, seed {count}:", result.title, *verdict.lines, *fault_lines(verdict)
            )
    print(f"{name}: of {count}, {written} were written and {passed} pass", flush=True)


def main() -> None:
    poet, names = Poet(PoemEngine.shipped_model), [tune.names[0] for tune in tunes()]
    measure("Couplets", poet, couplet_jobs())
    measure(f"词 to the {COMMONEST} commonest tunes", poet, tune_jobs(names[:COMMONEST], EACH))
    measure("One 词 to every other tune", poet, tune_jobs(names[COMMONEST:], 1))


if __name__ == "__main__":
    main()
