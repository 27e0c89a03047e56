"""One training job from files to a scored model folder."""

import hashlib
import math
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from inkwright.engines.corpus.documents import Corpus
from inkwright.engines.corpus.files import read_sources
from inkwright.engines.corpus.reader import LayoutNeeded
from inkwright.engines.corpus.skips import Skips
from inkwright.engines.protocol import AnyEngine, Lesson, Request
from inkwright.engines.running.loading import load_model
from inkwright.engines.running.registry import as_learner
from inkwright.engines.training.curve import draw_loss_curve
from inkwright.engines.training.job import LOSS_CURVE, Event, Found, Job, Note, Stepped, Trained
from inkwright.language import say
from inkwright.models.errors import InkwrightError
from inkwright.models.fitting import Progress, Run
from inkwright.models.folder import Manifest, read_manifest

_SAMPLE_CHARACTERS = 200


class Parts(NamedTuple):
    corpus: Corpus
    training: list[str]
    held_out: list[str]


def read_corpus(job: Job, engine: AnyEngine, emit: Callable[[Event], None]) -> Parts:
    skips = Skips()
    sources = read_sources(job.files, job.max_bytes, job.options.layout, skips)
    try:
        corpus = as_learner(engine).read(sources, job.options.field)
    except LayoutNeeded as doubt:
        emit(_found(doubt.corpus, skips))
        raise
    del sources
    emit(_found(corpus, skips))
    corpus.require_enough()
    return Parts(corpus, *corpus.split())


def train_and_score(
    job: Job, engine: AnyEngine, parts: Parts, emit: Callable[[Event], None]
) -> None:
    learner, options = as_learner(engine), job.options
    corpus, training, held_out = parts
    base = None
    if options.is_fine_tuning:
        base = job.current if options.from_current else engine.shipped_model
    base_version = read_manifest(base).version if base else None
    preset, digest = options.preset or "default", corpus.digest()
    checkpoint = _checkpoint(job, f"{digest} {base_version or preset}", emit)
    history: list[Progress] = []

    def report(progress: Progress) -> None:
        history.append(progress)
        emit(Stepped(progress=progress))

    job.draft.mkdir()
    run = Run(60 * options.minutes, options.seed, checkpoint, report, job.resume, options.steps)
    account = learner.train(Lesson(corpus, training, held_out, base, preset, run), job.draft)

    # Both models are scored as they are served, which also proves that the new folder loads.
    emit(Note(message=say("Scoring on the held-out part.")))
    old, new = load_model(engine, job.current).model, engine.load(job.draft)
    before, after = (learner.score(model, held_out) for model in (old, new))
    if not math.isfinite(after):
        raise InkwrightError("Training diverged: the new model's score is not a number.")
    if history:
        draw_loss_curve(history, job.draft / LOSS_CURVE)
    Manifest(
        engine=engine.name,
        version=job.version,
        base=base_version,
        corpus_sha256=digest,
        documents=len(corpus.documents),
        scores={learner.measure: after},
        training=account,
    ).seal(job.draft)
    wanted = learner.sample_options(held_out)
    emit(
        Trained(
            measure=learner.measure,
            before=before,
            after=after,
            sample_before=_sample(engine, old, wanted),
            sample_after=_sample(engine, new, wanted),
            checkpoint=checkpoint,
        )
    )


def _found(corpus: Corpus, of_files: Skips) -> Found:
    first = "".join(corpus.documents[:1])
    return Found(
        documents=len(corpus.documents),
        unit=corpus.unit,
        characters=sum(map(len, corpus.documents)),
        layouts=corpus.layouts,
        titled=sum(bool(corpus.titles.get(document)) for document in corpus.documents),
        skipped=of_files.counts + Counter(corpus.skipped),
        examples=corpus.examples | of_files.examples,
        sample=first[:_SAMPLE_CHARACTERS],
        sample_title=corpus.titles.get(first, "")[:_SAMPLE_CHARACTERS],
    )


def _checkpoint(job: Job, identity: str, emit: Callable[[Event], None]) -> Path | None:
    """The file is named for the corpus and the starting point, so only the same run resumes it."""
    if job.checkpoints is None:
        return None
    name = hashlib.sha256(identity.encode()).hexdigest()[:16]
    path = job.checkpoints / f"{job.engine}-{name}.safetensors"
    if job.resume and not path.exists():
        raise InkwrightError("There is no unfinished run on this corpus and preset to resume.")
    if path.exists() and not job.resume:
        emit(Note(message="This replaces an unfinished run: to go on with that, add --resume."))
    return path


def _sample(engine: AnyEngine, model: Any, options: dict[str, Any]) -> str:
    try:
        request = Request(engine.options(**options), seed=1, deadline=time.perf_counter() + 30)
        generation = engine.generate(model, request)
    except InkwrightError as error:
        return f"({error})"
    return generation.lead + generation.text
