"""Small corpora, made on the spot, each with a style that a network can pick up in seconds."""

import random

PAIRS = "铁马 铜壶 沙场 烽火 雕弓 战鼓 旌旗 关山 羌笛 胡笳 戍楼 金甲 宝刀 朔风 边城 大漠".split()
ENDINGS = list("寒鸣急远高残断横")

TOWER = "白日依山尽，黄河入海流。欲穷千里目，更上一层楼。"
SPRING_VIEW = (
    "國破山河在，城春草木深。感時花濺淚，恨別鳥驚心。"
    "烽火連三月，家書抵萬金。白頭搔更短，渾欲不勝簪。"
)


def frontier_poems(count=200, seed=0):
    rng = random.Random(seed)

    def line():
        return "".join(rng.sample(PAIRS, 2)) + rng.choice(ENDINGS)

    return [f"{line()}，{line()}。{line()}，{line()}。" for _ in range(count)]


def titled(poems):
    return "".join(f"塞下曲 其{number}:{poem}\n" for number, poem in enumerate(poems))


def robot_paragraphs(count=120, seed=0):
    rng = random.Random(seed)
    parts = [
        ["The robot", "The rocket", "Captain Zorbo", "A small comet", "The engineer", "Our pilot"],
        ["quietly", "slowly", "never", "often", "bravely", "finally", "proudly"],
        ["repaired", "scanned", "orbited", "polished", "measured", "painted"],
        ["the airlock", "a satellite", "the reactor", "nine moons", "the antenna", "a crater"],
        ["at dawn", "on Mars", "in orbit", "by starlight", "before launch", "for an hour"],
    ]

    def sentence():
        return " ".join(map(rng.choice, parts)) + "."

    return [" ".join(sentence() for _ in range(4)) for _ in range(count)]


def robot_stanzas(count=24, seed=0):
    """English verse, of four lines to a stanza."""
    sentences = " ".join(robot_paragraphs(count, seed)).removesuffix(".").split(". ")
    lines = [sentence + ["", ",", "", "."][n % 4] for n, sentence in enumerate(sentences)]
    return ["\n".join(lines[start : start + 4]) for start in range(0, len(lines), 4)]


def frontier_songs(count=24, seed=0):
    """Poems with lines of uneven length, as 词 have."""
    rng = random.Random(seed)

    def line(length):
        return "".join(rng.sample(PAIRS, length // 2)) + rng.choice(ENDINGS) * (length % 2)

    shape = [(7, "，"), (4, "。"), (5, "，"), (6, "。"), (3, "，"), (7, "。"), (4, "，"), (7, "。")]
    return ["".join(line(length) + mark for length, mark in shape) for _ in range(count)]
