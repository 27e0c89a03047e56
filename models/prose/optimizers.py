"""How the continuation network's weights are updated."""

import keras
import numpy as np
from keras import ops

from inkwright.models.prose.networks import Network, Tensor
from inkwright.models.prose.recipes import Recipe


class Optimizers:
    """One for the tables that have a row for each token, at their own rate; one for the rest."""

    def __init__(self, network: Network, recipe: Recipe) -> None:
        self._all = list(network.variables.values())
        is_table = ["embedding" in name or name.startswith("output") for name in network.variables]
        tables = keras.optimizers.Adam(
            beta_2=0.98, epsilon=recipe.table_epsilon, weight_decay=recipe.table_decay or None
        )
        tables.exclude_from_weight_decay([network.variables["output_bias"]])
        body = keras.optimizers.Adam(beta_2=0.98, weight_decay=recipe.weight_decay)
        if recipe.orthogonalise:
            body = keras.optimizers.Muon(
                adam_beta_2=0.98,
                weight_decay=recipe.weight_decay,
                momentum=0.9,
                ns_steps=recipe.orthogonalise,
            )
        self._groups = [
            (tables, recipe.table_rate, np.flatnonzero(is_table)),
            (body, 1, np.flatnonzero(np.logical_not(is_table))),
        ]
        for optimizer, _, members in self._groups:
            optimizer.build([self._all[n] for n in members])
        self.variables = [*tables.variables, *body.variables]

    def apply(self, gradients: list[Tensor], learning_rate: Tensor) -> None:
        norm = ops.sqrt(sum(ops.sum(ops.square(gradient)) for gradient in gradients))
        clipping = 1 / ops.maximum(norm, 1)
        for optimizer, factor, members in self._groups:
            optimizer.learning_rate = learning_rate * factor
            clipped = [gradients[n] * clipping for n in members]
            optimizer.apply(clipped, [self._all[n] for n in members])
