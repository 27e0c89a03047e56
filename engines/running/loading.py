"""Opening model folders, and keeping the most recently used ones in memory."""

import platform
import threading
from collections import OrderedDict
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from inkwright.engines.protocol import AnyEngine
from inkwright.engines.traits import family_of
from inkwright.models.errors import InkwrightError
from inkwright.models.folder import read_manifest, reading


class Loaded(NamedTuple):
    version: str
    model: Any


def load_model(engine: AnyEngine, folder: Path) -> Loaded:
    manifest = read_manifest(folder)
    if manifest.engine != family_of(engine):
        raise InkwrightError(
            "The model {name} is for {other}, not {engine}.",
            name=folder.name,
            other=manifest.engine,
            engine=engine.name,
        )
    with reading(folder):
        manifest.verify(folder)
        try:
            return Loaded(manifest.version, engine.load(folder))
        except ModuleNotFoundError as error:
            raise _missing_package(engine, error) from error


def _missing_package(engine: AnyEngine, error: ModuleNotFoundError) -> InkwrightError:
    package = str(error.name).partition(".")[0]
    if (platform.system(), platform.machine()) == ("Darwin", "x86_64"):
        return InkwrightError(
            "The {engine} engine needs {package}, which is not made for Intel Macs:"
            " run Inkwright in Docker there.",
            engine=engine.name,
            package=package,
        )
    return InkwrightError(
        "The {engine} engine needs {package}, which is not installed.",
        engine=engine.name,
        package=package,
    )


class _Slot:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.loaded: Loaded | None = None


class ModelCache:
    def __init__(self, size: int) -> None:
        self._size = size
        self._slots: OrderedDict[tuple[str, Path, int], _Slot] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, engine: AnyEngine, folder: Path) -> Loaded:
        with reading(folder):  # A folder never changes, but another may be made in its place.
            key = family_of(engine), folder, folder.stat().st_mtime_ns
        with self._lock:
            slot = self._slots.setdefault(key, _Slot())
            self._slots.move_to_end(key)
        with slot.lock:  # Its own, so that a slow load holds up no other model.
            loaded = slot.loaded = slot.loaded or load_model(engine, folder)
        with self._lock:
            filled = [key for key, each in self._slots.items() if each.loaded]
            for unused in filled[: -self._size]:
                del self._slots[unused]
        return loaded

    def first_whole(self, engine: AnyEngine, folders: list[Path]) -> tuple[Path, Loaded]:
        for folder in folders[:-1]:
            with suppress(InkwrightError):
                return folder, self.get(engine, folder)
        return folders[-1], self.get(engine, folders[-1])
