"""What both interfaces say about corpora, training and models, as plain text."""

from inkwright.bot.app import App
from inkwright.bot.services.versions import SHIPPED
from inkwright.bot.store.models import StoredModel
from inkwright.engines.training.job import Found, Trained
from inkwright.language import say
from inkwright.models.fitting import Progress


def found(corpus: Found) -> str:
    text = say("Found {documents:,} {unit} ({characters:,} characters).", **corpus.model_dump())
    skipped = ", ".join(
        say("{count:,} {reason}", count=count, reason=reason)
        for reason, count in corpus.skipped.items()
    )
    return f"{text} {say('Skipped: {skipped}.', skipped=skipped)}" if skipped else text


def time_left(progress: Progress) -> str:
    seconds = round(progress.seconds * (1 / progress.fraction - 1))
    return say("{time} left at most", time=f"{seconds // 60}:{seconds % 60:02}")


def waiting(ahead: int) -> str:
    return say("Waiting for a turn, with {ahead} ahead.", ahead=ahead)


def gain(trained: Trained) -> str:
    return _scores(trained.measure, trained.before, trained.after)


def model_line(model: StoredModel) -> str:
    scores = _scores(model.measure, model.score_before, model.score_after)
    return say(
        "{version}, trained {day} on {documents:,} texts. {scores}",
        version=model.version,
        day=model.created_at[:10],
        documents=model.documents,
        scores=scores,
    )


async def serving(app: App, guild_id: int, engine: str) -> str:
    version = await app.models.active(guild_id, engine)
    is_own = any(model.version == version for model in await app.models.versions(guild_id))
    shared = say("the shipped model") if version == SHIPPED else say("the default model")
    return say("{engine} uses {model}.", engine=engine, model=version if is_own else shared)


async def model_list(app: App, guild_id: int) -> str:
    active = [await serving(app, guild_id, engine) for engine in app.engines]
    models = [model_line(model) for model in reversed(await app.models.versions(guild_id))]
    return "\n".join([*active, "", *(models or [say("No model has been trained here yet.")])])


async def model_info(app: App, guild_id: int, version: str) -> str:
    model = await app.models.find(guild_id, version)
    manifest = await app.models.manifest(version)
    is_active = version == await app.models.active(guild_id, model.engine)
    origin = (
        say("Fine-tuned from {base}", base=manifest.base)
        if manifest.base
        else say("Trained from scratch")
    )
    details = say(
        "{origin}; corpus SHA-256 {digest}; {size:.1f} MiB; {state}.",
        origin=origin,
        digest=manifest.corpus_sha256[:12],
        size=model.bytes / 2**20,
        state=say("active") if is_active else say("not active"),
    )
    return f"{model_line(model)}\n{details}"


async def job_status(app: App, guild_id: int) -> str:
    await app.training.sweep()
    queue = [job.version for job in await app.training.jobs.open() if not job.dry_run]
    lines = []
    for job in await app.training.jobs.latest(guild_id):
        ahead = queue.index(job.version) if job.version in queue else 0
        state = waiting(ahead) if ahead else say("Training, {share:.0%} done.", share=job.fraction)
        lines.append(f"{job.created_at} {job.engine}: {job.outcome or state}")
    return "\n".join(lines) or say("Nothing has been trained here yet.")


def figure(score: float) -> str:
    return f"{score:.4g}" if score < 1000 else f"{score:,.0f}"


def _scores(measure: str, before: float, after: float) -> str:
    change = f"{figure(before)} → {figure(after)} ({after / before - 1:+.1%})"
    return say("Held-out {name}: {change}.", name=say(measure.replace("_", " ")), change=change)
