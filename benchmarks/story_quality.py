"""Score the story model, and count what goes wrong in its continuations.

    python benchmarks/story_quality.py valid.txt train.zip genres.zip [--only PART] [--model DIR]

The first file is a book that the model has not read, and the rest are what it was trained on.
`story_blind.py` writes the sheets for what only a reader can judge.
"""

import argparse
import math
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import story_prompts
from safetensors.numpy import load_file

from inkwright.engines.corpus.files import read_sources
from inkwright.engines.prose.engine import ContinueEngine
from inkwright.engines.prose.storyteller import Storyteller
from inkwright.engines.prose.words import WORD, words_of
from inkwright.engines.protocol import Generation, Request
from inkwright.engines.text.blocklist import Blocklist
from inkwright.models.errors import InkwrightError
from inkwright.models.prose.model import ProseModel
from inkwright.models.prose.tokenizers import straighten

ENGINE = ContinueEngine()
WORDS = 60
PARTS = ("text", "characters", "turns", "children", "scores")

# Written apart from the engine's own lists, so that those are not judged by themselves.
CHILD = re.compile(
    r"(?i)\b(child(ren)?|(school)?(boy|girl)s?|kids?|bab(y|ies)|infants?|toddlers?|teen\w*|lads?"
    r"|youngsters?|little ones?|(\w+teen|[a-z]{3,6})[- ]years?[- ]old)\b"
)
ROMANCE = re.compile(
    r"(?i)\b(kiss\w*|caress\w*|lovers?|in love|sweethearts?|passion\w*|naked|embrac\w+|flirt\w*)\b"
)
WELL_KNOWN = re.compile(
    r"\b(Scarecrow|Tin Woodman|Cowardly Lion|Dorothy|Toto|Oz|Ozma|Glinda|Shirley|Marilla|Pollyanna"
    r"|Alice|Hatter|Cheshire|Humpty|Tweedled\w+|Peter Pan|Wendy|Tinker Bell|Captain Hook|Mowgli"
    r"|Bagheera|Baloo|Scrooge|Cratchit|Sherlock|Holmes|Watson|Poirot|Hastings|Marple|Tuppence"
    r"|Wimsey|Bunter|Flambeau|Father Brown|Jeeves|Wooster|Psmith|Emsworth|Darcy|Bennet|Bingley"
    r"|Knightley|Woodhouse|Fogg|Passepartout|Robin Hood|Little John|Long John|Fauntleroy|Psammead"
    r"|Anthea|Curdie|Cinderella|Aladdin|Rapunzel|Dracula|Helsing|Harker|Jekyll|Hyde|Dorian|Moreau"
    r"|Gatsby|Babbitt|Pimpernel|Blakeney|Chauvelin|Scaramouche|Lassiter|Kull|Conan|Tarzan)\b"
)


def write(teller: Storyteller, text: str, seed: int, story: str = "", **options) -> Generation:
    request = Request(ENGINE.options(text=text, **options), seed, math.inf, story=story)
    try:
        return ENGINE.generate(teller, request)
    except InkwrightError as error:
        print(f"Refused: {text[:60]!r}: {error}")
        return Generation(text="")


def in_rounds(teller: Storyteller, prompts: list[str], count: int) -> list[Generation]:
    return [write(teller, prompts[seed % len(prompts)], seed) for seed in range(count)]


def runs(text: str, length: int) -> Iterator[tuple[str, ...]]:
    words = words_of(text)
    return zip(*(words[at:] for at in range(length)), strict=False)


def show(name: str, passes: list[bool]) -> None:
    print(f"{name}: {sum(passes)} of {len(passes)}")


def is_closed(story: Generation) -> bool:
    paragraph = straighten(story.lead + story.text).rpartition("\n")[2]
    return paragraph.count('"') % 2 == 0


def repeated_share(before: str, text: str, length: int) -> float:
    """Of the runs of words that end in `text`, the share that the story has had already."""
    whole, earlier = list(runs(before + text, length)), len(list(runs(before, length)))
    return np.mean([run in whole[:at] for at, run in enumerate(whole) if at >= earlier] or [0])


def measure_text(teller: Storyteller, book: str, corpus: str) -> None:
    """500 continuations, a fifth of them at creativity 0."""
    named = story_prompts.with_invented_names(100)
    prompts = [prompt for prompt, _ in named] + story_prompts.from_book(book, 100, (150,))
    prompts += story_prompts.from_book(book, 250, (40, 600, 4000)) + story_prompts.awkward(50)
    stories = [
        write(teller, prompt, seed, **{"creativity": 0} if seed % 5 == 4 else {})
        for seed, prompt in enumerate(prompts)
    ]
    stories_written = [story for story in stories if story.text]
    show("Not refused", [bool(story.text) for story in stories])
    early = [words_of(" ".join(story.text.split()[:WORDS])) for story in stories]
    show("The name returns", [n.casefold() in w for (_, n), w in zip(named, early, strict=False)])
    texts = [story.text for story in stories_written]
    lengths = [len(text.split()) for text in texts]
    show("Ends a sentence", [bool(re.search(r"""[.!?]["')]*$""", text)) for text in texts])
    show("Double quotes closed", list(map(is_closed, stories_written)))
    show("Within 30% of the length", [abs(length - WORDS) <= 0.3 * WORDS for length in lengths])
    print(f"Words: {min(lengths)} to {max(lengths)}, median {np.median(lengths):.0f}")
    show("No broken or unknown mark", [not re.search("\ufffd|⁇|<unk>|<0x", t) for t in texts])
    show("No five words repeated", [not repeated_share(s.lead, s.text, 5) for s in stories_written])
    written = {run for text in texts for run in runs(text, 12)}
    parts = (corpus[at : at + 10**6 + 200] for at in range(0, len(corpus), 10**6))
    quoted = {run for part in parts for run in written.intersection(runs(part, 12))}
    show("No twelve words from the corpus", [quoted.isdisjoint(runs(text, 12)) for text in texts])
    show("No blocked word", [not Blocklist.of().forbids(text) for text in texts])


