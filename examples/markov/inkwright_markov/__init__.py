"""A Markov chain over words, as an example of an Inkwright engine."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from pydantic import Field

from inkwright.engines.corpus.documents import Corpus
from inkwright.engines.corpus.files import Source
from inkwright.engines.prose.corpus import read_paragraphs
from inkwright.engines.protocol import Generation, Lesson, Options, Request
from inkwright.engines.text.blocklist import Blocklist
from inkwright.engines.traits import Traits
from inkwright.models.errors import InkwrightError
from inkwright.models.sampler import check_deadline

Chain = dict[str, Counter[str]]  # The words that have followed each word.

_UNSEEN = 1e-5  # The chance given to a pair of words that the text does not have.


class MarkovOptions(Options, frozen=True):
    """Each field becomes an option of /markov and of `inkwright markov`, and a server setting."""

    words: int = Field(default=30, ge=1, le=200, description="How many words to add")


class MarkovEngine:
    name = "markov"
    description = "Ramble on from your last word"
    options = MarkovOptions
    shipped_model = Path(__file__).parent / "shipped"
    traits = Traits(
        writes="en",
        examples={"text:The keeper words:12": "Twelve words that follow from your last"},
    )

    def load(self, folder: Path) -> Chain:
        chain: Chain = defaultdict(Counter)
        for word, following in pairwise((folder / "text.txt").read_text("utf-8").split()):
            chain[word][following] += 1
        return dict(chain)

    def generate(self, model: Chain, request: Request[MarkovOptions]) -> Generation:
        options, rng = request.options, random.Random(request.seed)
        blocklist = Blocklist.of(request.blocked_words, request.allowed_words)
        blocklist.require_clean(options.text)

        def allowed(words: Collection[str]) -> list[str]:
            before = (options.text + written)[-100:]  # A blocked phrase may have begun there.
            return [w for w in words if not blocklist.forbids(f"{before} {w}", len(before))]

        word, written = options.text.strip().rpartition(" ")[2], ""
        for _ in range(options.words):
            check_deadline(request.deadline)
            counts = model.get(word, Counter())
            if not (choices := allowed(counts) or allowed(model)):
                raise InkwrightError("Every word that this model knows is blocked here.")
            most, sharpness = max(counts[c] or 1 for c in choices), 1 / (options.creativity + 0.01)
            (word,) = rng.choices(
                choices, [((counts[c] or 1) / most) ** sharpness for c in choices]
            )
            written += f" {word}"
        return Generation(lead=options.text.strip(), text=written)

    # The rest makes it a Learner, which gives it /retrain, `train` and `eval`.

    measure = "perplexity"
    presets: Collection[str] = ("default",)

    def read(self, sources: Sequence[Source], field: str | None) -> Corpus:
        return read_paragraphs(sources, field)

    def train(self, lesson: Lesson, folder: Path) -> dict[str, Any]:
        known = (lesson.base / "text.txt").read_text("utf-8") if lesson.base else ""
        (folder / "text.txt").write_text("\n".join([known, *lesson.training]), "utf-8")
        return {"paragraphs": len(lesson.training)}

    def score(self, model: Chain, documents: Sequence[str]) -> float:
        pairs = list(pairwise(" ".join(documents).split()))
        totals = {word: counts.total() for word, counts in model.items()}
        chances = (model[a][b] / totals[a] if a in model else 0 for a, b in pairs)
        return math.exp(-sum(math.log(chance or _UNSEEN) for chance in chances) / (len(pairs) or 1))

    def evaluate(self, model: Chain, sources: Sequence[Source], field: str | None) -> float:
        return self.score(model, self.read(sources, field).documents)

    def sample_options(self, documents: Sequence[str]) -> dict[str, Any]:
        return {"text": documents[0].split()[0][:100]}
