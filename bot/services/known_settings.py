"""Which settings there are: the general ones, and those that engines declare."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    StringConstraints,
    TypeAdapter,
    ValidationError,
)

from inkwright.bot.parameters import Parameter, explain, parameters_of
from inkwright.engines.protocol import AnyEngine
from inkwright.engines.running.registry import Engines
from inkwright.engines.traits import family_of, traits_of
from inkwright.language import Language
from inkwright.models.errors import InkwrightError

BLOCKED_WORDS, ALLOWED_WORDS = "blocked_words", "allowed_words"
CHANNELS, RETRAIN_ROLE = "channels", "retrain_role"
LANGUAGE, COOLDOWN, QUOTA, LOG_DAYS = "language", "cooldown_seconds", "daily_quota", "log_days"

LISTS = (BLOCKED_WORDS, ALLOWED_WORDS, CHANNELS)

IDS = (CHANNELS, RETRAIN_ROLE)  # An id from one server would mean nothing in another.


def split_list(value: Any) -> Any:
    if isinstance(value, str):
        return [word for word in map(str.strip, re.split("[,，、;；]", value)) if word]
    return value


_Word = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=50)]
_Words = Annotated[list[_Word], BeforeValidator(split_list), Field(max_length=500)]


class _General(BaseModel):
    language: Literal["auto", Language] = Field(
        default="auto", description="The language of replies; auto follows each user's Discord"
    )
    channels: list[int] = Field(
        default=[], description="Where members may use Inkwright; if empty, anywhere"
    )
    cooldown_seconds: int = Field(
        default=0, ge=0, le=3600, description="How many seconds a member waits between requests"
    )
    daily_quota: int = Field(
        default=0, ge=0, le=100_000, description="Results for each member in a day; 0 for no limit"
    )
    retrain_role: int | None = Field(
        default=None, description="A role that may use /retrain and /model, besides admins"
    )
    blocked_words: _Words = Field(
        default=[], description="Words that are refused and never written"
    )
    allowed_words: _Words = Field(
        default=[], description="Words to allow that Inkwright blocks by default"
    )
    log_days: int = Field(default=90, ge=1, le=3650, description="How many days the log is kept")


class _Switch(BaseModel):
    enabled: bool = Field(default=True, description="Whether members may use this command")


@dataclass(frozen=True)
class Setting:
    """One field of an options class."""

    key: str
    owner: type[BaseModel]
    parameter: Parameter
    suggest: Callable[[str], Mapping[str, str]] | None = None

    @property
    def choices(self) -> Sequence[str]:
        is_switch = self.parameter.kind is bool
        return ["true", "false"] if is_switch else list(map(str, self.parameter.choices))

    def parse(self, value: Any) -> Any:
        adapter = TypeAdapter(self.owner.model_fields[self.parameter.name].rebuild_annotation())
        value = next((c for c in self.parameter.choices if str(c).lower() == value), value)
        try:
            return adapter.dump_python(adapter.validate_python(value), mode="json")
        except ValidationError as error:
            raise InkwrightError(explain(error, self.key)) from None


def is_enabled(engine: AnyEngine, settings: Mapping[str, Any]) -> bool:
    return all(settings.get(f"{name}.enabled", True) for name in (engine.name, family_of(engine)))


def option_defaults(engine: AnyEngine, settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: settings.get(key) for name, key in _keys_of(engine).items()}


def _keys_of(engine: AnyEngine) -> dict[str, str]:
    """By option. An engine that is part of another shares that one's settings."""
    names = traits_of(engine).settings
    if names is None:
        fields = engine.options.model_fields
        names = [n for n in fields if n not in ("text", "seed") and not fields[n].is_required()]
    return {name: f"{family_of(engine)}.{name}" for name in names}


def known_settings(engines: Engines) -> dict[str, Setting]:
    return {setting.key: setting for setting in _settings_for(engines)}


def _settings_for(engines: Engines) -> Iterator[Setting]:
    yield from (Setting(each.name, _General, each) for each in parameters_of(_General))
    (switch,) = parameters_of(_Switch)
    seen: set[str] = set()
    # A family's own engine comes first, so that its options define the settings that are shared.
    for engine in sorted(engines.values(), key=lambda e: (family_of(e), e.name != family_of(e))):
        yield Setting(f"{engine.name}.enabled", _Switch, switch)
        keys, suggestions = _keys_of(engine), traits_of(engine).suggestions
        for parameter in parameters_of(engine.options):
            if (key := keys.get(parameter.name)) and key not in seen:
                seen.add(key)
                yield Setting(key, engine.options, parameter, suggestions.get(parameter.name))
