"""A compact record of the training text, so that a model is never allowed to recite it."""

import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

_FILE = "fingerprints.npz"
_BITS_PER_PHRASE = 16
_PROBES = 6

Hashed = TypeVar("Hashed", int, NDArray[np.int64])


class Fingerprints:
    """Bloom filters, one for each corpus that the model has learned from.

    A recorded phrase is always recognised. About one new phrase in a thousand is too, which only
    costs the writer another try.
    """

    def __init__(self, filters: Iterable[NDArray[np.uint8]] = ()) -> None:
        self._filters = list(filters)

    @classmethod
    def load(cls, folder: Path) -> "Fingerprints":
        with (folder / _FILE).open("rb") as file:
            return cls(np.load(file).values())

    def save(self, folder: Path) -> None:
        np.savez(folder / _FILE, *self._filters)

    def including(self, phrases: Iterable[str]) -> "Fingerprints":
        hashes = np.fromiter(map(_hash, phrases), np.int64)
        bits = np.zeros(8 * (len(hashes) * _BITS_PER_PHRASE // 8 + 1024), bool)
        for probe in range(_PROBES):
            bits[_position(hashes, probe) % len(bits)] = True
        return Fingerprints([*self._filters, np.packbits(bits, bitorder="little")])

    def __contains__(self, phrase: str) -> bool:
        hashed = _hash(phrase)
        return any(_holds(bits, hashed) for bits in self._filters)


def _holds(bits: NDArray[np.uint8], hashed: int) -> bool:
    positions = (_position(hashed, probe) for probe in range(_PROBES))
    return all(bits.item(at // 8 % len(bits)) >> at % 8 & 1 for at in positions)


def _hash(phrase: str) -> int:
    return zlib.crc32(phrase.encode())


def _position(hashed: Hashed, probe: int) -> Hashed:
    return hashed + probe * (hashed * 1_540_483_477 >> 31)
