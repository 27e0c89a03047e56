"""The training loss: a sampled softmax over the vocabulary, joined by the pointer's offers."""

from typing import NamedTuple

import numpy as np
from keras import ops

from inkwright.models.prose import pointer
from inkwright.models.prose.architectures import Architecture
from inkwright.models.prose.batches import Batch
from inkwright.models.prose.networks import Network, Tensor
from inkwright.models.shortlist import Shortlist


class Carried(NamedTuple):
    """What one batch hands on to the next."""

    state: Tensor  # (batch, state)
    contexts: Tensor  # (batch, places, CONTEXT)
    followers: Tensor  # (batch, places)
    present: Tensor  # (batch, places): zero for a place before a fresh start

    @classmethod
    def fresh(cls, architecture: Architecture, batch: int, look_back: int) -> "Carried":
        places = (batch, look_back if architecture.pointer else 0)
        return cls(
            np.zeros((batch, architecture.state_size), np.float32),
            np.zeros((*places, pointer.CONTEXT), np.float32),
            np.zeros(places, np.int32),
            np.zeros(places, np.float32),
        )


def mean_loss(
    network: Network, batch: Batch, carried: Carried, shortlist: Shortlist | None, training: bool
) -> tuple[Tensor, Carried]:
    """Without a shortlist, the softmax is over the whole vocabulary."""
    state = carried.state * batch.carry + batch.first_state * (1 - batch.carry)
    outputs = network.body([batch.tokens, state], training=training)
    carried = carried._replace(state=outputs["state"], present=carried.present * batch.carry)
    features = ops.reshape(outputs["features"], (-1, outputs["features"].shape[-1]))
    if shortlist is None:
        losses, log_total = _cross_entropy(network.logits(features), ops.ravel(batch.targets))
    else:
        losses, log_total = _sampled(network.logits(features, shortlist.classes), shortlist)
    if not network.architecture.pointer:
        return ops.mean(losses), carried
    losses, log_total = (ops.reshape(x, (-1, batch.tokens.shape[1])) for x in (losses, log_total))
    offers, carried, followers = _offers(network, outputs["cues"], log_total, batch, carried)
    is_right = ops.cast(followers[:, None, :] == batch.targets[:, :, None], "float32")
    right = ops.exp(-losses) + ops.sum(offers * is_right, axis=2)
    return ops.mean(ops.log1p(ops.sum(offers, axis=2)) - ops.log(right + 1e-30)), carried


def _cross_entropy(logits: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
    """Each token's loss, and the log of its softmax's sum."""
    losses = ops.sparse_categorical_crossentropy(targets, logits, from_logits=True)
    return losses, losses + ops.take_along_axis(logits, targets[:, None], axis=1)[:, 0]


def _sampled(logits: Tensor, shortlist: Shortlist) -> tuple[Tensor, Tensor]:
    losses, log_total = _cross_entropy(logits - shortlist.log_inclusion, shortlist.targets)
    # That corrected each token's own target too, which is always listed. With p its share of
    # the corrected sum and q its chance of inclusion, the true sum is (1 - p + pq) times as large.
    own = ops.take(shortlist.log_inclusion, shortlist.targets)
    shrinkage = ops.log1p(ops.expm1(own) * ops.exp(-losses))
    return losses + shrinkage - own, log_total + shrinkage


def _offers(
    network: Network, cues: Tensor, log_total: Tensor, batch: Batch, carried: Carried
) -> tuple[Tensor, Carried, Tensor]:
    """Each earlier place's weight over the whole vocabulary's: (batch, time, places)."""
    time, look_back = batch.targets.shape[1], carried.present.shape[1]
    context, kind = cues[..., : pointer.CONTEXT], cues[..., pointer.CONTEXT : -pointer.RECENCY]
    followers = ops.concatenate([carried.followers, batch.targets], 1)
    present = ops.concatenate([carried.present, ops.ones_like(log_total)], 1)
    # Apart, so that no gradient is computed for the carried contexts.
    likeness = [ops.einsum("btc,bpc->btp", context, keys) for keys in (carried.contexts, context)]
    distances = np.arange(time)[:, None] - np.arange(-look_back, time)
    scores = (
        ops.concatenate(likeness, 2)
        + ops.einsum("btk,bpk->btp", kind, network.kinds(followers))
        + ops.einsum(
            "btr,rtp->btp", cues[..., -pointer.RECENCY :], pointer.recency(distances.clip(1))
        )
        - log_total[:, :, None]
    )
    visible = present[:, None, :] * (distances > 0).astype(np.float32)
    contexts = ops.concatenate([carried.contexts, context], 1)[:, time:]
    carried = Carried(carried.state, contexts, followers[:, time:], present[:, time:])
    return ops.exp(ops.minimum(scores, pointer.HIGHEST_OFFER)) * visible, carried, followers
