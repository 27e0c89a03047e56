"""The training loss: a sampled softmax over the vocabulary, joined by the pointer's offers."""

from typing import NamedTuple

import numpy as np
import tensorflow as tf
from keras import ops

from inkwright.models.prose import recall
from inkwright.models.prose.architectures import Architecture
from inkwright.models.prose.lstm import Tensor
from inkwright.models.prose.networks import Network
from inkwright.models.shortlist import Shortlist

TRAINED_PLACES = 480  # Before the window. What is learned of distance holds for more.


class Carried(NamedTuple):
    """What one batch hands on to the next."""

    state: Tensor  # (batch, state)
    contexts: Tensor  # (batch, places, CONTEXT)
    followers: Tensor  # (batch, places)
    present: Tensor  # (batch, places): zero for a place before a fresh start

    @classmethod
    def fresh(cls, architecture: Architecture, batch: int) -> "Carried":
        places = (batch, TRAINED_PLACES if architecture.pointer else 0)
        return cls(
            np.zeros((batch, architecture.state_size), np.float32),
            np.zeros((*places, recall.CONTEXT), np.float32),
            np.zeros(places, np.int32),
            np.zeros(places, np.float32),
        )


def mean_loss(
    network: Network, tokens: Tensor, carried: Carried, shortlist: Shortlist, training: bool
) -> tuple[Tensor, Carried]:
    outputs = network.body([tokens, carried.state], training=training)
    features, carried = outputs["features"], carried._replace(state=outputs["state"])
    classes, log_inclusion, targets = shortlist
    logits = network.logits(ops.reshape(features, (-1, features.shape[-1])), classes)
    logits -= log_inclusion
    losses = tf.nn.sparse_softmax_cross_entropy_with_logits(targets, logits)
    corrected_total = losses + tf.gather(logits, targets, batch_dims=1)
    # That corrected each token's own target too, which is always listed. With p its share of
    # the corrected sum and q its chance of inclusion, the true sum is (1 - p + pq) times as large.
    own = tf.gather(log_inclusion, targets)
    shrinkage = ops.log1p(ops.expm1(own) * ops.exp(-losses))
    losses += shrinkage - own
    if not network.architecture.pointer:
        return ops.mean(losses), carried

    def by_lane(flat: Tensor) -> Tensor:
        return ops.reshape(flat, (-1, tokens.shape[1]))

    wanted = by_lane(tf.gather(classes, targets))
    total = by_lane(corrected_total + shrinkage)
    offers, carried, followers = _offers(network, outputs["cues"], total, wanted, carried)
    is_right = ops.cast(followers[:, None, :] == wanted[:, :, None], "float32")
    right = ops.exp(-by_lane(losses)) + ops.sum(offers * is_right, axis=2)
    return ops.mean(ops.log1p(ops.sum(offers, axis=2)) - ops.log(right + 1e-30)), carried


def _offers(
    network: Network, cues: Tensor, log_total: Tensor, wanted: Tensor, carried: Carried
) -> tuple[Tensor, Carried, Tensor]:
    """Each earlier place's weight over the whole vocabulary's: (batch, time, places)."""
    time = wanted.shape[1]
    context, kind, steering = tf.split(cues, [recall.CONTEXT, recall.KIND, recall.RECENCY], 2)
    followers = tf.concat([carried.followers, wanted], 1)
    present = tf.concat([carried.present, tf.ones_like(log_total)], 1)
    # Apart, so that no gradient is computed for the carried contexts.
    likeness = [tf.matmul(context, keys, transpose_b=True) for keys in (carried.contexts, context)]
    distances = np.arange(time)[:, None] - np.arange(-TRAINED_PLACES, time)
    scores = (
        tf.concat(likeness, 2)
        + tf.matmul(kind, network.kinds(followers), transpose_b=True)
        + tf.einsum("btr,rtp->btp", steering, recall.recency(distances.clip(1)))
        - log_total[:, :, None]
    )
    visible = present[:, None, :] * (distances > 0).astype(np.float32)
    contexts = tf.concat([carried.contexts[:, time:], context], 1)
    carried = Carried(carried.state, contexts, followers[:, time:], present[:, time:])
    return ops.exp(ops.minimum(scores, recall.HIGHEST_OFFER)) * visible, carried, followers
