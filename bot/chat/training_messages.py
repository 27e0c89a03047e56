"""A training job as a Discord message: while it runs, and when it has ended."""

from inkwright.bot import reports
from inkwright.bot.chat.markup import bold, literal, pages, shortened, small_print
from inkwright.bot.services.job_status import JobStatus
from inkwright.language import say

_BAR_CELLS = 16
_SAMPLE_SHOWN = 220


def running(status: JobStatus) -> str:
    return _pages([_stage(status)], status)[0]


def failed(cause: str, status: JobStatus | None) -> list[str]:
    """In pages."""
    return _pages([literal(cause)], status)


def ended(status: JobStatus) -> list[str]:
    """In pages."""
    lines = [bold(status.outcome)]
    if trained := status.trained:
        lines += [reports.gain(trained.before, trained.after), _small(reports.scores(trained))]
        lines += [say("Before:"), _quoted(trained.sample_before)]
        lines += [say("After:"), _quoted(trained.sample_after)]
    return _pages(lines, status)


def _stage(status: JobStatus) -> str:
    if status.jobs_ahead:
        return reports.waiting(status.jobs_ahead)
    if status.notes:
        return literal(status.notes[-1])
    if not status.progress:
        return say("Getting ready to train.") if status.found else say("Reading the file.")
    fraction = status.progress.fraction
    bar = ("█" * round(fraction * _BAR_CELLS)).ljust(_BAR_CELLS, "░")
    return f"{bar} {fraction:.0%}, {reports.time_left(status.progress)}"


def _pages(lines: list[str], status: JobStatus | None) -> list[str]:
    """What the corpus holds comes after `lines`."""
    if status and (found := status.found):
        lines = [*lines, literal(reports.found(found)), _quoted(reports.first_document(found))]
        lines += map(_small, reports.skipped(found))
    return pages(f"{line}\n" for line in lines)


def _small(text: str) -> str:
    return small_print([literal(text)]).strip()


def _quoted(sample: str) -> str:
    on_one_line = " / ".join(filter(None, sample.splitlines()))
    return f"> {literal(shortened(on_one_line, _SAMPLE_SHOWN))}"
