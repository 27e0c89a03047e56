"""Making a continuation model's folder. Importing this imports TensorFlow."""

from pathlib import Path
from typing import Any

import numpy as np

from inkwright.engines.prose.language import Lexicon
from inkwright.engines.prose.training_plan import TrainingPlan, as_read, plan_training
from inkwright.engines.prose.words import fingerprint_runs
from inkwright.engines.protocol import Lesson
from inkwright.models.arrays import Tensors
from inkwright.models.fingerprints import Fingerprints
from inkwright.models.fitting import Progress
from inkwright.models.prose.export import export_step
from inkwright.models.prose.model import save_model
from inkwright.models.prose.phrasebook import Phrasebook
from inkwright.models.prose.recipes import FINE_TUNING
from inkwright.models.prose.tensorflow_backend import TensorFlowBackend
from inkwright.models.prose.trainer import train


def learn(lesson: Lesson, folder: Path) -> dict[str, Any]:
    plan = plan_training(lesson)
    tokenizer = plan.passages.tokenizer
    weights, progress = train(
        plan.architecture,
        len(tokenizer.pieces),
        plan.start,
        plan.passages,
        tokenizer.encode_all(lesson.held_out),
        plan.recipe,
        lesson.run,
        TensorFlowBackend,
    )
    return write_model(folder, lesson, plan, weights, progress)


def write_model(
    folder: Path, lesson: Lesson, plan: TrainingPlan, weights: Tensors, progress: Progress
) -> dict[str, Any]:
    """Returns the account for the manifest."""
    architecture = plan.architecture.model_copy(update={"is_verse": lesson.corpus.is_verse})
    passages = plan.passages
    tokenizer, base = passages.tokenizer, lesson.base
    save_model(folder, architecture, tokenizer, weights, export_step(architecture, weights))
    inherited = Fingerprints.load(base) if base else Fingerprints()
    inherited.including(fingerprint_runs(lesson.corpus.documents)).save(folder)
    known = Lexicon.load(base) if base and plan.recipe is FINE_TUNING else Lexicon()
    # Names that were swapped out stay unknown, and so are never written unasked.
    read = as_read(passages.books, passages.rewrite) if passages.rewrite else None
    known.including(read or lesson.corpus.documents).save(folder)
    if base:
        is_digit = np.array([any(map(str.isdigit, piece)) for piece in tokenizer.pieces])
        Phrasebook.count(tokenizer.encode_all(lesson.training), is_digit).save(folder)
    return {
        "architecture": architecture.model_dump(),
        "recipe": plan.recipe.model_dump(),
        "progress": progress.model_dump(),
    }
