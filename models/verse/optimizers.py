"""Update rules. Each object looks after one weight tensor, and changes it in place."""

from typing import Literal

import numpy as np

from inkwright.models.arrays import Floats, Tensors

OptimizerName = Literal["sgd", "adam"]

_MEAN_DECAY, _SQUARE_DECAY, _EPSILON = 0.9, 0.99, 1e-10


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


OPTIMIZERS = {"sgd": Sgd, "adam": Adam}


def clipping_scale(gradients: Tensors, limit: float) -> float:
    """The factor that brings the joint norm of the gradients within `limit`."""
    norm = sum(float(np.vdot(gradient, gradient)) for gradient in gradients.values()) ** 0.5
    return float(limit / max(norm, limit))
