"""What a continuation model starts from, and what it will read."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inkwright.engines.prose.names import NameSwapper
from inkwright.engines.protocol import Lesson
from inkwright.models.arrays import Tensors
from inkwright.models.prose.architectures import Architecture
from inkwright.models.prose.model import ProseModel
from inkwright.models.prose.passages import Book, Passages, Rewrite
from inkwright.models.prose.recipes import (
    FINE_TUNING,
    GENRES,
    NEW_LANGUAGE,
    OTHER_GENRE,
    PRESETS,
    Recipe,
)
from inkwright.models.prose.tokenizers import UNKNOWN, Tokenizer
from inkwright.models.prose.weights import load_weights

_FOREIGN_BYTES_A_TOKEN = 2.6  # A tokenizer gets 3.5 or more in its own language.
_BYTES_FOR_EACH_PIECE = 50  # Less text than this cannot teach what a piece means.
_FEWEST_BOOKS_TO_SWAP = 20  # Whoever trains on fewer wants their own characters.
_SHARED_LENGTH = 60


@dataclass(frozen=True)
class TrainingPlan:
    architecture: Architecture
    start: Tensors
    recipe: Recipe
    passages: Passages


def plan_training(lesson: Lesson) -> TrainingPlan:
    if lesson.base is None:
        return _from_scratch(lesson)
    base, weights = ProseModel(lesson.base), load_weights(lesson.base)
    books, recipe = [Book(lesson.training)], FINE_TUNING
    tokenizer = base.tokenizer
    if _is_foreign(tokenizer, lesson.training):
        # A new language gets its own tokens. The recurrent layers still know what text is like.
        tokenizer = _new_tokenizer(base.architecture, lesson.training, PRESETS["quick"].tokens)
        weights = {n: w for n, w in weights.items() if not n.startswith(("output", "embedding"))}
        recipe = NEW_LANGUAGE
    passages = Passages(books, tokenizer, lesson.run.seed)
    return TrainingPlan(base.architecture, weights, recipe, passages)


def as_read(books: Sequence[Book], rewrite: Rewrite | None) -> list[str]:
    """Every paragraph, with the names that the network might meet in it."""
    if rewrite is None:
        return [paragraph for book in books for paragraph in book.paragraphs]
    rng = np.random.default_rng(0)
    return [rewrite(text, n, rng) for n, book in enumerate(books) for text in book.paragraphs]


def _from_scratch(lesson: Lesson) -> TrainingPlan:
    preset, books, swap = PRESETS[lesson.preset], _books(lesson), None
    architecture = preset.architecture
    if len(genres := {book.genre for book in books}) == 1:
        genres = set()
    if architecture.genres:
        known = tuple(genre for genre in architecture.genres if genre in genres)
        architecture = architecture.model_copy(update={"genres": known})
    if preset.swaps_names and len(books) >= _FEWEST_BOOKS_TO_SWAP:
        swap = NameSwapper(["\n".join(book.paragraphs) for book in books]).swap
    tokenizer = _new_tokenizer(architecture, as_read(books, swap), preset.tokens)
    passages = Passages(books, tokenizer, lesson.run.seed, swap)
    return TrainingPlan(architecture, {}, preset.recipe, passages)


def _books(lesson: Lesson) -> list[Book]:
    """A book is a file, and its genre is the name of the folder that it is in."""
    files: defaultdict[str, list[str]] = defaultdict(list)
    book = ""
    for paragraph in lesson.training:
        # A short paragraph ("No.") may be in several books, and is filed under only one.
        if len(paragraph) > _SHARED_LENGTH or not book:
            book = lesson.corpus.sources.get(paragraph, "")
        files[book].append(paragraph)
    return [Book(paragraphs, _genre_of(path)) for path, paragraphs in files.items()]


def _genre_of(path: str) -> str:
    return next((part for part in re.split("[/:]", path) if part in GENRES), OTHER_GENRE)


def _new_tokenizer(architecture: Architecture, paragraphs: list[str], most: int) -> Tokenizer:
    size = sum(len(paragraph.encode()) for paragraph in paragraphs) // _BYTES_FOR_EACH_PIECE
    return architecture.tokenizer.learn(paragraphs, min(most, max(size, 1000)))


def _is_foreign(tokenizer: Tokenizer, paragraphs: list[str]) -> bool:
    sample = "\n".join(paragraphs[:: len(paragraphs) // 200 + 1])
    tokens = tokenizer.encode(sample)
    is_spelled_out = len(sample.encode()) < _FOREIGN_BYTES_A_TOKEN * len(tokens)
    return is_spelled_out or 3 * tokens.count(UNKNOWN) > len(tokens)