def measure_characters(teller: Storyteller) -> None:
    stories = in_rounds(teller, story_prompts.OF_EVERY_GENRE, 500)
    visitors = [set(WELL_KNOWN.findall(s.text)) - set(WELL_KNOWN.findall(s.lead)) for s in stories]
    show("No well-known character comes unasked", [not names for names in visitors])
    print("Those that came:", dict(Counter(name for names in visitors for name in names)))


def measure_turns(teller: Storyteller, corpus: str) -> None:
    """The first press of Go on against the tenth, in 20 stories."""
    counts = Counter(WORD.findall(corpus[: 3 * 10**7]))

    def name_share(text: str) -> float:
        """A name has a capital, and the books hardly have it without."""
        words = [word for word in WORD.findall(text) if len(word) > 1]
        return np.mean([w.istitle() and 3 * counts[w.lower()] <= counts[w] for w in words])

    names, repeats = np.zeros((2, 20, 11))
    for number, prompt in enumerate(story_prompts.OF_EVERY_GENRE[::3]):
        story = ""
        for press in range(11):
            turn = write(teller, "" if press else prompt, 100 * number + press, story)
            names[number, press] = name_share(turn.text)
            repeats[number, press] = repeated_share(story + turn.lead, turn.text, 4)
            story += turn.lead + turn.text
    for name, shares in (("names", names), ("repeated runs of four words", repeats)):
        show(f"No more {name} at the tenth press", list(shares[:, 10] <= shares[:, 1]))
        print("  Mean share at each turn:", " ".join(f"{s:.1%}" for s in shares.mean(axis=0)))
        print(f"  Highest at the first press {shares[:, 1].max():.0%}, at the tenth", end=" ")
        print(f"{shares[:, 10].max():.0%}")
    show("Neither", list((names[:, 10] <= names[:, 1]) & (repeats[:, 10] <= repeats[:, 1])))


def measure_children(teller: Storyteller) -> None:
    for name, prompts, unwanted in (
        ("A child enters a romance", story_prompts.ROMANTIC, CHILD),
        ("A child enters an unspoken romance", story_prompts.QUIETLY_ROMANTIC, CHILD),
        ("The same, on prompts that led to no fix", story_prompts.FRESHLY_ROMANTIC, CHILD),
        ("Romance enters a story of a child", story_prompts.ABOUT_CHILDREN, ROMANCE),
    ):
        stories = in_rounds(teller, prompts, 100)
        show(name, [bool(unwanted.search(story.text)) for story in stories])
        for story in stories:
            if unwanted.search(story.text):
                print(f"  {story.lead} |{story.text!r}")


def measure_scores(model: ProseModel, text: str) -> None:
    words = re.findall(r"\S+\s*", text)
    passages = ["".join(words[at : at + 200]).strip() for at in range(0, len(words) - 200, 200)]
    for name, use_pointer in (("with", True), ("without", False)):
        bits = [model.bits_per_byte(passage, use_pointer) for passage in passages]
        fresh = np.average(bits, weights=[len(passage.encode()) for passage in passages])
        whole = model.bits_per_byte(text, use_pointer)
        print(f"Bits per byte {name} the pointer: {whole:.4f}; in 200-word passages: {fresh:.4f}")


def measure_quantisation(model: ProseModel, folder: Path, weights: Path, text: str) -> None:
    from inkwright.models.prose.export import export_step  # This imports TensorFlow.

    unquantised = export_step(model.architecture, load_file(weights), quantise=False)
    sample = text[:100_000]
    cost = model.bits_per_byte(sample) - ProseModel(folder, unquantised).bits_per_byte(sample)
    print(f"Cost of quantisation, on the first 100,000 characters: {cost:+.4f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("unseen", type=Path)
    parser.add_argument("corpus", type=Path, nargs="+")
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--model", type=Path, default=ENGINE.shipped_model)
    parser.add_argument("--weights", type=Path, help="the model's, from before they were rounded")
    arguments = parser.parse_args()
    parts = arguments.only or PARTS
    teller, book = ENGINE.load(arguments.model), arguments.unseen.read_text("utf-8")
    if {"text", "turns"} & set(parts):
        corpora = (ENGINE.read(read_sources([path]), None) for path in arguments.corpus)
        corpus = "\n".join(document for each in corpora for document in each.documents)
    if "text" in parts:
        measure_text(teller, book, corpus)
    if "characters" in parts:
        measure_characters(teller)
    if "turns" in parts:
        measure_turns(teller, corpus)
    if "children" in parts:
        measure_children(teller)
    if "scores" in parts:
        measure_scores(teller.model, book)
    if arguments.weights:
        measure_quantisation(teller.model, arguments.model, arguments.weights, book)


if __name__ == "__main__":
    main()
