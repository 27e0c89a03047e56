"""What both interfaces say about corpora, training and its results, as plain text."""

from inkwright.bot.app import App
from inkwright.bot.services.caller import INSTALLATION
from inkwright.bot.store.jobs import jobs_ahead
from inkwright.bot.store.models import StoredModel
from inkwright.engines.corpus.layouts import described
from inkwright.engines.training.job import Found, Trained
from inkwright.language import say
from inkwright.models.fitting import Progress


def found(corpus: Found) -> str:
    parts = [say("Found {documents:,} {unit} ({characters:,} characters).", **corpus.model_dump())]
    if corpus.titled:
        parts.append(say("With a title: {count:,}.", count=corpus.titled))
    if corpus.layouts:
        parts.append(say("Layout: {layouts}.", layouts=", ".join(map(described, corpus.layouts))))
    return " ".join(parts)


def skipped(corpus: Found) -> list[str]:
    """A line for each kind of thing that was left out."""
    lines = []
    for reason, count in corpus.skipped.items():
        line = say("Left out, {reason}: {count:,}", reason=reason, count=count)
        example = corpus.examples.get(reason)
        lines.append(
            say("{line}, like “{example}”", line=line, example=example) if example else line
        )
    return lines


def first_document(corpus: Found) -> str:
    return f"[{corpus.sample_title}] {corpus.sample}" if corpus.sample_title else corpus.sample


def time_left(progress: Progress) -> str:
    seconds = round(progress.seconds * (1 / progress.fraction - 1))
    return say("{time} left at most", time=f"{seconds // 60}:{seconds % 60:02}")


def waiting(ahead: int) -> str:
    return say("Waiting for a turn, with {ahead} ahead.", ahead=ahead)


def gain(before: float, after: float) -> str:
    """In plain words. `scores` has the figures."""
    change = after / before - 1 if before else 0
    if abs(change) < 0.005:
        return say("It fits your text about as well as the model before.")
    if change < 0:
        share = min(-change, 0.99)
        return say("It fits your text {share:.0%} better than the model before.", share=share)
    if change < 1:
        return say("It fits your text {share:.0%} worse than the model before.", share=change)
    return say("It fits your text much worse than the model before.")


def scores(trained: Trained) -> str:
    return _scores(trained.measure, trained.before, trained.after)


def model_line(model: StoredModel) -> str:
    origin = say(
        "{version}, trained {day} on {documents:,} texts.",
        version=model.label,
        day=model.created_at[:10],
        documents=model.documents,
    )
    before, after = model.score_before, model.score_after
    return f"{origin} {gain(before, after)} {_scores(model.measure, before, after)}"


async def job_status(app: App, guild_id: int | None) -> str:
    """None is for the operator, who sees every server's jobs."""
    await app.training.sweep()
    queue, lines = await app.training.jobs.open(), []
    for job in await app.training.jobs.latest(guild_id):
        state = say("Training, {share:.0%} done.", share=job.fraction)
        state = say("Reading the file.") if job.dry_run else state
        state = waiting(ahead) if (ahead := jobs_ahead(queue, job)) else state
        server = f" server {job.guild_id}" * (guild_id is None and job.guild_id != INSTALLATION)
        lines.append(f"{job.created_at}{server} {job.engine}: {job.outcome or state}")
    return "\n".join(lines) or say("Nothing has been trained here yet.")


def figure(score: float) -> str:
    return f"{score:.4g}" if score < 1000 else f"{score:,.0f}"


def _scores(measure: str, before: float, after: float) -> str:
    change = f"{figure(before)} → {figure(after)}"
    return say("Held-out {name}: {change}.", name=say(measure.replace("_", " ")), change=change)
