"""The steps before and after `train_poem_on_gpu.py`, which are those of `inkwright train`.

`lesson` reads the corpus into one file. `model` completes the trained network's folder.
"""

import argparse
import json
from pathlib import Path

from inkwright.engines.corpus.files import read_sources
from inkwright.engines.poem.corpus import read_poems
from inkwright.engines.poem.learning import save_tables, subjects
from inkwright.models.folder import Manifest
from inkwright.models.verse.model import VerseModel


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["lesson", "model"])
    parser.add_argument("path", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--version", default="poem-shipped-2")
    arguments = parser.parse_args()
    corpus, path = read_poems(read_sources(arguments.files)), arguments.path
    training, held_out = corpus.split()
    if arguments.step == "lesson":
        by_poem = subjects(corpus)
        titles = [by_poem.get(poem, "") for poem in training]
        lesson = {"training": training, "titles": titles, "held_out": held_out}
        path.write_text(json.dumps(lesson, ensure_ascii=False), "utf-8")
        return

    save_tables(corpus, training, None, path)
    manifest = Manifest(
        engine="poem",
        version=arguments.version,
        corpus_sha256=corpus.digest(),
        documents=len(corpus.documents),
        scores={"perplexity": VerseModel.load(path).perplexity(held_out)},
        training=json.loads((path / "account.json").read_bytes()),
    )
    (path / "account.json").unlink()
    manifest.seal(path)


if __name__ == "__main__":
    main()
