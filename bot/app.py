"""The services, put together over one data folder."""

from inkwright.bot.config import Config
from inkwright.bot.services.library import Library
from inkwright.bot.services.settings import Settings
from inkwright.bot.services.training import Training
from inkwright.bot.services.writer import Writer
from inkwright.bot.store.database import Database
from inkwright.bot.store.jobs import StoredJobs
from inkwright.bot.store.log import Log
from inkwright.bot.store.models import StoredModels
from inkwright.bot.store.settings import StoredSettings
from inkwright.engines.executor import BoundedExecutor
from inkwright.engines.loading import ModelCache
from inkwright.engines.registry import Engines
from inkwright.models.errors import InkwrightError


class App:
    def __init__(self, config: Config, engines: Engines, database: Database) -> None:
        serving, models = config.serving, StoredModels(database)
        self.config, self.engines, self._database = config, engines, database
        self.log = Log(database)
        self.settings = Settings(StoredSettings(database), engines, config.defaults)
        self.executor = executor = BoundedExecutor(serving.workers, serving.max_waiting)
        cache = ModelCache(serving.models_in_memory)
        self.library = library = Library(
            models, engines, config.data_dir / "models", cache, executor
        )
        self.writer = Writer(self.settings, library, self.log, executor, serving.timeout_seconds)
        self.training = Training(config, StoredJobs(database), models, library, executor)

    @classmethod
    async def open(cls, config: Config, engines: Engines) -> "App":
        try:
            # The log holds people's prompts, so the folder is for this user alone.
            config.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InkwrightError(
                f"Cannot make the data folder {config.data_dir} ({error.strerror}):"
                " set INKWRIGHT_DATA_DIR to another."
            ) from error
        database = await Database.open(config.data_dir / "inkwright.db")
        try:
            return cls(config, engines, database)
        except BaseException:
            await database.close()
            raise

    async def close(self) -> None:
        self.executor.close()
        await self._database.close()
