"""Each server's settings, over the installation's defaults."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, StringConstraints, TypeAdapter, ValidationError

from inkwright.bot.parameters import explain, parameters_of
from inkwright.bot.store.settings import StoredSettings
from inkwright.engines.registry import Engines
from inkwright.models.errors import InkwrightError

BLOCKED_WORDS = "blocked_words"

# What a request is about differs every time, so these have no server-wide default.
_PER_REQUEST = {"text", "seed", "mode", "rhyme"}


def _split_list(value: Any) -> Any:
    if isinstance(value, str):
        return [word for word in map(str.strip, re.split("[,，、;；]", value)) if word]
    return value


_Words = Annotated[
    list[Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=50)]],
    Field(max_length=500),
    BeforeValidator(_split_list),
]


@dataclass(frozen=True)
class Setting:
    key: str
    annotation: Any
    default: Any
    choices: Sequence[Any]

    def parse(self, value: Any) -> Any:
        try:
            return TypeAdapter(self.annotation).validate_python(value)
        except ValidationError as error:
            raise InkwrightError(explain(error, self.key)) from None


class Settings:
    def __init__(
        self, stored: StoredSettings, engines: Engines, configured: Mapping[str, Any]
    ) -> None:
        self._stored = stored
        self.known = {setting.key: setting for setting in _settings_for(engines)}
        self._defaults = {key: setting.default for key, setting in self.known.items()}
        try:
            for key, value in _flattened(configured):
                self._defaults[key] = self._named(key).parse(value)
        except InkwrightError as error:
            raise InkwrightError(f"Fix [defaults] in the config file: {error}") from None

    async def changed(self, guild_id: int) -> dict[str, Any]:
        stored = await self._stored.of(guild_id)
        return {key: value for key, value in stored.items() if key in self.known}

    async def of(self, guild_id: int) -> dict[str, Any]:
        changed = await self.changed(guild_id)
        blocked = [*self._defaults[BLOCKED_WORDS], *changed.get(BLOCKED_WORDS, [])]
        return self._defaults | changed | {BLOCKED_WORDS: blocked}

    async def set(self, guild_id: int, key: str, typed: str) -> Any:
        value = self._named(key).parse(typed.strip())
        await self._stored.put(guild_id, key, value)
        return value

    async def reset(self, guild_id: int, key: str) -> Any:
        await self._stored.remove(guild_id, self._named(key).key)
        return self._defaults[key]

    def _named(self, key: str) -> Setting:
        if key not in self.known:
            raise InkwrightError(f"{key[:40]} is not a setting: use {', '.join(self.known)}.")
        return self.known[key]


def _settings_for(engines: Engines) -> Iterator[Setting]:
    yield Setting(BLOCKED_WORDS, _Words, [], [])
    for name, engine in engines.items():
        yield Setting(f"{name}.enabled", bool, True, ["true", "false"])
        for parameter in parameters_of(engine.options):
            if not parameter.required and parameter.name not in _PER_REQUEST:
                annotation = engine.options.model_fields[parameter.name].rebuild_annotation()
                key = f"{name}.{parameter.name}"
                yield Setting(key, annotation, parameter.default, parameter.choices)


def _flattened(tables: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in tables.items():
        if isinstance(value, dict):
            yield from ((f"{key}.{name}", inner) for name, inner in value.items())
        else:
            yield key, value
