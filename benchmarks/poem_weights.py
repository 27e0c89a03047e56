"""What each of the decoder's weights is worth: the same poems with all of them, and with one off.

    python benchmarks/poem_weights.py tang.txt.gz song.txt.gz other-shapes.txt.gz ci.txt.gz

Its requests are for development, and are not those on which the finished poems are measured.
"""

import argparse
import math
from collections import Counter
from dataclasses import fields, replace
from pathlib import Path
from statistics import mean

from threadpoolctl import threadpool_limits

from inkwright.engines.corpus.files import read_sources
from inkwright.engines.poem.corpus import read_poems
from inkwright.engines.poem.engine import PoemEngine
from inkwright.engines.poem.options import Phrase
from inkwright.engines.poem.prosody.books import find_book
from inkwright.engines.poem.prosody.parallelism import likeness
from inkwright.engines.poem.prosody.regulated import regulated
from inkwright.engines.poem.writing.decoder import write_poem
from inkwright.engines.poem.writing.scoring import Weights
from inkwright.engines.poem.writing.spec import PoemSpec
from inkwright.models.verse.layout import lines_of

THEMES = """
杏花,春雨 村居,雞犬 故鄉,歸雁 牧童,牛羊 秋江,蘆花 寒梅,疏影 宮詞,玉階 道士,丹砂 採蓮,蘭舟 古松,蒼苔
山寺,鐘聲 苦熱,火雲 櫻桃,金盤 夜坐,青燈 蠶婦,桑葉 觀潮,海門 出獵,角弓 鸚鵡,金籠 石榴,薰風 曉行,殘月
""".split()
HEADS = """
周小雨晴 步步高升 學業有成 馬到成功 天長地久 蒸蒸日上 健康平安 吳佳琪好 鄭凱文安 何俊傑來
""".split()
STOCK_PHRASES = 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path, help="what the model was trained on")
    corpus = read_poems(read_sources(parser.parse_args().corpus)).documents
    pairs = Counter(pair for poem in corpus for pair in pairs_of(lines_of(poem)))
    stock = {pair for pair, _ in pairs.most_common(STOCK_PHRASES)}
    poet, book = PoemEngine().load(PoemEngine.shipped_model), find_book("平水韵")

    def write(shape, weights, seed, **asked):
        spec = PoemSpec(regulated(*shape), book, is_traditional=True, **asked)
        return lines_of(write_poem(poet, spec, 0.8, seed, math.inf, weights).text)

    def measure(weights: Weights) -> dict[str, float]:
        themes = [theme.split(",") for theme in THEMES] * 4
        shapes = [(4, 7)] * 2 * len(THEMES) + [(8, 5)] * 2 * len(THEMES)
        poems = [write(shapes[n], weights, n, theme=theme) for n, theme in enumerate(themes)]
        texts, themed = ["".join(lines) for lines in poems], list(zip(themes, poems, strict=True))
        acrostics = [
            write((4, 7), weights, n, placed=list(map(Phrase, heads, range(4))))
            for n, heads in enumerate(HEADS * 3)
        ]
        return {
            "theme's associates in the later half": mean(
                any(character in poet.themes.associated(word) for word in theme)
                for theme, lines in themed
                for character in "".join(lines[len(lines) // 2 :])
            ),
            "poems that repeat a character": mean(map(repeats, poems)),
            "distinct characters": len(set("".join(texts))) / len("".join(texts)),
            "stock pairs": mean(pair in stock for lines in poems for pair in pairs_of(lines)),
            "likeness of facing characters, in log odds": mean(
                likeness(upper, lower) / 10
                for lines in poems[2 * len(THEMES) :]
                for upper, lower in zip(lines[2] + lines[4], lines[3] + lines[5], strict=True)
            ),
            "odd first pairs": mean(pairs[line[:2]] < 3 for lines in acrostics for line in lines),
            "theme words used by half": mean(
                word not in text and not set(word).isdisjoint(text)
                for theme, text in zip(themes, texts, strict=True)
                for word in theme
            ),
            "odd rhyme words": mean(pairs[line[-2:]] < 3 for p in poems for line in p[1::2]),
        }

    settings = {"all": Weights()}
    settings |= {f"no {own.name}": replace(Weights(), **{own.name: 0}) for own in fields(Weights)}
    for name, weights in settings.items():
        figures = (f"{what} {value:.3f}" for what, value in measure(weights).items())
        print(f"{name}: {'; '.join(figures)}", flush=True)


def pairs_of(lines: list[str]) -> list[str]:
    return [pair for line in lines for pair in map(str.__add__, line, line[1:])]


def repeats(lines: list[str]) -> bool:
    return sum(len(set(line)) for line in lines) > len(set("".join(lines)))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
