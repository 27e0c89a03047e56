"""A model on disk: a folder that is written once, with a manifest and no pickle."""

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from inkwright.models.arrays import Floats, Tensors
from inkwright.models.errors import InkwrightError

FORMAT = 2
SHIPPED = Path(__file__).parent / "shipped"

_MANIFEST = "manifest.json"
_WEIGHTS = "weights.safetensors"


class _Versioned(BaseModel):
    format: int = FORMAT


class Manifest(_Versioned):
    engine: str
    version: str
    base: str | None = None  # The version that this one was fine-tuned from.
    corpus_sha256: str = ""
    documents: int = 0
    scores: dict[str, float] = {}  # On the held-out part of its own corpus.
    training: dict[str, Any] = {}  # The engine's own account: architecture, recipe and effort.
    checksums: dict[str, int] = {}  # The CRC-32 of each other file.

    def seal(self, folder: Path) -> None:
        """Write the manifest, which is the last thing that a folder gets, and flush it all."""
        files = sorted(
            path for path in folder.iterdir() if path.is_file() and path.name != _MANIFEST
        )
        self.checksums = {path.name: zlib.crc32(path.read_bytes()) for path in files}
        (folder / _MANIFEST).write_text(self.model_dump_json(indent=2) + "\n", "utf-8")
        for path in [*files, folder / _MANIFEST]:
            with path.open("ab") as file:
                os.fsync(file.fileno())

    def verify(self, folder: Path) -> None:
        for name, checksum in self.checksums.items():
            if zlib.crc32((folder / name).read_bytes()) != checksum:
                raise ValueError(f"{name} has changed")


def read_manifest(folder: Path) -> Manifest:
    with reading(folder):
        data = (folder / _MANIFEST).read_bytes()
        if _Versioned.model_validate_json(data).format > FORMAT:
            raise InkwrightError(
                "The model {name} needs a newer Inkwright: upgrade it.", name=folder.name
            )
        return Manifest.model_validate_json(data)


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    """Turn whatever a damaged folder raises into one sentence."""
    try:
        yield
    except (OSError, ValueError, KeyError, RuntimeError, SafetensorError) as error:
        raise InkwrightError(
            "The model {name} is missing or damaged: choose another, or train it again.",
            name=folder.name,
        ) from error


def save_weights(folder: Path, weights: Tensors) -> None:
    halved = {name: np.ascontiguousarray(tensor, np.float16) for name, tensor in weights.items()}
    (folder / _WEIGHTS).write_bytes(save(halved))


def stored_weights(folder: Path) -> Iterator[tuple[str, Floats]]:
    """One at a time, so that a caller who rearranges them never holds them all twice."""
    with safe_open(folder / _WEIGHTS, "numpy") as file:
        for name in file.keys():  # noqa: SIM118 (it is not a mapping)
            yield name, file.get_tensor(name).astype(np.float32)
