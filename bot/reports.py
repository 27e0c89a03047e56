"""What both interfaces say about corpora, training and models, as plain text."""

from inkwright.bot.app import App
from inkwright.bot.services.library import SHIPPED
from inkwright.bot.store.models import StoredModel
from inkwright.engines.training.job import Found, Trained
from inkwright.models.fitting import Progress


def found(corpus: Found) -> str:
    text = f"Found {corpus.documents:,} {corpus.unit} ({corpus.characters:,} characters)."
    skipped = ", ".join(f"{count:,} {reason}" for reason, count in corpus.skipped.items())
    return f"{text} Skipped: {skipped}." if skipped else text


def time_left(progress: Progress) -> str:
    seconds = round(progress.seconds * (1 / progress.fraction - 1))
    return f"{seconds // 60}:{seconds % 60:02} left at most"


def gain(trained: Trained) -> str:
    return _scores(trained.measure, trained.before, trained.after)


def model_line(model: StoredModel) -> str:
    scores = _scores(model.measure, model.score_before, model.score_after)
    return (
        f"{model.version}, trained {model.created_at[:10]} on {model.documents:,} texts. {scores}"
    )


async def serving(app: App, guild_id: int, engine: str) -> str:
    version = await app.library.active(guild_id, engine)
    is_own = any(model.version == version for model in await app.library.versions(guild_id))
    name = version if is_own else f"the {'shipped' if version == SHIPPED else 'default'} model"
    return f"{engine} uses {name}."


async def model_list(app: App, guild_id: int) -> str:
    active = [await serving(app, guild_id, engine) for engine in app.engines]
    models = [model_line(model) for model in reversed(await app.library.versions(guild_id))]
    return "\n".join([*active, "", *(models or ["No model has been trained here yet."])])


async def model_info(app: App, guild_id: int, version: str) -> str:
    model = await app.library.find(guild_id, version)
    manifest = await app.library.manifest(version)
    is_active = version == await app.library.active(guild_id, model.engine)
    origin = f"Fine-tuned from {manifest.base}" if manifest.base else "Trained from scratch"
    return (
        f"{model_line(model)}\n{origin}; corpus SHA-256 {manifest.corpus_sha256[:12]};"
        f" {model.bytes / 2**20:.1f} MiB; {'active' if is_active else 'not active'}."
    )


async def job_status(app: App, guild_id: int) -> str:
    await app.training.sweep()
    queue = [job.version for job in await app.training.jobs.open() if not job.dry_run]
    lines = []
    for job in await app.training.jobs.latest(guild_id):
        ahead = queue.index(job.version) if job.version in queue else 0
        state = f"waiting, with {ahead} ahead" if ahead else f"training, {job.fraction:.0%} done"
        lines.append(f"{job.created_at} {job.engine}: {job.outcome or state}")
    return "\n".join(lines) or "Nothing has been trained here yet."


def _scores(measure: str, before: float, after: float) -> str:
    name = measure.replace("_", " ")
    return f"Held-out {name}: {before:.4g} → {after:.4g} ({after / before - 1:+.1%})."
