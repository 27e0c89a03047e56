"""Training jobs, from the queue to a published model. `/retrain` and `train` share all of it."""

import asyncio
import os
import secrets
import shutil
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path

from inkwright.bot.config import Config
from inkwright.bot.services.caller import Caller
from inkwright.bot.services.library import Library
from inkwright.bot.services.workshop import INTERRUPTED, Bench, Workshop
from inkwright.bot.store.jobs import StoredJob, StoredJobs
from inkwright.bot.store.models import StoredModel, StoredModels
from inkwright.engines.corpus.files import MAX_UNPACKED_BYTES, MIB
from inkwright.engines.executor import BoundedExecutor
from inkwright.engines.protocol import AnyEngine
from inkwright.engines.registry import as_learner
from inkwright.engines.training.job import (
    Event,
    Found,
    Job,
    Note,
    Stepped,
    Trained,
    TrainingOptions,
)
from inkwright.engines.training.process import run_job
from inkwright.models.errors import InkwrightError
from inkwright.models.fitting import Progress

_POLL_SECONDS = 0.25


@dataclass(frozen=True)
class Order:
    caller: Caller
    engine: AnyEngine
    options: TrainingOptions
    files: list[Path] = field(default_factory=list)
    upload: tuple[str, bytes] | None = None  # A name and its content, in place of files.
    resume: bool = False
    output: Path | None = None  # Write the model here, and activate nothing.


@dataclass
class Status:
    """All that is known of a job so far."""

    version: str
    jobs_ahead: int = 0
    found: Found | None = None
    progress: Progress | None = None
    notes: list[str] = field(default_factory=list)
    trained: Trained | None = None
    folder: Path | None = None
    activated: bool = False
    outcome: str = ""

    def hear(self, event: Event) -> None:
        if isinstance(event, Found):
            self.found = event
        elif isinstance(event, Stepped):
            self.progress = event.progress
        elif isinstance(event, Note):
            self.notes.append(event.message)


Watcher = Callable[[Status], Awaitable[None]]


