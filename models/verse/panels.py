"""A weight matrix laid out for products with only a few rows, as in writing."""

from typing import cast

import numpy as np

from inkwright.models.arrays import Floats

_WIDTH = 64
_CACHE_LINE = 64  # Bytes. A vector that straddles two is read twice.
_ROWS = 4  # BLAS takes so many rows at once, and a remainder costs more than padding does.


def in_panels(matrix: Floats) -> Floats:
    """What stands in for `matrix` on the right of `@`, and nowhere else.

    BLAS copies a large matrix into a layout of its own for every product, which for a few rows
    takes as long as the arithmetic. A narrow, contiguous panel it can multiply where it lies.
    """
    return cast(Floats, _Panels(matrix))


class _Panels:
    __array_ufunc__ = None  # So that an array leaves `array @ panels` to this class.

    def __init__(self, matrix: Floats) -> None:
        self._columns, self.dtype = matrix.shape[1], matrix.dtype
        padded = np.pad(matrix, ((0, 0), (0, -self._columns % _WIDTH)))
        panels = padded.reshape(len(matrix), -1, _WIDTH).swapaxes(0, 1)
        room = np.empty(panels.nbytes + _CACHE_LINE, np.uint8)
        aligned = room[-room.ctypes.data % _CACHE_LINE :][: panels.nbytes]
        self._panels = aligned.view(self.dtype).reshape(panels.shape)
        self._panels[:] = panels

    def __len__(self) -> int:
        return int(self._panels.shape[1])

    def __rmatmul__(self, rows: Floats) -> Floats:
        count = len(rows)
        if count > _ROWS and count % _ROWS:
            rows = np.concatenate([rows, rows[: -count % _ROWS]])
        product = np.empty((len(rows), len(self._panels), _WIDTH), self.dtype)
        np.matmul(rows, self._panels, out=product.swapaxes(0, 1))
        return product.reshape(len(rows), -1)[:count, : self._columns]
