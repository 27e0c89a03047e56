"""The folders in which jobs work, and clearing up after a job however it ended."""

import asyncio
import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from inkwright.bot.store.jobs import StoredJobs
from inkwright.language import say
from inkwright.models.errors import InkwrightError

_NO_ROOM = ("SQLITE_FULL", "SQLITE_IOERR_WRITE")


def interrupted() -> str:
    return say("Training was interrupted when Inkwright stopped. The previous model still serves.")


def _disk_full() -> str:
    return say("Training stopped because the disk was full. The previous model still serves.")


class JobFolder:
    """One job's scratch folder. Its lock shows other processes that the job's owner is alive."""

    def __init__(self, root: Path, version: str) -> None:
        from filelock import FileLock  # Writing a poem need not wait for this.

        self.version, self.path = version, root / version
        self.draft = self.path / "model"
        # An empty file, which even a full disk has room for, where the database had none.
        self.disk_was_full = root / f"{version}.full"
        self._lock = FileLock(root / f"{version}.lock", thread_local=False)

    def claim(self) -> bool:
        try:
            self._lock.acquire(blocking=False)
        except TimeoutError:
            return False
        return True

    def save_uploads(self, uploads: Sequence[tuple[str, bytes]]) -> list[Path]:
        """Each name is kept, made harmless, because messages about the file quote it."""
        paths = []
        for number, (name, data) in enumerate(uploads):
            harmless = re.sub(r"[^\w.-]", "_", name)[-60:].lstrip(".") or "corpus"
            paths.append(path := self.path / f"upload-{number}" / harmless)
            path.parent.mkdir()
            path.write_bytes(data)
        return paths

    def release(self) -> None:
        self._lock.release()
        with suppress(OSError):
            Path(self._lock.lock_file).unlink()


class JobFolders:
    def __init__(self, jobs: StoredJobs, root: Path, models: Path) -> None:
        self._jobs, self._root, self._models = jobs, root, models

    def folder_for(self, version: str) -> JobFolder:
        return JobFolder(self._root, version)

    async def close(self, job_folder: JobFolder, outcome: str) -> None:
        """End the job of a claimed folder, unless the publishing of its model has ended it."""
        try:
            await _remove(job_folder.path)
            if any(job.version == job_folder.version for job in await self._jobs.open()):
                # A model that is there was moved into place, but not recorded.
                await _remove(self._models / job_folder.version)
                await self._end(job_folder, outcome)
        finally:
            job_folder.release()

    async def _end(self, job_folder: JobFolder, outcome: str) -> None:
        mark = job_folder.disk_was_full
        was_full = await asyncio.to_thread(mark.exists)
        try:
            await self._jobs.end(job_folder.version, _disk_full() if was_full else outcome)
        except InkwrightError as error:
            if getattr(error.__cause__, "sqlite_errorname", "") not in _NO_ROOM:
                raise
            with suppress(OSError):
                await asyncio.to_thread(mark.touch)
        else:
            await asyncio.to_thread(mark.unlink, missing_ok=True)

    async def sweep(self) -> None:
        """Close the jobs whose process has died."""
        folders = await asyncio.to_thread(lambda: [path.name for path in self._root.glob("*/")])
        for version in {*folders, *(job.version for job in await self._jobs.open())}:
            if (job_folder := self.folder_for(version)).claim():
                await self.close(job_folder, interrupted())


async def _remove(folder: Path) -> None:
    await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)
