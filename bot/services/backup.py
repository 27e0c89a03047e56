"""A copy of the data folder that is whole in itself, made while the bot runs."""

import asyncio
import shutil
import tempfile
from pathlib import Path

from inkwright.bot.store.database import FILE_NAME, Database
from inkwright.bot.store.models import StoredModels
from inkwright.engines.training.job import require_usable
from inkwright.models.errors import InkwrightError


async def back_up(database: Database, models: Path, destination: Path) -> int:
    """Returns the number of models. The folder appears only once it is complete."""
    try:
        draft = await asyncio.to_thread(_begin, destination)
        try:
            count = await _copy(database, models, draft)
            await asyncio.to_thread(draft.replace, destination)
        finally:
            await asyncio.to_thread(shutil.rmtree, draft, ignore_errors=True)
    except OSError as error:
        raise InkwrightError(
            "Cannot write to {output}: {cause}.", output=destination, cause=error.strerror or error
        ) from error
    return count


def _begin(destination: Path) -> Path:
    require_usable(destination)
    destination.parent.mkdir(parents=True, exist_ok=True)
    return Path(tempfile.mkdtemp(prefix=".backup-", dir=destination.parent))


async def _copy(database: Database, models: Path, draft: Path) -> int:
    await database.copy_to(draft / FILE_NAME)
    copy = await Database.open(draft / FILE_NAME)
    try:
        copied = StoredModels(copy)
        for model in await copied.all():
            source, target = models / model.version, draft / models.name / model.version
            failure = None
            try:
                await asyncio.to_thread(shutil.copytree, source, target)
            except OSError as error:
                failure = error
            if model not in await StoredModels(database).of(model.guild_id):  # Deleted meanwhile.
                await asyncio.to_thread(shutil.rmtree, target, ignore_errors=True)
                await copied.remove(model.version)
            elif failure and not isinstance(failure, FileNotFoundError):
                raise failure
        return len(await copied.all())
    finally:
        await copy.close()
