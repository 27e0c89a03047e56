"""Requests to the story engine, with all that `write_prose` leaves out."""

import math

from inkwright.engines.prose.passages import write_by_passages
from inkwright.engines.prose.scene import ContinueOptions, Scene
from inkwright.engines.protocol import Request


def request(text="", story="", seed=0, blocked=(), allowed=(), **options):
    return Request(ContinueOptions(text=text, **options), seed, math.inf, blocked, allowed, story)


def kept_of(*drafts, **asked):
    """What the rules make of the passages that a larger model hands over, one at each asking."""
    waiting = iter(drafts)
    return write_by_passages(Scene(request(**asked)), lambda *_: next(waiting, ""))
