"""Finding engines. The built-in ones register in the same entry-point group as anyone's."""

import logging
from collections.abc import Mapping
from importlib.metadata import entry_points
from typing import Any

from inkwright.engines.protocol import AnyEngine, Learner
from inkwright.models.errors import InkwrightError

GROUP = "inkwright.engines"

Engines = Mapping[str, AnyEngine]

log = logging.getLogger(__name__)


def installed_engines() -> Engines:
    engines = {}
    for entry_point in entry_points(group=GROUP):
        try:
            engine: AnyEngine = entry_point.load()()
            engines[engine.name] = engine
        except Exception:
            log.exception("The engine %s failed to load, and is left out.", entry_point.name)
    return engines


def engine_named(engines: Engines, name: str) -> AnyEngine:
    if name not in engines:
        raise InkwrightError(f"There is no engine {name[:40]}: choose {' or '.join(engines)}.")
    return engines[name]


def as_learner(engine: AnyEngine) -> Learner[Any]:
    if not isinstance(engine, Learner):
        raise InkwrightError(f"The {engine.name} engine cannot be trained or scored.")
    return engine
