"""The folders in which jobs work, and clearing up after a job however it ended."""

import asyncio
import re
import shutil
from contextlib import suppress
from pathlib import Path

from inkwright.bot.store.jobs import StoredJobs
from inkwright.language import say


def interrupted() -> str:
    return say("Training was interrupted when Inkwright stopped. The previous model still serves.")


class JobFolder:
    """One job's scratch folder. Its lock shows other processes that the job's owner is alive."""

    def __init__(self, root: Path, version: str) -> None:
        from filelock import FileLock  # Writing a poem need not wait for this.

        self.version, self.path = version, root / version
        self.draft = self.path / "model"
        self._lock = FileLock(root / f"{version}.lock", thread_local=False)

    def claim(self) -> bool:
        try:
            self._lock.acquire(blocking=False)
        except TimeoutError:
            return False
        return True

    def save_upload(self, name: str, data: bytes) -> Path:
        """The name is kept, made harmless, because messages about the file quote it."""
        harmless = re.sub(r"[^\w.-]", "_", name)[-60:].lstrip(".") or "corpus"
        path = self.path / "upload" / harmless
        path.parent.mkdir()
        path.write_bytes(data)
        return path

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
                await _remove(
                    self._models / job_folder.version
                )  # Moved into place, but not recorded.
                await self._jobs.end(job_folder.version, outcome)
        finally:
            job_folder.release()

    async def sweep(self) -> None:
        """Close the jobs whose process has died."""
        folders = await asyncio.to_thread(lambda: [path.name for path in self._root.glob("*/")])
        for version in {*folders, *(job.version for job in await self._jobs.open())}:
            if (job_folder := self.folder_for(version)).claim():
                await self.close(job_folder, interrupted())


async def _remove(folder: Path) -> None:
    await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)
