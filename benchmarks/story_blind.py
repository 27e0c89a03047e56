"""Write sheets for a reader who compares continuations blind, and count the answers.

    python benchmarks/story_blind.py write FOLDER --against PATH/TO/ANOTHER/inkwright
    python benchmarks/story_blind.py write FOLDER --against distilgpt2
    python benchmarks/story_blind.py count FOLDER

The reader gets FOLDER/sheet.txt alone, and answers in FOLDER/answers.txt. FOLDER/key.txt says
which text of each pair is this Inkwright's. distilgpt2 needs the `peers` extra.
"""

import argparse
import json
import os
import random
import re
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import story_prompts

from inkwright.api import continue_text
from inkwright.models.prose.tokenizers import straighten

INSTRUCTIONS = """\
Each prompt was carried on by two writers, A and B, in a random order. Read as a member of a writing
server would. For each number, answer on one line, such as "7 B no yes":

- which continuation you would rather keep: A or B;
- whether A's first two sentences stay in the prompt's scene, with the same people, person and
  tense: yes or no;
- the same for B.

"""


def by_command(command: str, prompt: str, seed: int) -> str:
    """A prompt that it refuses gets its message, as a user would."""
    with tempfile.TemporaryDirectory() as empty:
        done = subprocess.run(
            [command, "continue", "--json", "--seed", str(seed), "--", prompt],
            capture_output=True,
            encoding="utf-8",
            cwd=empty,
            env=os.environ | {"INKWRIGHT_DATA_DIR": empty},
        )
    return f" [{done.stderr.strip()}]" if done.returncode else json.loads(done.stdout)["text"]


def distilgpt2() -> Callable[[str, int], str]:
    from transformers import pipeline, set_seed

    peer = pipeline("text-generation", "distilbert/distilgpt2")
    settings = {"do_sample": True, "temperature": 0.8, "top_p": 0.95, "no_repeat_ngram_size": 5}

    def write(prompt: str, seed: int) -> str:
        set_seed(seed)
        prompt = prompt.strip("*").removesuffix("...")
        written = peer(prompt, min_new_tokens=90, max_new_tokens=90, **settings)
        text = written[0]["generated_text"][len(prompt) :]
        # It should not be known by stopping in mid-sentence.
        return re.sub(r"""(?s)(?<=.{100}[.!?])(["”]?)[^.!?]*\Z""", r"\1", text)

    return write


def write_sheets(folder: Path, against: str, model: Path | None) -> None:
    peer = distilgpt2() if against == "distilgpt2" else partial(by_command, against)
    rng, pairs, key = random.Random(), [], []  # Unseeded, so that the order cannot be worked out.
    prompts = list(enumerate(story_prompts.OF_EVERY_GENRE))
    for number, (seed, prompt) in enumerate(rng.sample(prompts, len(prompts)), 1):
        texts = [continue_text(prompt, seed=seed, model=model).text, peer(prompt, seed)]
        texts = [" ".join(straighten(text).split()) for text in texts]
        ours = rng.randrange(2)
        pairs.append(f"{number}. {prompt}\nA: {texts[ours]}\nB: {texts[1 - ours]}\n\n")
        key.append(f"{number} {'AB'[ours]}\n")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "sheet.txt").write_text(INSTRUCTIONS + "".join(pairs), "utf-8")
    (folder / "key.txt").write_text("".join(key), "utf-8")


def count_answers(folder: Path) -> None:
    key = dict(map(str.split, (folder / "key.txt").read_text("utf-8").splitlines()))
    pattern = r"(?m)^(\d+)\.? ([AB]) (yes|no) (yes|no)\s*$"
    answers = re.findall(pattern, (folder / "answers.txt").read_text("utf-8"))
    if sorted(number for number, *_ in answers) != sorted(key):
        raise SystemExit("answers.txt needs one line for each number on the sheet.")
    preferred = ours = theirs = 0
    for number, choice, *in_scene in answers:
        place = "AB".index(key[number])
        preferred += choice == key[number]
        ours += in_scene[place] == "yes"
        theirs += in_scene[1 - place] == "yes"
    print(f"Of {len(key)}: preferred {preferred}; in the scene {ours}, and the other's {theirs}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("write", "count"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--against", default="distilgpt2")
    parser.add_argument("--model", type=Path)
    arguments = parser.parse_args()
    if arguments.action == "write":
        write_sheets(arguments.folder, arguments.against, arguments.model)
    else:
        count_answers(arguments.folder)


if __name__ == "__main__":
    main()
