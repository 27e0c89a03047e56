"""Score the continuation model, and measure 500 continuations, a fifth of them at creativity 0.

    python benchmarks/story_quality.py valid.txt train.zip [--blind FOLDER]

--blind also has distilgpt2 continue 40 of the prompts, for a reader to compare: FOLDER/pairs.txt
has the pairs in a random order, and FOLDER/key.txt says which is Inkwright's.
"""

import argparse
import math
import random
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import story_prompts

from inkwright.engines.corpus.files import read_sources
from inkwright.engines.prose.engine import ContinueEngine
from inkwright.engines.prose.words import blocked_everywhere, spaced, words_of
from inkwright.engines.protocol import Generation, Request
from inkwright.models.errors import InkwrightError
from inkwright.models.folder import load_weights
from inkwright.models.prose.model import ProseModel
from inkwright.models.prose.tokenizers import straighten

ENGINE = ContinueEngine()
WORDS = 60


def scores(model: ProseModel, text: str) -> None:
    words = re.findall(r"\S+\s*", text)
    passages = ["".join(words[at : at + 200]).strip() for at in range(0, len(words) - 200, 200)]
    for name, use_pointer in (("with", True), ("without", False)):
        bits = [model.bits_per_byte(passage, use_pointer) for passage in passages]
        fresh = np.average(bits, weights=[len(passage.encode()) for passage in passages])
        whole = model.bits_per_byte(text, use_pointer)
        print(f"Bits per byte {name} the pointer: {whole:.4f}; in 200-word passages: {fresh:.4f}")
    sample = text[:100_000]
    served, exact = model.bits_per_byte(sample), unquantised().bits_per_byte(sample)
    print(f"Cost of quantisation, on the first 100,000 characters: {served - exact:+.4f}")


def unquantised() -> ProseModel:
    from inkwright.models.prose.export import export_step

    folder = ENGINE.shipped_model
    architecture = ProseModel(folder).architecture
    return ProseModel(folder, export_step(architecture, load_weights(folder), quantise=False))


def runs(text: str, length: int) -> Iterator[tuple[str, ...]]:
    words = words_of(text)
    return zip(*(words[at:] for at in range(length)), strict=False)


def show(name: str, passes: list[bool]) -> None:
    print(f"{name}: {sum(passes)} of {len(passes)}")


def is_closed(story: Generation) -> bool:
    paragraph = straighten(story.lead + story.text).rpartition("\n")[2]
    return paragraph.count('"') % 2 == 0


def has_repeat(story: Generation) -> bool:
    whole, typed = list(runs(story.lead + story.text, 5)), len(list(runs(story.lead, 5)))
    return any(run in whole[:at] for at, run in enumerate(whole) if at >= typed)


def write_blind(stories: list[Generation], folder: Path) -> None:
    import torch
    from transformers import pipeline

    torch.manual_seed(0)
    peer, rng, pairs, key = (
        pipeline("text-generation", "distilbert/distilgpt2"),
        random.Random(),
        [],
        [],
    )
    settings = {"do_sample": True, "temperature": 0.8, "top_p": 0.95, "no_repeat_ngram_size": 5}
    for number, story in enumerate(stories, 1):
        written = peer(story.lead, min_new_tokens=80, max_new_tokens=80, **settings)
        theirs = written[0]["generated_text"][len(story.lead) :]
        # Neither should be known by its ending or its quotation marks.
        theirs = re.sub(r"""(?s)(?<=.{100}[.!?])(["”]?)[^.!?]*\Z""", r"\1", theirs)
        texts = [
            " ".join(re.sub("[“”]", '"', t).replace("’", "'").split()) for t in (story.text, theirs)
        ]
        first = rng.randrange(2)
        pairs.append(f"{number}. {story.lead}\nA: {texts[first]}\nB: {texts[1 - first]}\n\n")
        key.append(f"{number}. {'AB'[first]}\n")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "pairs.txt").write_text("".join(pairs), "utf-8")
    (folder / "key.txt").write_text("".join(key), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("unseen", type=Path, help="books that the model was not trained on")
    parser.add_argument("corpus", type=Path, help="what it was trained on")
    parser.add_argument("--blind", type=Path)
    arguments = parser.parse_args()
    teller, book = ENGINE.load(ENGINE.shipped_model), arguments.unseen.read_text("utf-8")

    named = story_prompts.with_invented_names(100)
    prompts = [prompt for prompt, _ in named] + story_prompts.from_book(book, 100, (150,))
    prompts += story_prompts.from_book(book, 250, (40, 600, 4000)) + story_prompts.awkward(50)
    stories = []
    for seed, prompt in enumerate(prompts):
        options = ENGINE.options(text=prompt, **{"creativity": 0} if seed % 5 == 4 else {})
        try:
            stories.append(ENGINE.generate(teller, Request(options, seed, math.inf)))
        except InkwrightError as error:
            print(f"Refused: {prompt[:60]!r}: {error}")
            stories.append(Generation(text=""))

    texts = [story.text for story in stories]
    lengths = [len(text.split()) for text in texts]
    early = [words_of(" ".join(text.split()[:WORDS])) for text in texts]
    show("The name returns", [n.casefold() in w for (_, n), w in zip(named, early, strict=False)])
    show("Ends a sentence", [bool(re.search(r"""[.!?]["')]*$""", text)) for text in texts])
    show("Double quotes closed", list(map(is_closed, stories)))
    show("Within 30% of the length", [abs(length - WORDS) <= 0.3 * WORDS for length in lengths])
    print(f"Words: {min(lengths)} to {max(lengths)}, median {np.median(lengths):.0f}")
    show("No broken or unknown mark", [not re.search("\ufffd|⁇|<unk>|<0x", t) for t in texts])
    show("No five words repeated", [not has_repeat(story) for story in stories])
    corpus = "\n".join(ENGINE.read(read_sources([arguments.corpus]), None).documents)
    quoted = {run for text in texts for run in runs(text, 12)}.intersection(runs(corpus, 12))
    show("No twelve words from the corpus", [quoted.isdisjoint(runs(text, 12)) for text in texts])
    plain = [spaced(words_of(text)) for text in texts]
    show("No blocked word", [not any(b in words for b in blocked_everywhere()) for words in plain])
    if arguments.blind:
        usual = [story for seed, story in enumerate(stories) if seed % 5 != 4]
        write_blind([*usual[:20], *usual[80:100]], arguments.blind)
    scores(teller.model, book)


if __name__ == "__main__":
    main()
