"""Training jobs, from the queue to a published model. `/retrain` and `train` share all of it."""

import asyncio
import secrets
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from inkwright.bot.config import Config
from inkwright.bot.services.caller import Caller
from inkwright.bot.services.job_folders import JobFolder, JobFolders, interrupted
from inkwright.bot.services.job_status import JobStatus, Watcher
from inkwright.bot.services.settings import Settings
from inkwright.bot.services.versions import ModelVersions
from inkwright.bot.store.database import Database
from inkwright.bot.store.jobs import StoredJob, StoredJobs, jobs_ahead
from inkwright.bot.store.models import StoredModel, StoredModels
from inkwright.engines.corpus.files import MAX_UNPACKED_BYTES, MIB
from inkwright.engines.protocol import AnyEngine
from inkwright.engines.running.workers import Workers
from inkwright.engines.training.job import (
    Job,
    ReadingLimits,
    Trained,
    TrainingOptions,
    require_usable,
)
from inkwright.language import say
from inkwright.models.errors import InkwrightError
from inkwright.models.fitting import Progress

_POLL_SECONDS = 0.25


@dataclass(frozen=True)
class TrainingRequest:
    caller: Caller
    engine: AnyEngine
    options: TrainingOptions
    files: list[Path] = field(default_factory=list)
    uploads: Sequence[tuple[str, bytes]] = ()  # Names and contents, in place of files.
    resume: bool = False
    output: Path | None = None  # Write the model here, and activate nothing.


