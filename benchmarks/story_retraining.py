"""Can a blind reader tell which book a model was retrained on?

    python benchmarks/story_retraining.py write FOLDER BOOK MODEL BOOK MODEL ...
    python benchmarks/story_retraining.py count FOLDER

Each MODEL is from `inkwright train continue BOOK --output MODEL`. The reader gets FOLDER/sheet.txt
alone, and answers in FOLDER/answers.txt.
"""

import argparse
import random
from pathlib import Path

from inkwright.api import continue_text
from inkwright.engines.corpus.files import read_sources
from inkwright.engines.prose.corpus import read_paragraphs

QUESTIONS, EXCERPT_WORDS = 40, 120
# They belong to no book.
PROMPTS = [
    "The next morning",
    "It was a long time before anyone spoke.",
    "Then something happened that nobody had expected.",
    "There was a noise outside, and",
    "That evening",
    "Nobody knew the answer, so",
    "At last they came to",
    "It had begun to rain.",
    "The truth was that",
    "A little later",
]
INSTRUCTIONS = """\
Each text was written in imitation of one of two books, of which an excerpt each is shown. For each
number, answer on one line with the book that it imitates, such as "7 B".

"""


def write_sheet(folder: Path, books: list[Path], models: list[Path]) -> None:
    words = [" ".join(read_paragraphs(read_sources([book])).documents).split() for book in books]
    rng, questions, key = random.Random(), [], []  # Unseeded, so that the order is not known.

    def excerpt(book: int) -> str:
        start = rng.randrange(len(words[book]) - EXCERPT_WORDS)
        return " ".join(words[book][start : start + EXCERPT_WORDS])

    for number, seed in enumerate(rng.sample(range(QUESTIONS), QUESTIONS), 1):
        turn, right = divmod(seed, len(books))
        prompt = PROMPTS[turn % len(PROMPTS)]
        text = continue_text(prompt, seed=seed, model=models[right]).text
        pair = [right, rng.choice([book for book in range(len(books)) if book != right])]
        rng.shuffle(pair)
        shown = " ".join((prompt + text).split())
        questions.append(f"{number}. {shown}\nA: {excerpt(pair[0])}\nB: {excerpt(pair[1])}\n\n")
        key.append(f"{number} {'AB'[pair.index(right)]}\n")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "sheet.txt").write_text(INSTRUCTIONS + "".join(questions), "utf-8")
    (folder / "key.txt").write_text("".join(key), "utf-8")


def count_answers(folder: Path) -> None:
    key, answers = (
        dict(map(str.split, (folder / name).read_text("utf-8").strip().splitlines()))
        for name in ("key.txt", "answers.txt")
    )
    print(f"Right in {sum(answers[number] == key[number] for number in key)} of {len(key)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("write", "count"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("pairs", type=Path, nargs="*")
    arguments = parser.parse_args()
    if arguments.action == "write":
        write_sheet(arguments.folder, arguments.pairs[::2], arguments.pairs[1::2])
    else:
        count_answers(arguments.folder)
