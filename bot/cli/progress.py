"""A training job's progress on standard error."""

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from inkwright.bot import reports
from inkwright.bot.cli.output import harmless
from inkwright.bot.services.job_status import JobStatus


class ProgressBar(Progress):
    """A bar on a terminal. In a pipe or a log, a line at each tenth of the way instead."""

    def __init__(self) -> None:
        console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
        columns = BarColumn(), TaskProgressColumn(), TextColumn("{task.description}")
        super().__init__(*columns, console=console, transient=True, disable=not console.is_terminal)
        self._bar = self.add_task("reading")
        self._said: set[str] = set()
        self._tenths = -1

    async def watch(self, status: JobStatus) -> None:
        messages = ["Waiting for another training job to end."] * bool(status.jobs_ahead)
        if status.found:
            messages += [reports.found(status.found), *reports.skipped(status.found)]
            messages.append(f"The first:\n{reports.first_document(status.found)}")
        if progress := status.progress:
            text = f"loss {progress.loss:.3f}, {reports.time_left(progress)}"
            self.update(self._bar, completed=100 * progress.fraction, description=text)
            if self.disable and int(10 * progress.fraction) > self._tenths:
                self._tenths = int(10 * progress.fraction)
                messages.append(f"{progress.fraction:.0%} done, step {progress.steps:,}, {text}")
        for message in messages + status.notes:
            if message not in self._said:
                self._said.add(message)
                self.console.print(harmless(message))
