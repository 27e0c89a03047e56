"""The pointer, by which a stateful network can copy a token that it has read. Names return so.

Every place read so far competes with the vocabulary in one softmax, on behalf of the token that
came next there. A place's score has three terms, each steered by one part of the present cue:
how like the present its context was, what kind of token followed, and how long ago it was.
"""

import numpy as np

from inkwright.models.arrays import Floats, Ids

CONTEXT, KIND, RECENCY = 96, 32, 3  # The parts of a cue, in order.
CUE = CONTEXT + KIND + RECENCY
SERVED_PLACES = 2048
HIGHEST_OFFER = 40  # Logits above the vocabulary's. More would add nothing, and could overflow.
_ROOM = 256


def recency(distances: Ids) -> Floats:
    """(RECENCY, ...) for places that lie one or more tokens back."""
    terms = [np.ones(distances.shape), np.log(distances) / 4, 1 / distances]
    return np.array(terms, np.float32)


_RECENCY = recency(np.arange(SERVED_PLACES, 0, -1))


class Places:
    """What a context remembers. Going back to an earlier count forgets what came after it."""

    def __init__(self, room: int = _ROOM) -> None:
        self._keys = np.empty((room, CONTEXT + KIND), np.float32)
        self._followers = np.empty(room, np.intp)

    def record(self, place: int, cue: Floats, follower: int, kind: Floats) -> None:
        if place == len(self._keys):
            self._keys = np.concatenate([self._keys, self._keys])
            self._followers = np.concatenate([self._followers, self._followers])
        self._keys[place, :CONTEXT], self._keys[place, CONTEXT:] = cue[:CONTEXT], kind
        self._followers[place] = follower

    def copy(self, start: int, end: int) -> "Places":
        """The places from `start` to `end` as the first of another's, with room for some more."""
        own = Places(end - start + _ROOM)
        own._keys[: end - start] = self._keys[start:end]
        own._followers[: end - start] = self._followers[start:end]
        return own

    def scores(self, count: int, cue: Floats) -> tuple[Ids, Floats]:
        """The tokens on offer after `count` have been read, and the logit of each offer."""
        start = max(0, count - SERVED_PLACES)
        scores = self._keys[start:count] @ cue[:-RECENCY]
        scores += cue[-RECENCY:] @ _RECENCY[:, SERVED_PLACES - len(scores) :]
        return self._followers[start:count], scores
