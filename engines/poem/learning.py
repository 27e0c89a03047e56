"""Making a poem model's folder: the network, its themes, its lexicon and its fingerprints."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from inkwright.engines.corpus.documents import Corpus
from inkwright.engines.poem.prosody.forms import form_named
from inkwright.engines.poem.script import to_model_script
from inkwright.engines.protocol import Lesson
from inkwright.han import HAN_RUN
from inkwright.models.fingerprints import Fingerprints
from inkwright.models.verse import trainer
from inkwright.models.verse.critic import Critic
from inkwright.models.verse.layout import is_even, lines_of
from inkwright.models.verse.lexicon import Lexicon
from inkwright.models.verse.model import VerseModel
from inkwright.models.verse.recipes import PRESETS, fine_tuning
from inkwright.models.verse.themes import Themes, learn_themes

_MOST_CHARACTERS = 12_000
_NUMBER = "[一二三四五六七八九十百〇○]+"
_NUMBERING = re.compile(f"{_NUMBER}[首絕韻詠章]|(?<!\\w)其?{_NUMBER}(?!\\w)|其{_NUMBER}$")


def learn(lesson: Lesson, folder: Path) -> dict[str, Any]:
    poems, titles = lesson.training, subjects(lesson.corpus)
    if lesson.base:
        base = VerseModel.load(lesson.base)
        start = base.with_vocabulary(base.vocabulary.extended(poems, _MOST_CHARACTERS, 2))
        recipe = fine_tuning(base.network.architecture)
    else:
        preset = PRESETS[lesson.preset]
        start, recipe = trainer.untrained(poems, preset, lesson.run.seed), preset.recipe
    model, progress = trainer.train(poems, lesson.held_out, recipe, start, lesson.run, titles)
    model.save(folder)
    save_tables(lesson.corpus, poems, lesson.base, folder)
    return {
        "architecture": model.network.architecture.model_dump(),
        "recipe": recipe.model_dump(),
        "progress": progress.model_dump(),
    }


def save_tables(corpus: Corpus, training: Sequence[str], base: Path | None, folder: Path) -> None:
    themes = learn_themes(training, subjects(corpus))
    (Themes.load(base).updated(themes) if base else themes).save(folder)
    (Lexicon.load(base) if base else Lexicon()).including(training).save(folder)
    # Fine-tuning moves the features too little to unsettle the critic.
    if critic := base and Critic.load(base):
        critic.save(folder)
    inherited = Fingerprints.load(base) if base else Fingerprints()
    lines = (line for poem in corpus.documents for line in lines_of(poem))
    inherited.including(lines).save(folder)


def subjects(corpus: Corpus) -> dict[str, str]:
    """By poem, its title without numbering. A 词 has none: its title is its tune's name."""
    found = {title: _subject(title) for title in set(corpus.titles.values())}
    return {
        poem: found[title]
        for poem, title in corpus.titles.items()
        if found[title] and is_even(poem)
    }


def _subject(title: str) -> str:
    runs = HAN_RUN.findall(_NUMBERING.sub(" ", to_model_script(title)))
    return "" if not runs or form_named(runs[0]) else "".join(runs)
