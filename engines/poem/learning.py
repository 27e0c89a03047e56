"""Making a poem model's folder: the network, its themes and its fingerprints."""

from pathlib import Path
from typing import Any

from inkwright.engines.poem.script import to_model_script
from inkwright.engines.protocol import Lesson
from inkwright.models.fingerprints import Fingerprints
from inkwright.models.verse import trainer
from inkwright.models.verse.layout import lines_of
from inkwright.models.verse.model import VerseModel
from inkwright.models.verse.recipes import FINE_TUNING, PRESETS
from inkwright.models.verse.themes import Themes, learn_themes

_MOST_CHARACTERS = 12_000


def learn(lesson: Lesson, folder: Path) -> dict[str, Any]:
    poems = lesson.training
    if lesson.base:
        base = VerseModel.load(lesson.base)
        start = base.with_vocabulary(base.vocabulary.extended(poems, _MOST_CHARACTERS, 2))
        recipe = FINE_TUNING
    else:
        preset = PRESETS[lesson.preset]
        start, recipe = trainer.untrained(poems, preset, lesson.run.seed), preset.recipe
    model, progress = trainer.train(poems, lesson.held_out, recipe, start, lesson.run)
    model.save(folder)

    titles = {poem: to_model_script(title) for poem, title in lesson.corpus.titles.items()}
    themes = learn_themes(poems, titles)
    (Themes.load(lesson.base).updated(themes) if lesson.base else themes).save(folder)
    inherited = Fingerprints.load(lesson.base) if lesson.base else Fingerprints()
    lines = (line for poem in lesson.corpus.documents for line in lines_of(poem))
    inherited.including(lines).save(folder)
    return {
        "architecture": model.network.architecture.model_dump(),
        "recipe": recipe.model_dump(),
        "progress": progress.model_dump(),
    }
