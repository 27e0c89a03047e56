"""Model versions: which one serves a server, and changing that."""

import asyncio
import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from inkwright.bot.config import SHIPPED
from inkwright.bot.services.caller import INSTALLATION
from inkwright.bot.store.models import StoredModel, StoredModels
from inkwright.engines.protocol import AnyEngine, RemoteWriter
from inkwright.engines.running.executor import FairExecutor
from inkwright.engines.running.loading import Loaded, ModelCache
from inkwright.engines.running.registry import Engines, engine_named, model_owners
from inkwright.engines.traits import family_of
from inkwright.models.errors import InkwrightError
from inkwright.models.folder import Manifest, read_manifest
from inkwright.models.remote import Endpoint, RemoteModel

_NAME = re.compile(r"\w(?:[\w '’.·-]{0,38}\w)?")


class Choice(NamedTuple):
    """What is to write: the larger model if there is one, and then each folder in turn."""

    remote: RemoteModel | None
    folders: list[Path]


class ModelVersions:
    """A version is `shipped`, a trained model's, or the name of an operator's larger model."""

    def __init__(
        self,
        stored: StoredModels,
        engines: Engines,
        folder: Path,
        cache: ModelCache,
        executor: FairExecutor,
        endpoints: Mapping[str, Endpoint],
    ) -> None:
        self._stored, self._engines, self._cache, self._executor = stored, engines, cache, executor
        self.folder = folder
        self.remote = {name: RemoteModel(name, endpoint) for name, endpoint in endpoints.items()}

    async def versions(self, guild_id: int) -> list[StoredModel]:
        return await self._stored.of(guild_id)

    async def find(self, guild_id: int, version: str) -> StoredModel:
        """By its version or its name. A server can name only its own models."""
        if version == SHIPPED:
            raise InkwrightError(
                "The shipped models are part of Inkwright: name a trained version."
            )
        if version in self.remote:
            raise InkwrightError(
                "{version} runs on a server of its own: name a trained version.", version=version
            )
        for model in await self.versions(guild_id):
            if model.answers_to(version):
                return model
        raise InkwrightError(
            "There is no model {version} here: see the model list.", version=version[:60]
        )

    async def require_free_name(self, guild_id: int, name: str) -> None:
        """Whether a new model may be given `name`, by which it can then be chosen."""
        if not _NAME.fullmatch(name):
            raise InkwrightError(
                "A model's name has up to 40 letters, digits, spaces, hyphens and apostrophes."
            )
        reserved = [each.casefold() for each in (SHIPPED, *self.remote)]
        own = await self.versions(guild_id)
        if name.casefold() in reserved or any(model.answers_to(name) for model in own):
            raise InkwrightError("A model here is named {name} already: choose another.", name=name)

    async def manifest(self, version: str) -> Manifest:
        return await asyncio.to_thread(read_manifest, self.folder / version)

    async def active_and_fallbacks(self, guild_id: int, engine: str) -> list[str]:
        """The active version, then those that would serve in turn if it could not be loaded."""
        versions: list[str] = []
        untrained = {SHIPPED, *self.remote}  # A larger model may have left the config file.
        for scope in dict.fromkeys([guild_id, INSTALLATION]):
            stack = [*await self._stored.usable_activations(scope, engine, untrained), None]
            versions += filter(None, stack[: stack.index(None)])
        return list(dict.fromkeys([*versions, SHIPPED]))

    async def active(self, guild_id: int, engine: str) -> str:
        if engine in self._engines:  # A trained model can outlast its engine's installation.
            engine = self._family(engine)
        return (await self.active_and_fallbacks(guild_id, engine))[0]

    def remote_writers(self) -> list[AnyEngine]:
        """The engines that can use a larger model."""
        owners = model_owners(self._engines).values()
        return [engine for engine in owners if isinstance(engine, RemoteWriter)]

    async def active_remote(self, guild_id: int, engine: str) -> RemoteModel | None:
        """The larger model to which this server's prompts go, if they go to one."""
        return (await self.choose(guild_id, self._engines[engine], None)).remote

    async def choose(self, guild_id: int, engine: AnyEngine, chosen: str | None) -> Choice:
        """The operator may have `chosen` a folder or a version."""
        if chosen is not None and chosen not in self.remote:
            return Choice(None, [await self._folder_of(guild_id, engine, chosen)])
        versions = await self.active_and_fallbacks(guild_id, family_of(engine))
        folders = [self._path(engine, each) for each in versions if each not in self.remote]
        if chosen:
            _require_remote_writer(engine, chosen)
        is_able = isinstance(engine, RemoteWriter)
        return Choice(self.remote.get(chosen or versions[0]) if is_able else None, folders)

    async def folders(self, guild_id: int, engine: AnyEngine, chosen: str | None) -> list[Path]:
        """For training and scoring, which a larger model has no part in."""
        if chosen is not None:
            return [await self._folder_of(guild_id, engine, chosen)]
        return (await self.choose(guild_id, engine, None)).folders

    async def load(self, engine: AnyEngine, folders: list[Path]) -> tuple[Path, Loaded]:
        """The first of `folders` that is whole."""
        return await self._executor.run(lambda: self._cache.first_whole(engine, folders))

    async def use(self, guild_id: int, version: str, engine_name: str | None = None) -> str:
        """Only a version that several engines have needs the engine named. Returns its name."""
        if version in self.remote:
            engine = self._remote_writer(engine_name)
            _require_remote_writer(engine, version)
        else:
            if version != SHIPPED:
                model = await self.find(guild_id, version)
                version, engine_name = model.version, model.engine
            elif engine_name is None:
                raise InkwrightError("Every engine has a shipped model: say which engine you mean.")
            engine = engine_named(self._engines, engine_name)
            await self.load(engine, [self._path(engine, version)])
        await self._activate(guild_id, family_of(engine), version)
        return family_of(engine)

    async def reset(self, guild_id: int, engine: str) -> None:
        await self._activate(guild_id, self._family(engine), None)

    async def rollback(self, guild_id: int, engine: str, only_from: str | None = None) -> None:
        engine = self._family(engine)
        stack = await self._stored.activations(guild_id, engine)
        if not stack and only_from is None:
            raise InkwrightError("There is no earlier {engine} model to go back to.", engine=engine)
        if not await self._stored.drop_activation(guild_id, engine, only_from or stack[0]):
            raise InkwrightError("That model is no longer the active one, so nothing was undone.")

    async def delete(self, guild_id: int, version: str) -> None:
        model = await self.find(guild_id, version)
        if model.version == await self.active(guild_id, model.engine):
            raise InkwrightError(
                "{version} is in use: roll back or choose another model first.", version=version
            )
        await self._stored.remove(model.version)
        await asyncio.to_thread(shutil.rmtree, self.folder / model.version, ignore_errors=True)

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

    async def _folder_of(self, guild_id: int, engine: AnyEngine, chosen: str) -> Path:
        if await asyncio.to_thread(os.path.isdir, chosen):
            return await asyncio.to_thread(Path(chosen).resolve)
        version = chosen if chosen == SHIPPED else (await self.find(guild_id, chosen)).version
        return self._path(engine, version)

    def _family(self, engine: str) -> str:
        return family_of(engine_named(self._engines, engine))

    def _remote_writer(self, name: str | None) -> AnyEngine:
        if name is not None:
            return engine_named(self._engines, name)
        if len(able := self.remote_writers()) != 1:
            raise InkwrightError("Say which engine is to use that model.")
        return able[0]

    def _path(self, engine: AnyEngine, version: str) -> Path:
        return engine.shipped_model if version == SHIPPED else self.folder / version


def _require_remote_writer(engine: AnyEngine, name: str) -> None:
    if not isinstance(engine, RemoteWriter):
        raise InkwrightError(
            "The {engine} engine cannot use {name}: it needs a model of its own.",
            engine=engine.name,
            name=name,
        )
