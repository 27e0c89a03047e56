"""Write shuffled, unlabelled sheets for a reader who has not seen the code, and score the answers.

    python benchmarks/poem_sheets.py write sheets --rival /path/to/an/older/inkwright
    python benchmarks/poem_sheets.py score sheets

The reader gets sheets/reader alone, and answers each NAME.txt in NAME.answers.txt beside it, a row
for each question. The key is sheets/key.json.
"""

import argparse
import json
import os
import random
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from poem_quality import FORMS, Writer
from poem_requests import BLIND_THEMES, OCCASIONS, REQUESTS, THEMES
from threadpoolctl import threadpool_limits

QUIZ_QUESTIONS = 50
INSTRUCTIONS = {
    "requests": """Each item is a request, and the poem that was written for it, without its title.
Read it as a strict poet would. Answer with the item's number and whichever of these letters hold:
S  It is recognisably on the subject that was asked for.
P  It is good enough that you would post it.
C  It contradicts its own season or hour, or the one that was asked for.
O  It has an ill omen (death, sickness, parting or grief) that the request did not ask for.
For example: 7 S P""",
    "pairs": """Each item has a theme and two poems. Which is the better poem on that theme?
Answer with the item's number and A or B. For example: 7 B""",
    "themes": """Each poem has its keyword hidden. On which of the four themes was it written?
Answer with the item's number and the theme. For example: 7 雪""",
}

Items = list[tuple[str, dict[str, object]]]  # Each question, with its key.


def one_row(poem: str) -> str:
    return poem.replace("\n", "")


def request_items(writer: Writer) -> Items:
    return [
        (f"{text}\n{one_row(writer.poem(text).text)}", {"kind": kind, "glad": OCCASIONS.get(text)})
        for kind, requests in REQUESTS.items()
        for text in requests
    ]


def pair_items(writer: Writer, rival: Path, rng: random.Random) -> Items:
    items: Items = []
    with tempfile.TemporaryDirectory() as folder:
        for seed, theme in enumerate(BLIND_THEMES):
            command = [rival, "poem", theme, "--seed", str(seed), "--json"]
            environment = os.environ | {"INKWRIGHT_DATA_DIR": folder}
            theirs = json.loads(subprocess.check_output(command, env=environment, cwd=folder))
            ours = writer.poem(theme).text
            first, second = rng.sample([ours, theirs["text"]], 2)
            question = f"{theme}\nA {one_row(first)}\nB {one_row(second)}"
            items.append((question, {"answer": "A" if first == ours else "B"}))
    return items


def theme_items(writer: Writer, rng: random.Random) -> Items:
    items: Items = []
    for theme in rng.sample(THEMES, QUIZ_QUESTIONS):
        poem = writer.poem(theme, form=rng.choice(FORMS)).text.replace(theme, "□" * len(theme))
        # The gap would give away the keyword's length, so all four choices are of that length.
        rivals = [other for other in THEMES if other != theme and len(other) == len(theme)]
        choices = rng.sample([theme, *rng.sample(rivals, 3)], 4)
        items.append((f"{one_row(poem)}\n{' / '.join(choices)}", {"answer": theme}))
    return items


def write(folder: Path, rival: Path | None) -> None:
    writer, rng = Writer(), random.Random(0)
    sheets = {"requests": request_items(writer), "themes": theme_items(writer, rng)}
    if rival:
        sheets["pairs"] = pair_items(writer, rival.absolute(), rng)
    (folder / "reader").mkdir(parents=True)
    for name, items in sheets.items():
        rng.shuffle(items)
        questions = (f"{number}. {question}" for number, (question, _) in enumerate(items, 1))
        text = "\n\n".join([INSTRUCTIONS[name], *questions])
        (folder / "reader" / f"{name}.txt").write_text(text + "\n", "utf-8")
    keys = {name: [key for _, key in items] for name, items in sheets.items()}
    (folder / "key.json").write_text(json.dumps(keys, ensure_ascii=False), "utf-8")


def score(folder: Path) -> None:
    for name, keys in json.loads((folder / "key.json").read_text("utf-8")).items():
        rows = (folder / "reader" / f"{name}.answers.txt").read_text("utf-8").splitlines()
        given = {int(row.split()[0].rstrip(".")): row.split()[1:] for row in rows if row.strip()}
        marked = [(key, given[number]) for number, key in enumerate(keys, 1)]
        if name != "requests":
            label = "This version preferred" if name == "pairs" else "Theme picked out of four"
            print(f"{label}: {sum([key['answer']] == a for key, a in marked)} of {len(keys)}")
            continue
        for letter, label in [("S", "On its subject"), ("P", "Would post"), ("C", "Contradicts")]:
            kinds = Counter(key["kind"] for key, answer in marked if letter in answer)
            print(f"{label}: {kinds.total()} of {len(keys)}", dict(kinds))
        glad = ["O" in answer for key, answer in marked if key["glad"]]
        print(f"Glad but ill-omened: {sum(glad)} of {len(glad)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["write", "score"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rival", type=Path, help="another version's inkwright command")
    arguments = parser.parse_args()
    if arguments.action == "write":
        write(arguments.folder, arguments.rival)
    else:
        score(arguments.folder)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