class Training:
    def __init__(
        self,
        config: Config,
        jobs: StoredJobs,
        models: StoredModels,
        library: Library,
        executor: BoundedExecutor,
    ) -> None:
        self._config, self._models, self._library = config, models, library
        self._executor = executor
        self._workshop = Workshop(jobs, config.data_dir / "jobs", library.folder)
        self.jobs = jobs

    async def sweep(self) -> None:
        await self._workshop.sweep()

    async def cancel(self, guild_id: int, version: str | None = None) -> None:
        """The job's own process sees the mark, whichever process that is."""
        await self.sweep()
        for job in await self.jobs.open():
            if job.guild_id == guild_id and version in (None, job.version):
                return await self.jobs.cancel(job.version)
        raise InkwrightError("There is no training under way here to cancel.")

    async def train(self, order: Order, watch: Watcher) -> Status:
        """Wait for a turn, train and publish. `watch` is called a few times a second meanwhile."""
        self._check(order)
        await self.sweep()
        caller, version = order.caller, f"{order.engine.name}-{secrets.token_hex(4)}"
        status, bench = Status(version), self._workshop.bench(version)
        job = StoredJob(
            version=version, engine=order.engine.name, dry_run=order.options.dry_run, **vars(caller)
        )
        outcome = INTERRUPTED
        try:
            bench.claim()
            if not await self.jobs.add(job):
                raise InkwrightError("This server is training already: wait, or use /model cancel.")
            await self._run(order, bench, status, watch)
            if status.trained:
                await self._publish(order, bench, status, status.trained)
            outcome = status.outcome
        except OSError as error:
            outcome = f"Training could not write its files: {error.strerror}."
            raise InkwrightError(outcome) from error
        except InkwrightError as error:
            outcome = str(error)
            raise
        finally:
            await self._workshop.close(bench, outcome)
        return status

    def _check(self, order: Order) -> None:
        presets, options = as_learner(order.engine).presets, order.options
        if options.preset not in (None, *presets):
            raise InkwrightError(f"preset should be one of {', '.join(presets)}.")
        if options.from_current and not options.is_fine_tuning:
            raise InkwrightError("A preset or from_scratch cannot also build on the current model.")
        most = self._config.retrain.max_minutes
        if order.upload and options.minutes > most:
            raise InkwrightError(f"minutes should be at most {most:g} on this bot.")
        if order.output:
            _require_usable(order.output)

    async def _run(self, order: Order, bench: Bench, status: Status, watch: Watcher) -> None:
        while await self._look_at_queue(status):
            await watch(status)
            await asyncio.sleep(_POLL_SECONDS)
            await self.sweep()
        await watch(status)
        work = asyncio.create_task(run_job(await self._job(order, bench, status), status.hear))
        try:
            while not work.done():
                await asyncio.wait([work], timeout=_POLL_SECONDS)
                await watch(status)
                await self._look_at_queue(status)
                if status.progress:
                    await self.jobs.set_fraction(status.version, status.progress.fraction)
            status.trained = work.result()
        finally:
            work.cancel()
            await asyncio.gather(work, return_exceptions=True)
        status.outcome = "This was a dry run: nothing was trained."

    async def _look_at_queue(self, status: Status) -> int:
        """How many jobs are ahead. It is first come, first served, with a place for each server."""
        queue = await self.jobs.open()
        position = next(n for n, job in enumerate(queue) if job.version == status.version)
        if queue[position].cancelled:
            raise InkwrightError("Training was cancelled. The previous model still serves.")
        ahead = [job for job in queue[:position] if not job.dry_run]
        status.jobs_ahead = 0 if queue[position].dry_run else len(ahead)
        return status.jobs_ahead

    async def _job(self, order: Order, bench: Bench, status: Status) -> Job:
        guild_id, engine = order.caller.guild_id, order.engine
        folders = await self._library.folders(guild_id, engine, None)
        current, _ = await self._executor.run(lambda: self._library.load_first(engine, folders))
        await asyncio.to_thread(bench.folder.mkdir, parents=True)
        files, max_bytes = order.files, MAX_UNPACKED_BYTES
        checkpoints: Path | None = self._config.data_dir / "checkpoints" / str(guild_id)
        if order.upload:
            files = [await asyncio.to_thread(bench.save_upload, *order.upload)]
            max_bytes, checkpoints = int(self._config.retrain.max_unpacked_mib * MIB), None
        return Job(
            engine=engine.name,
            files=files,
            max_bytes=max_bytes,
            options=order.options,
            version=status.version,
            current=current,
            draft=bench.draft,
            checkpoints=checkpoints,
            resume=order.resume,
        )

    async def _publish(self, order: Order, bench: Bench, status: Status, trained: Trained) -> None:
        assert status.found
        version, guild_id = status.version, order.caller.guild_id
        status.folder = order.output or self._library.folder / version
        if order.output:
            await asyncio.to_thread(shutil.copytree, bench.draft, order.output, dirs_exist_ok=True)
            status.outcome = f"The model is in {order.output}. Nothing was activated."
        else:
            status.activated = trained.is_better
            status.outcome = (
                f"{version} beat the current model, and is now active."
                if trained.is_better
                else f"{version} did not beat the current model, so it is kept but not active."
            )
            model = StoredModel(
                version=version,
                guild_id=guild_id,
                engine=order.engine.name,
                documents=status.found.documents,
                measure=trained.measure,
                score_before=trained.before,
                score_after=trained.after,
                bytes=await asyncio.to_thread(_move, bench.draft, status.folder),
            )
            await self._models.add(model, trained.is_better, status.outcome)
        if trained.checkpoint:
            await asyncio.to_thread(trained.checkpoint.unlink, missing_ok=True)
        quota = self._config.retrain.disk_mib * MIB
        if order.upload and (pruned := await self._library.prune(guild_id, quota)):
            status.outcome += f" To stay within the disk quota, {', '.join(pruned)} was deleted."


def _require_usable(output: Path) -> None:
    """Found out now, and not after hours of training."""
    nearest = next(path for path in (output, *output.absolute().parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InkwrightError(f"Cannot write to {output}: give --output another folder.")
    if any(output.glob("*")):
        raise InkwrightError(f"{output} is not empty: give --output a new folder.")


def _move(draft: Path, destination: Path) -> int:
    """One atomic rename. Returns the model's size."""
    destination.parent.mkdir(exist_ok=True)
    return sum(path.stat().st_size for path in draft.rename(destination).rglob("*"))
