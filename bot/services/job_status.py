"""What is known of a training job so far, for whoever is watching it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path

from inkwright.engines.text.blocklist import Blocklist
from inkwright.engines.training.job import Event, Found, Note, Stepped, Trained
from inkwright.language import say
from inkwright.models.fitting import Progress

_FOUND_SAMPLES = ("sample", "sample_title")
_TRAINED_SAMPLES = ("sample_before", "sample_after")


@dataclass
class JobStatus:
    version: str
    blocklist: Blocklist
    jobs_ahead: int = 0
    found: Found | None = None
    progress: Progress | None = None
    notes: list[str] = field(default_factory=list)
    trained: Trained | None = None
    folder: Path | None = None
    activated: bool = False
    outcome: str = ""

    def update(self, event: Event) -> None:
        if isinstance(event, Found):
            examples = {reason: self._screened(text) for reason, text in event.examples.items()}
            shown = {name: self._screened(getattr(event, name)) for name in _FOUND_SAMPLES}
            self.found = event.model_copy(update=shown | {"examples": examples})
        elif isinstance(event, Trained):
            shown = {name: self._screened(getattr(event, name)) for name in _TRAINED_SAMPLES}
            self.trained = event.model_copy(update=shown)
        elif isinstance(event, Stepped):
            self.progress = event.progress
        elif isinstance(event, Note):
            self.notes.append(event.message)

    def _screened(self, sample: str) -> str:
        return (
            say("(not shown: it has a blocked word)") if self.blocklist.refuses(sample) else sample
        )


Watcher = Callable[[JobStatus], Awaitable[None]]
