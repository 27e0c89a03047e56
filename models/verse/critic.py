"""What a strict reader would think of a draft, told from the network's features as it writes."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from inkwright.models.arrays import Floats

_FILE = "critic.npz"


@dataclass(frozen=True)
class Critic:
    """One hidden layer beside a linear path. scripts/train_critic.py fits it to marked poems."""

    hidden: Floats  # (width, units)
    bias: Floats  # (units,)
    output: Floats  # (units,)
    linear: Floats  # (width,)

    @classmethod
    def load(cls, folder: Path) -> "Critic | None":
        """A model that was trained from scratch has none."""
        if not (folder / _FILE).exists():
            return None
        with (folder / _FILE).open("rb") as file:
            return cls(**{name: half.astype(np.float32) for name, half in np.load(file).items()})

    def save(self, folder: Path) -> None:
        halved = {name: tensor.astype(np.float16) for name, tensor in vars(self).items()}
        np.savez(folder / _FILE, **halved)

    def merit(self, features: Floats) -> Floats:
        """What each step adds to a poem's mark, or takes from it."""
        units = np.maximum(features @ self.hidden + self.bias, 0)
        merit: Floats = features @ self.linear + units @ self.output
        return merit
