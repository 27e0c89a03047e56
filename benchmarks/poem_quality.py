"""Measure 1,000 poems on 100 themes, in all four forms, at default settings.

    python benchmarks/poem_quality.py --table pingshui.json --quiz quiz tang.txt.gz song.txt.gz

The table is an independent one, as {section: {group: [simplified characters]}}. The quiz is for a
reader: quiz/questions.txt has 50 poems with the keyword hidden, and quiz/answers.txt the key.
"""

import argparse
import json
import math
import random
from collections import defaultdict
from itertools import cycle
from pathlib import Path

from threadpoolctl import threadpool_limits

from inkwright.engines.corpus.files import read_sources
from inkwright.engines.poem.corpus import read_poems
from inkwright.engines.poem.engine import PoemEngine
from inkwright.engines.poem.prosody.checker import check, judge
from inkwright.engines.poem.prosody.meter import FORMS
from inkwright.engines.poem.prosody.rhymes import Group, Reading
from inkwright.engines.poem.script import to_model_script, to_script
from inkwright.engines.protocol import Request
from inkwright.models.verse.layout import lines_of

THEMES = """
雪 雨 竹 菊 荷 松 柳 酒 茶 琴 剑 马 雁 鹤 蝉 燕 云 霜 泉 潮 寺 舟 梦 病 棋 钟 笛 灯 桂 夏
重阳 清明 七夕 中秋 除夕 元宵 端午 寒食 黄昏 清晨 长安 洞庭 西湖 江南 赤壁 金陵 庐山 巫峡 潇湘 扬州
渔父 牧童 隐士 将军 美人 僧 樵夫 游子 神仙 农家 读书 怀古 相思 登高 夜泊 田园 宫怨 从军 饮酒 垂钓
桃花 牡丹 海棠 落叶 芳草 瀑布 夕阳 古寺 孤舟 白发 杜鹃 蝴蝶 鸳鸯 白鹭 萤火 星空 大海 毕业 生日 失眠
岳阳楼 黄鹤楼 桃花源 玉门关 芭蕉雨 故人来 山水 离愁 丰年 战争
""".split()
ACROSTICS = (
    "李小龙 王者荣耀 恭喜发财 一帆风顺 欧阳娜娜 人工智能 我爱北京天安门 祝老师身体健康".split()
)
POEMS_A_THEME = 10
QUIZ_QUESTIONS = 50


def independent_readings(path: Path) -> dict[str, list[Reading]]:
    table = defaultdict(list)
    for section, groups in json.loads(path.read_text("utf-8")).items():
        for name, characters in groups.items():
            group = Group("平" if "平" in section else "仄", to_model_script(name))
            for character in characters:
                table[character].append(Reading(group, derived=False, usual=True))
    return table


def write_quiz(poems: dict[str, list[str]], folder: Path) -> None:
    rng, questions, answers = random.Random(0), [], []
    for number, theme in enumerate(rng.sample(THEMES, QUIZ_QUESTIONS), 1):
        # The gap would give away the keyword's length, so all four choices are of that length.
        poem = rng.choice(poems[theme]).replace("\n", "").replace(theme, "□" * len(theme))
        rivals = [other for other in THEMES if other != theme and len(other) == len(theme)]
        choices = rng.sample([theme, *rng.sample(rivals, 3)], 4)
        questions.append(f"{number}. {poem} Themes: {' / '.join(choices)}\n")
        answers.append(f"{number}. {theme}\n")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "questions.txt").write_text("".join(questions), "utf-8")
    (folder / "answers.txt").write_text("".join(answers), "utf-8")


def show(name: str, passes: list[bool]) -> None:
    print(f"{name}: {sum(passes):,} of {len(passes):,} ({sum(passes) / len(passes):.1%})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path, help="what the model was trained on")
    parser.add_argument("--table", type=Path, required=True)
    parser.add_argument("--quiz", type=Path)
    arguments = parser.parse_args()

    engine, forms, seeds = PoemEngine(), cycle(FORMS), iter(range(10**6))
    poet = engine.load(engine.shipped_model)

    def write(text: str, **options: str) -> str:
        chosen = engine.options.model_validate({"text": text, "form": next(forms), **options})
        return engine.generate(poet, Request(chosen, next(seeds), math.inf)).text

    poems = {theme: [write(theme) for _ in range(POEMS_A_THEME)] for theme in THEMES}
    verses = {theme: [check(poem).lines for poem in poems[theme]] for theme in THEMES}
    every = [verse for theme in THEMES for verse in verses[theme]]
    show("In meter", [check(poem).regulated for theme in THEMES for poem in poems[theme]])
    table = independent_readings(arguments.table)
    judged = [judge(verse, [[table[c] for c in line] for line in verse]) for verse in every]
    show("In meter by the independent table", [verdict.regulated for verdict in judged])
    show("Keyword as typed", [theme in poem for theme in THEMES for poem in poems[theme]])
    acrostics = [(heads, check(write(heads, mode="acrostic"))) for heads in ACROSTICS * 5]
    show(
        "Acrostic as typed and in meter",
        [v.regulated and "".join(line[0] for line in v.lines).startswith(h) for h, v in acrostics],
    )

    corpus = read_poems(read_sources(arguments.corpus)).documents
    known = set(lines_of(to_script("".join(corpus), "simplified")))
    lines = [line for verse in every for line in verse]
    show("Lines not in the corpus", [line not in known for line in lines])
    print(f"Distinct lines: {len(set(lines)) / len(lines):.1%}")
    by_theme = [[line for verse in verses[theme] for line in verse] for theme in THEMES]
    print(f"Distinct lines, in the worst theme: {min(len(set(t)) / len(t) for t in by_theme):.1%}")
    if arguments.quiz:
        write_quiz(poems, arguments.quiz)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
