"""A PyTorch module, on one thread, in PyTorch itself and in ONNX Runtime."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from onnxruntime.quantization import quantize_dynamic

Step = Callable[..., list[np.ndarray]]


def in_pytorch(module: torch.nn.Module) -> Step:
    torch.set_num_threads(1)

    @torch.inference_mode()
    def step(*inputs: np.ndarray) -> list[np.ndarray]:
        return [output.numpy() for output in module(*map(torch.from_numpy, inputs))]

    return step


def in_onnx_runtime(module: torch.nn.Module, example: list[np.ndarray]) -> Step:
    return running(onnx_session(module, example, int8=False))


def running(session: onnxruntime.InferenceSession) -> Step:
    names = [each.name for each in session.get_inputs()]
    return lambda *inputs: session.run(None, dict(zip(names, inputs, strict=True)))


def onnx_session(
    module: torch.nn.Module, example: list[np.ndarray], int8: bool
) -> onnxruntime.InferenceSession:
    names, options = [f"input{n}" for n in range(len(example))], onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    with tempfile.TemporaryDirectory() as folder:
        path, axes = Path(folder, "step.onnx"), {name: {0: "batch"} for name in names if not int8}
        inputs = tuple(map(torch.from_numpy, example))
        torch.onnx.export(module, inputs, path, input_names=names, dynamic_axes=axes, dynamo=False)
        if int8:
            quantize_dynamic(path, path, op_types_to_quantize=["MatMul"])
        return onnxruntime.InferenceSession(path, options)


def lstm(gates: torch.Tensor, cell: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    write, keep, new, show = gates.chunk(4, dim=1)
    cell = keep.sigmoid() * cell + write.sigmoid() * new.tanh()
    return show.sigmoid() * cell.tanh(), cell
