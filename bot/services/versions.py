"""Model versions: which one serves a server, and changing that."""

import asyncio
import shutil
from pathlib import Path

from inkwright.bot.services.caller import INSTALLATION
from inkwright.bot.store.models import StoredModel, StoredModels
from inkwright.engines.protocol import AnyEngine
from inkwright.engines.registry import Engines, engine_named
from inkwright.engines.running.executor import FairExecutor
from inkwright.engines.running.loading import Loaded, ModelCache
from inkwright.models.errors import InkwrightError
from inkwright.models.folder import Manifest, read_manifest

SHIPPED = "shipped"


class ModelVersions:
    def __init__(
        self,
        stored: StoredModels,
        engines: Engines,
        folder: Path,
        cache: ModelCache,
        executor: FairExecutor,
    ) -> None:
        self._stored, self._engines, self._cache, self._executor = stored, engines, cache, executor
        self.folder = folder

    async def versions(self, guild_id: int) -> list[StoredModel]:
        return await self._stored.of(guild_id)

    async def find(self, guild_id: int, version: str) -> StoredModel:
        """A server can name only its own models."""
        if version == SHIPPED:
            raise InkwrightError(
                "The shipped models are part of Inkwright: name a trained version."
            )
        for model in await self.versions(guild_id):
            if model.version == version:
                return model
        raise InkwrightError(
            "There is no model {version} here: see the model list.", version=version[:60]
        )

    async def manifest(self, version: str) -> Manifest:
        return await asyncio.to_thread(read_manifest, self.folder / version)

    async def line_of_succession(self, guild_id: int, engine: str) -> list[str]:
        """The active version, then those that would serve in turn if it could not be loaded."""
        versions: list[str] = []
        for scope in dict.fromkeys([guild_id, INSTALLATION]):
            stack = [*await self._stored.activations(scope, engine), None]
            versions += filter(None, stack[: stack.index(None)])
        return list(dict.fromkeys([*versions, SHIPPED]))

    async def active(self, guild_id: int, engine: str) -> str:
        return (await self.line_of_succession(guild_id, engine))[0]

    async def folders(self, guild_id: int, engine: AnyEngine, chosen: str | None) -> list[Path]:
        """Where to look for a model. The operator may have `chosen` a folder or a version."""
        if chosen is None:
            versions = await self.line_of_succession(guild_id, engine.name)
        elif await asyncio.to_thread(Path(chosen).is_dir):
            return [await asyncio.to_thread(Path(chosen).resolve)]
        else:
            versions = [
                chosen if chosen == SHIPPED else (await self.find(guild_id, chosen)).version
            ]
        return [self._path(engine, version) for version in versions]

    async def load(self, engine: AnyEngine, folders: list[Path]) -> tuple[Path, Loaded]:
        """The first of `folders` that is whole."""
        return await self._executor.run(lambda: self._cache.first_whole(engine, folders))

    async def use(self, guild_id: int, version: str, engine_name: str | None = None) -> str:
        """Only `shipped` needs the engine named. Returns the engine's name."""
        if version != SHIPPED:
            engine_name = (await self.find(guild_id, version)).engine
        elif engine_name is None:
            raise InkwrightError("Every engine has a shipped model: say which engine you mean.")
        engine = engine_named(self._engines, engine_name)
        await self.load(engine, [self._path(engine, version)])
        await self._activate(guild_id, engine_name, version)
        return engine_name

    async def reset(self, guild_id: int, engine: str) -> None:
        await self._activate(guild_id, engine_named(self._engines, engine).name, None)

    async def rollback(self, guild_id: int, engine: str, only_from: str | None = None) -> None:
        stack = await self._stored.activations(guild_id, engine_named(self._engines, engine).name)
        if not stack and only_from is None:
            raise InkwrightError("There is no earlier {engine} model to go back to.", engine=engine)
        if not await self._stored.drop_activation(guild_id, engine, only_from or stack[0]):
            raise InkwrightError("That model is no longer the active one, so nothing was undone.")

    async def delete(self, guild_id: int, version: str) -> None:
        model = await self.find(guild_id, version)
        if version == await self.active(guild_id, model.engine):
            raise InkwrightError(
                "{version} is in use: roll back or choose another model first.", version=version
            )
        await self._stored.remove(version)
        await asyncio.to_thread(shutil.rmtree, self.folder / version, ignore_errors=True)

    async def prune(self, guild_id: int, max_bytes: float) -> list[str]:
        """Delete the oldest models past a quota, but never an active one or what Undo restores."""
        models = await self.versions(guild_id)
        excess = sum(model.bytes for model in models) - max_bytes
        pruned = []
        for model in models[:-1]:
            protected = (await self._stored.activations(guild_id, model.engine))[:2]
            if excess > 0 and model.version not in protected:
                await self.delete(guild_id, model.version)
                excess -= model.bytes
                pruned.append(model.version)
        return pruned

    async def _activate(self, guild_id: int, engine: str, version: str | None) -> None:
        # Choosing the same model twice must not take two rollbacks to undo.
        if version != next(iter(await self._stored.activations(guild_id, engine)), None):
            await self._stored.activate(guild_id, engine, version)

    def _path(self, engine: AnyEngine, version: str) -> Path:
        return engine.shipped_model if version == SHIPPED else self.folder / version
