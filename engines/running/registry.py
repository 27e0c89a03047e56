"""Finding engines. The built-in ones register in the same entry-point group as anyone's."""

import logging
import re
import threading
from collections.abc import Iterable, Mapping
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from inkwright.engines.protocol import AnyEngine, Learner, Prompt
from inkwright.engines.traits import family_of, traits_of
from inkwright.models.errors import InkwrightError

GROUP = "inkwright.engines"

Engines = Mapping[str, AnyEngine]

_SECONDS_TO_IMPORT = 30
_COMMAND_NAME = re.compile("[a-z][a-z0-9_]{0,31}")
_TAKEN_NAMES = {
    *"backup doctor eval forget help history model retrain run settings stats train".split()
}
_TAKEN_OPTIONS = {*"config count guild help interaction json model picture".split()}

log = logging.getLogger(__name__)


def engine_names() -> list[str]:
    """Of all that are installed, whether or not they load."""
    return [entry_point.name for entry_point in entry_points(group=GROUP)]


def installed_engines(only: str | None = None) -> Engines:
    """`only` brings the engine that it is part of, whose settings it shares."""
    found = {entry_point.name: entry_point for entry_point in entry_points(group=GROUP)}
    if only is None:
        return _load(found.values())
    engines = _load([found[only]] if only in found else [])
    owners = {family_of(engine) for engine in engines.values()} - {only}
    return engines | _load(found[name] for name in owners if name in found)


def _load(found: Iterable[EntryPoint]) -> dict[str, AnyEngine]:
    """An engine that fails or hangs as it loads is reported, and left out."""
    engines: dict[str, AnyEngine] = {}

    def load(entry_point: EntryPoint, loaded: dict[str, AnyEngine]) -> None:
        try:
            engine: AnyEngine = entry_point.load()()
            require_well_formed(engine, entry_point.name)
            loaded[engine.name] = engine
        except (Exception, SystemExit):
            log.exception("The engine %s failed to load, and is left out.", entry_point.name)

    for entry_point in found:
        loaded: dict[str, AnyEngine] = {}
        loading = threading.Thread(target=load, args=(entry_point, loaded), daemon=True)
        loading.start()
        loading.join(_SECONDS_TO_IMPORT)
        if loading.is_alive():
            log.error("The engine %s hung as it loaded, and is left out.", entry_point.name)
        engines |= loaded
    return engines


def require_well_formed(engine: AnyEngine, name: str) -> None:
    """Discord refuses a whole set of commands if one of them breaks these rules."""
    if engine.name != name or not _COMMAND_NAME.fullmatch(name) or name in _TAKEN_NAMES:
        raise ValueError(f"{engine.name!r} must be its entry point's name, lower-case and free.")
    if not issubclass(engine.options, Prompt):
        raise TypeError("The options must be a subclass of Options or of Prompt.")
    fields = engine.options.model_fields
    reserved = _TAKEN_OPTIONS | traits_of(engine).picture_options.model_fields.keys()
    if taken := [n for n in fields if n in reserved or not _COMMAND_NAME.fullmatch(n)]:
        raise ValueError(f"An option cannot be named {taken[0]}.")
    descriptions = [engine.description, *(f.description or n for n, f in fields.items())]
    if len(fields) > 25 or not all(0 < len(text) <= 100 for text in descriptions):
        raise ValueError("There may be 25 options, and a description has 1 to 100 characters.")
    traits, schema = traits_of(engine), engine.options.model_json_schema()["properties"]
    if unknown := {*traits.suggestions, *(traits.settings or ())} - schema.keys():
        raise ValueError(f"Its traits name {unknown.pop()}, which is not one of its options.")
    if len(traits.message_menu) > 32 or len(traits.views) > 10:
        raise ValueError("There may be ten views, and a message menu has 32 characters at most.")
    if not all(0 < len(label) <= 100 for label in traits.choice_labels.values()):
        raise ValueError("A choice's label has 1 to 100 characters.")
    for name, field in schema.items():
        rules = field | field.get("anyOf", [{}])[0]
        if name in traits.suggestions and (rules.get("type") != "string" or "enum" in rules):
            raise ValueError(f"{name} can have suggestions only if it is a string with no choices.")
        if len(rules.get("enum", ())) > 25 or rules.get("maxLength", 0) > 6000:
            raise ValueError(f"{name} may have 25 choices, or 6,000 characters, at most.")


def engine_named(engines: Engines, name: str) -> AnyEngine:
    if name not in engines:
        raise InkwrightError(
            "There is no engine {name}: choose from {engines}.",
            name=name[:40],
            engines=", ".join(engines),
        )
    return engines[name]


def model_owners(engines: Engines) -> Engines:
    """Those that have models of their own."""
    return {name: engine for name, engine in engines.items() if family_of(engine) == name}


def as_learner(engine: AnyEngine) -> Learner[Any]:
    if not isinstance(engine, Learner):
        raise InkwrightError("The {engine} engine cannot be trained or scored.", engine=engine.name)
    return engine
