"""Update rules. Each object looks after one weight tensor, and changes it in place."""

from typing import Literal

import numpy as np

from inkwright.models.arrays import Floats, Tensors

OptimizerName = Literal["sgd", "adam", "muon"]

_MEAN_DECAY, _SQUARE_DECAY, _EPSILON = 0.9, 0.99, 1e-10
_MOMENTUM, _ITERATIONS = 0.95, 5
_QUINTIC = 3.4445, -4.7750, 2.0315  # Iterated, it takes any value in (0, 1] close to one.
_ADAM_SIZE = 0.2  # The usual root mean square of a step of Adam.


class Sgd:
    def __init__(self, weights: Floats) -> None:
        self.state: Tensors = {}

    def direction(self, gradient: Floats, step: int) -> Floats:
        """What to subtract from the weights at a learning rate of one; `step` counts from 1."""
        return gradient


class Adam(Sgd):
    def __init__(self, weights: Floats) -> None:
        self.state = {"mean": np.zeros_like(weights), "square": np.zeros_like(weights)}

    def direction(self, gradient: Floats, step: int) -> Floats:
        mean, square = self.state["mean"], self.state["square"]
        mean *= _MEAN_DECAY
        mean += (1 - _MEAN_DECAY) * gradient
        square *= _SQUARE_DECAY
        square += (1 - _SQUARE_DECAY) * gradient * gradient
        direction: Floats = mean / (np.sqrt(square) + _EPSILON)
        direction *= (1 - _SQUARE_DECAY**step) ** 0.5 / (1 - _MEAN_DECAY**step)
        return direction


class Muon(Sgd):
    """Momentum with its singular values evened out, by Newton-Schulz iteration. For matrices."""

    def __init__(self, weights: Floats) -> None:
        self.state = {"mean": np.zeros_like(weights)}

    def direction(self, gradient: Floats, step: int) -> Floats:
        mean = self.state["mean"]
        mean *= _MOMENTUM
        mean += gradient
        x = gradient + _MOMENTUM * mean
        is_tall = x.shape[0] > x.shape[1]
        x = (x.T if is_tall else x) / (np.sqrt((x * x).sum()) + _EPSILON)
        a, b, c = _QUINTIC
        for _ in range(_ITERATIONS):
            gram = x @ x.T
            x = a * x + (b * gram + c * (gram @ gram)) @ x
        direction: Floats = (x.T if is_tall else x) * (_ADAM_SIZE * max(x.shape) ** 0.5)
        return direction


def optimizer_for(name: OptimizerName, weights: Floats, is_multiplied: bool) -> Sgd:
    """Muon leaves tables and biases to Adam."""
    return {"sgd": Sgd, "adam": Adam, "muon": Muon if is_multiplied else Adam}[name](weights)


def clipping_scale(gradients: Tensors, limit: float) -> float:
    """The factor that brings the joint norm of the gradients within `limit`."""
    norm = float(sum(np.vdot(gradient, gradient) for gradient in gradients.values())) ** 0.5
    return float(limit / max(norm, limit))
