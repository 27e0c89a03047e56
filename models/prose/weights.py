"""A continuation model's weights on disk. The export has the matrices, so they are stored once."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from inkwright.models import folder as model_folder
from inkwright.models.arrays import Floats, Tensors

EXPORT = "step.tflite"

_PLACES = "exported.json"
_ROUNDING = 0.02  # Of a matrix's norm. One that the export has less exactly is stored again.


class _Place(NamedTuple):
    """Where the export has a weight matrix."""

    tensor: int
    is_transposed: bool
    gain: str | None  # The normalisation before it, if the converter has multiplied that in.

    def read(self, matrices: dict[int, Floats], weights: Tensors) -> Floats:
        matrix = matrices[self.tensor] / (weights[self.gain] if self.gain else 1)
        return matrix.T if self.is_transposed else matrix


def save_weights(folder: Path, weights: Tensors, export: bytes) -> None:
    matrices = dict(_matrices(export))
    places = {
        name: place
        for name, exact in weights.items()
        for place in _possible_places(name, weights, matrices)
        if np.linalg.norm(place.read(matrices, weights) - exact) < _ROUNDING * np.linalg.norm(exact)
    }
    (folder / EXPORT).write_bytes(export)
    (folder / _PLACES).write_text(json.dumps(places))
    model_folder.save_weights(folder, {n: w for n, w in weights.items() if n not in places})


def load_weights(folder: Path) -> Tensors:
    weights = model_folder.load_weights(folder)
    if (folder / _PLACES).exists():  # Otherwise the weights file has them all.
        matrices = dict(_matrices((folder / EXPORT).read_bytes()))
        for name, place in json.loads((folder / _PLACES).read_text()).items():
            weights[name] = _Place(*place).read(matrices, weights)
    return weights


def _matrices(export: bytes) -> Iterator[tuple[int, Floats]]:
    """Those that have a scale for each row, and so have lost the least."""
    from ai_edge_litert.interpreter import Interpreter  # A poem need not wait for this.

    interpreter = Interpreter(model_content=export)
    for details in interpreter.get_tensor_details():
        scales = details["quantization_parameters"]["scales"]
        if len(details["shape"]) == 2 and len(scales) == details["shape"][0] > 1:
            yield details["index"], interpreter.get_tensor(details["index"]) * scales[:, None]


def _possible_places(name: str, weights: Tensors, matrices: dict[int, Floats]) -> Iterator[_Place]:
    is_table = name.startswith("embedding")
    norm = "top" if is_table else name.partition(".")[0]
    for index, matrix in matrices.items():
        if weights[name].shape == (matrix if is_table else matrix.T).shape:
            yield _Place(index, not is_table, None)
            if np.shape(weights.get(gain := f"{norm}_norm.scale", 0)) == matrix.shape[1:]:
                yield _Place(index, not is_table, gain)
