"""Opening model folders, and keeping the most recently used ones in memory."""

import threading
from collections import OrderedDict
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from inkwright.engines.protocol import AnyEngine
from inkwright.models.errors import InkwrightError
from inkwright.models.folder import read_manifest, reading


class Loaded(NamedTuple):
    version: str
    model: Any


def load_model(engine: AnyEngine, folder: Path) -> Loaded:
    manifest = read_manifest(folder)
    if manifest.engine != engine.name:
        raise InkwrightError(
            "The model {name} is for {other}, not {engine}.",
            name=folder.name,
            other=manifest.engine,
            engine=engine.name,
        )
    with reading(folder):
        manifest.verify(folder)
        return Loaded(manifest.version, engine.load(folder))


class ModelCache:
    """A folder never changes, so its path is a sufficient key."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._loaded: OrderedDict[tuple[str, Path], Loaded] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, engine: AnyEngine, folder: Path) -> Loaded:
        key = engine.name, folder
        with self._lock:
            if key not in self._loaded:
                self._loaded[key] = load_model(engine, folder)
            self._loaded.move_to_end(key)
            if len(self._loaded) > self._size:
                self._loaded.popitem(last=False)
            return self._loaded[key]

    def first_whole(self, engine: AnyEngine, folders: list[Path]) -> tuple[Path, Loaded]:
        for folder in folders[:-1]:
            with suppress(InkwrightError):
                return folder, self.get(engine, folder)
        return folders[-1], self.get(engine, folders[-1])