class Training:
    def __init__(
        self,
        config: Config,
        database: Database,
        settings: Settings,
        models: ModelVersions,
        workers: Workers,
    ) -> None:
        self._config, self._models, self._versions = config, StoredModels(database), models
        self.jobs = StoredJobs(database)
        self._settings, self._workers = settings, workers
        self._job_folders = JobFolders(self.jobs, config.data_dir / "jobs", models.folder)

    async def sweep(self) -> None:
        await self._job_folders.sweep()

    async def cancel(self, guild_id: int, version: str | None = None) -> None:
        """The job's own process sees the mark, whichever process that is."""
        await self.sweep()
        for job in await self.jobs.open():
            if job.guild_id == guild_id and version in (None, job.version):
                return await self.jobs.cancel(job.version)
        raise InkwrightError("There is no training under way here to cancel.")

    async def train(self, request: TrainingRequest, watch: Watcher) -> JobStatus:
        """Wait for a turn, train and publish. `watch` is called a few times a second meanwhile."""
        await self._check(request)
        await self.sweep()
        caller, version = request.caller, f"{request.engine.name}-{secrets.token_hex(4)}"
        status = JobStatus(version, self._settings.blocklist(caller.guild_id))
        job_folder = self._job_folders.folder_for(version)
        job = StoredJob(
            version=version,
            guild_id=caller.guild_id,
            user_id=caller.user_id,
            channel_id=caller.channel_id,
            engine=request.engine.name,
            dry_run=request.options.dry_run,
        )
        outcome = interrupted()
        try:
            job_folder.claim()
            if not await self.jobs.add(job):
                raise InkwrightError("This server is training already: wait, or use /model cancel.")
            await self._run(request, job_folder, status, watch)
            if status.trained:
                await self._publish(request, job_folder.draft, status, status.trained)
            else:
                status.outcome = say("This was a dry run: nothing was trained.")
            outcome = status.outcome
        except OSError as error:
            outcome = say("Training could not write its files: {cause}.", cause=error.strerror)
            raise InkwrightError(outcome) from error
        except InkwrightError as error:
            outcome = str(error)
            raise
        finally:
            await self._job_folders.close(job_folder, outcome)
        return status

    async def _check(self, request: TrainingRequest) -> None:
        options = request.options
        options.require_possible(request.engine)
        most = self._config.retrain.max_minutes
        if request.uploads and options.minutes > most:
            raise InkwrightError("minutes should be at most {most:g} on this bot.", most=most)
        if request.output:
            require_usable(request.output)
        if options.name is not None:
            await self._versions.require_free_name(request.caller.guild_id, options.name)

    def _check_time(self, request: TrainingRequest, progress: Progress) -> None:
        """A budget in steps ignores the clock, but may not pass the quota."""
        most = self._config.retrain.max_minutes
        if request.uploads and request.options.steps and progress.seconds > 60 * most:
            raise InkwrightError(
                "That many steps take over {most:g} minutes, this bot's limit: ask for fewer.",
                most=most,
            )

    async def _run(
        self, request: TrainingRequest, job_folder: JobFolder, status: JobStatus, watch: Watcher
    ) -> None:
        while await self._look_at_queue(status):
            await watch(status)
            await asyncio.sleep(_POLL_SECONDS)
            await self.sweep()
        await watch(status)
        job = await self._job(request, job_folder, status)
        work = asyncio.create_task(self._workers.train(job, status.update))
        try:
            while not work.done():
                await asyncio.wait([work], timeout=_POLL_SECONDS)
                await watch(status)
                await self._look_at_queue(status)
                if status.progress:
                    self._check_time(request, status.progress)
                    await self.jobs.set_fraction(status.version, status.progress.fraction)
            if trained := work.result():
                status.update(trained)
        finally:
            work.cancel()
            await asyncio.gather(work, return_exceptions=True)

    async def _look_at_queue(self, status: JobStatus) -> int:
        """How many jobs are ahead. It is first come, first served, with a place for each server.

        Dry runs have a line of their own: they are brief, but each takes memory.
        """
        queue = await self.jobs.open()
        position = next(n for n, job in enumerate(queue) if job.version == status.version)
        if queue[position].cancelled:
            raise InkwrightError("Training was cancelled. The previous model still serves.")
        status.jobs_ahead = jobs_ahead(queue, queue[position])
        return status.jobs_ahead

    async def _job(self, request: TrainingRequest, job_folder: JobFolder, status: JobStatus) -> Job:
        guild_id, engine = request.caller.guild_id, request.engine
        folders = await self._versions.folders(guild_id, engine, None)
        current, _ = await self._versions.load(engine, folders)
        await asyncio.to_thread(job_folder.path.mkdir, parents=True)
        files, max_bytes, quotas = request.files, MAX_UNPACKED_BYTES, self._config.retrain
        checkpoints: Path | None = self._config.checkpoints(guild_id)
        if request.uploads:
            files = await asyncio.to_thread(job_folder.save_uploads, request.uploads)
            max_bytes, checkpoints = int(quotas.max_unpacked_mib * MIB), None
        return Job(
            engine=engine.name,
            files=files,
            max_bytes=max_bytes,
            options=request.options,
            version=status.version,
            current=current,
            draft=job_folder.draft,
            checkpoints=checkpoints,
            resume=request.resume,
            reading=ReadingLimits(seconds=quotas.max_reading_seconds, mib=quotas.max_reading_mib),
        )

    async def _publish(
        self, request: TrainingRequest, draft: Path, status: JobStatus, trained: Trained
    ) -> None:
        if output := request.output:
            status.folder = output
            await asyncio.to_thread(shutil.copytree, draft, output, dirs_exist_ok=True)
            status.outcome = say("The model is in {output}. Nothing was activated.", output=output)
        else:
            await self._store(request, draft, status, trained)
        if trained.checkpoint:
            await asyncio.to_thread(trained.checkpoint.unlink, missing_ok=True)
        guild_id, quota = request.caller.guild_id, self._config.retrain.disk_mib * MIB
        if request.uploads and (pruned := await self._versions.prune(guild_id, quota)):
            status.outcome += " " + say(
                "To stay within the disk quota, {versions} was deleted.", versions=", ".join(pruned)
            )

    async def _store(
        self, request: TrainingRequest, draft: Path, status: JobStatus, trained: Trained
    ) -> None:
        assert status.found
        status.folder, status.activated = self._versions.folder / status.version, trained.is_better
        model = StoredModel(
            version=status.version,
            name=request.options.name,
            guild_id=request.caller.guild_id,
            engine=request.engine.name,
            documents=status.found.documents,
            measure=trained.measure,
            score_before=trained.before,
            score_after=trained.after,
            bytes=await asyncio.to_thread(_move, draft, status.folder),
        )
        status.outcome = (
            say("{version} beat the current model, and is now active.", version=model.label)
            if trained.is_better
            else say(
                "{version} did not beat the current model, so it is kept but not active.",
                version=model.label,
            )
        )
        await self._models.add(model, trained.is_better, status.outcome)


def _move(draft: Path, destination: Path) -> int:
    """One atomic rename. Returns the model's size."""
    destination.parent.mkdir(exist_ok=True)
    return sum(path.stat().st_size for path in draft.rename(destination).rglob("*"))
