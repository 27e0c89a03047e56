"""A continuation model's weights on disk. The export has the matrices, so they are stored once."""

import json
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np

from inkwright.models import folder as model_folder
from inkwright.models.arrays import Floats, Tensors

EXPORT = "step.tflite"

_PLACES = "exported.json"  # For each matrix in the export: its index, and if it is transposed.
_ROUNDING = 0.02  # Of a matrix's norm. One that the export has less exactly is stored again.


def save_weights(folder: Path, weights: Tensors, export: bytes) -> None:
    """The converter multiplies gains into a matrix, so what undoes them is stored in its place."""
    stored, places = dict(weights), {}
    for (index, matrix), name in product(_matrices(export), weights):
        is_transposed = not name.startswith("embedding")
        exact = weights[name].T if is_transposed else weights[name]
        if exact.shape == matrix.shape:
            factors = (exact * matrix).sum(axis=0) / (np.square(matrix).sum(axis=0) + 1e-30)
            if np.linalg.norm(matrix * factors - exact) < _ROUNDING * np.linalg.norm(exact):
                stored[name], places[name] = factors, (index, is_transposed)
    (folder / EXPORT).write_bytes(export)
    (folder / _PLACES).write_text(json.dumps(places))
    model_folder.save_weights(folder, stored)


def load_weights(folder: Path) -> Tensors:
    weights = dict(model_folder.stored_weights(folder))
    if (folder / _PLACES).exists():  # Otherwise the weights file has them all.
        matrices = dict(_matrices((folder / EXPORT).read_bytes()))
        for name, (index, is_transposed) in json.loads((folder / _PLACES).read_text()).items():
            matrix = matrices[index] * weights[name]
            weights[name] = matrix.T if is_transposed else matrix
    return weights


def _matrices(export: bytes) -> Iterator[tuple[int, Floats]]:
    """Those that have a scale for each row, and so have lost the least."""
    from ai_edge_litert.interpreter import Interpreter  # A poem need not wait for this.

    interpreter = Interpreter(model_content=export)
    for details in interpreter.get_tensor_details():
        scales = details["quantization_parameters"]["scales"]
        if len(details["shape"]) == 2 and len(scales) == details["shape"][0] > 1:
            yield details["index"], interpreter.get_tensor(details["index"]) * scales[:, None]
