"""The services, put together over one data folder."""

from contextlib import AsyncExitStack
from functools import cached_property
from typing import TYPE_CHECKING

from inkwright.bot.config import Config
from inkwright.bot.services.limits import Limits
from inkwright.bot.services.privacy import Privacy
from inkwright.bot.services.routing import Router
from inkwright.bot.services.settings import Settings
from inkwright.bot.services.stories import Stories
from inkwright.bot.services.versions import ModelVersions
from inkwright.bot.services.writer import Writer
from inkwright.bot.store.database import FILE_NAME, Database
from inkwright.bot.store.log import Log
from inkwright.bot.store.models import StoredModels
from inkwright.bot.store.settings import StoredSettings
from inkwright.bot.store.turns import Turns
from inkwright.engines.running.executor import FairExecutor
from inkwright.engines.running.loading import ModelCache
from inkwright.engines.running.registry import Engines
from inkwright.engines.running.workers import LocalWorkers, Workers
from inkwright.models.errors import InkwrightError

if TYPE_CHECKING:
    from inkwright.bot.services.training import Training


class App:
    def __init__(self, config: Config, engines: Engines, database: Database) -> None:
        serving, cache = config.serving, ModelCache(config.serving.models_in_memory)
        self.config, self.engines, self.database = config, engines, database
        self._closing = AsyncExitStack()
        self._closing.push_async_callback(database.close)
        self.log = log = Log(database)
        self.settings = settings = Settings(StoredSettings(database), engines, config.defaults)
        self.limits = limits = Limits(settings, log, engines)
        self.executor = executor = FairExecutor(
            serving.workers, serving.max_waiting, serving.max_wait_seconds
        )
        self._closing.callback(executor.close)
        self._workers: Workers = LocalWorkers(engines, cache, executor.threads)
        if serving.cluster:
            self._workers = self._cluster(serving.cluster)
        self.models = models = ModelVersions(
            StoredModels(database),
            engines,
            config.data_dir / "models",
            cache,
            executor,
            config.models,
        )
        self.router = router = Router(config, engines, executor, self._workers)
        self._closing.callback(router.close)
        self.stories = stories = Stories(Turns(database))
        self.writer = Writer(limits, models, log, stories, router, serving.timeout_seconds)
        self.privacy = Privacy(config, database, settings, models)

    @cached_property
    def training(self) -> "Training":
        from inkwright.bot.services.training import Training  # A poem need not wait for this.

        return Training(self.config, self.database, self.settings, self.models, self._workers)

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
        database = await Database.open(config.data_dir / FILE_NAME)
        try:
            app = cls(config, engines, database)
            await app.settings.load()
            return app
        except BaseException:
            await database.close()
            raise

    async def close(self) -> None:
        await self._closing.aclose()

    def _cluster(self, address: str) -> Workers:
        try:
            from inkwright.engines.running.cluster import ClusterWorkers
        except ModuleNotFoundError as error:
            raise InkwrightError("serving.cluster needs Inkwright's cluster extra.") from error
        workers = ClusterWorkers(address, self.config.serving.models_in_memory)
        self._closing.push_async_callback(workers.close)
        return workers
