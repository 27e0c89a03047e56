"""Making a continuation model's folder. Importing this imports TensorFlow."""

from pathlib import Path
from typing import Any

import numpy as np

from inkwright.engines.prose.language import Lexicon
from inkwright.engines.prose.words import fingerprint_runs
from inkwright.engines.protocol import Lesson
from inkwright.models.arrays import Tensors
from inkwright.models.fingerprints import Fingerprints
from inkwright.models.folder import load_weights
from inkwright.models.prose import trainer
from inkwright.models.prose.architectures import Architecture
from inkwright.models.prose.export import export_step
from inkwright.models.prose.model import ProseModel, save_model
from inkwright.models.prose.phrasebook import Phrasebook
from inkwright.models.prose.recipes import FINE_TUNING, NEW_LANGUAGE, PRESETS, Recipe
from inkwright.models.prose.tokenizers import UNKNOWN, Tokenizer
from inkwright.models.shortlist import token_frequencies

_FOREIGN_BYTES_A_TOKEN = 2.6  # A tokenizer gets about 3.5 in its own language.
_BYTES_FOR_EACH_PIECE = 50  # Less text than this cannot teach what a piece means.


def learn(lesson: Lesson, folder: Path) -> dict[str, Any]:
    architecture, tokenizer, start, recipe = _starting_point(lesson)
    tokens, held_out = map(tokenizer.encode_all, (lesson.training, lesson.held_out))
    frequencies = token_frequencies(tokens, len(tokenizer.pieces))
    start.setdefault("output_bias", np.log(frequencies))
    weights, progress = trainer.train(architecture, start, tokens, held_out, recipe, lesson.run)
    save_model(folder, architecture, tokenizer, weights, export_step(architecture, weights))
    inherited = Fingerprints.load(lesson.base) if lesson.base else Fingerprints()
    inherited.including(fingerprint_runs(lesson.corpus.documents)).save(folder)
    known, phrasebook = Lexicon(), Phrasebook()
    if lesson.base and recipe is FINE_TUNING:  # The language and its tokens are the base's.
        known, phrasebook = Lexicon.load(lesson.base), Phrasebook.load(lesson.base)
    known.including(lesson.corpus.documents).save(folder)
    if lesson.base:
        phrasebook.including(tokens).save(folder)
    return {
        "architecture": architecture.model_dump(),
        "recipe": recipe.model_dump(),
        "progress": progress.model_dump(),
    }


def _starting_point(lesson: Lesson) -> tuple[Architecture, Tokenizer, Tensors, Recipe]:
    if lesson.base is None:
        preset = PRESETS[lesson.preset]
        tokenizer = _new_tokenizer(preset.architecture, lesson.training, preset.tokens)
        return preset.architecture, tokenizer, {}, preset.recipe
    base, weights = ProseModel(lesson.base), load_weights(lesson.base)
    if not _is_foreign(base.tokenizer, lesson.training):
        return base.architecture, base.tokenizer, weights, FINE_TUNING
    # A new language gets its own tokens. The recurrent layers still know what text is like.
    tokenizer = _new_tokenizer(base.architecture, lesson.training, PRESETS["default"].tokens)
    kept = {
        name: tensor for name, tensor in weights.items() if not name.startswith(("output", "emb"))
    }
    return base.architecture, tokenizer, kept, NEW_LANGUAGE


def _new_tokenizer(architecture: Architecture, paragraphs: list[str], most: int) -> Tokenizer:
    size = sum(len(paragraph.encode()) for paragraph in paragraphs) // _BYTES_FOR_EACH_PIECE
    return architecture.tokenizer.learn(paragraphs, min(most, max(size, 1000)))


def _is_foreign(tokenizer: Tokenizer, paragraphs: list[str]) -> bool:
    sample = "\n".join(paragraphs[:: len(paragraphs) // 200 + 1])
    tokens = tokenizer.encode(sample)
    is_spelled_out = len(sample.encode()) < _FOREIGN_BYTES_A_TOKEN * len(tokens)
    return is_spelled_out or 3 * tokens.count(UNKNOWN) > len(tokens)
