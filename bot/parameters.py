"""Reading an options class as a list of parameters, from which both interfaces are built."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from inkwright.language import say
from inkwright.models.errors import InkwrightError

ModelT = TypeVar("ModelT", bound=BaseModel)

_TYPES = {"string": str, "integer": int, "number": float, "boolean": bool}


@dataclass(frozen=True)
class Parameter:
    name: str
    description: str
    kind: type
    required: bool = True
    default: Any = None
    choices: Sequence[Any] = ()
    minimum: float | None = None  # Of the value, or of a string's length.
    maximum: float | None = None
    labels: Mapping[Any, str] = field(default_factory=dict)  # For choices that have one.


def parameters_of(options: type[BaseModel]) -> list[Parameter]:
    schema = options.model_json_schema()
    parameters = []
    for name, spec in schema["properties"].items():
        rules = spec | spec.get("anyOf", [{}])[0]  # An optional field is "X or null".
        parameters.append(
            Parameter(
                name=name,
                description=spec.get("description", name),
                kind=_TYPES.get(rules.get("type"), str),
                required=name in schema.get("required", ()),
                default=spec.get("default"),
                choices=rules.get("enum", []),
                minimum=rules.get("minimum", rules.get("minLength")),
                maximum=rules.get("maximum", rules.get("maxLength")),
            )
        )
    return parameters


def validated(options: type[ModelT], values: Mapping[str, Any]) -> ModelT:
    """A value of None is an option that was left out."""
    try:
        return options.model_validate({k: v for k, v in values.items() if v is not None})
    except ValidationError as error:
        raise InkwrightError(explain(error)) from None


def explain(error: ValidationError, name: str = "") -> str:
    """The first problem as one sentence, which never repeats the value."""
    problem = error.errors()[0]
    name = name or ".".join(map(str, problem["loc"]))
    limits, kind = problem.get("ctx", {}), problem["type"]
    if kind == "extra_forbidden":
        return say("{name} is not a known option, so remove it or correct its spelling.", name=name)
    if "ge" in limits:
        return say("{name} should be at least {least}.", name=name, least=limits["ge"])
    if "le" in limits:
        return say("{name} should be at most {most}.", name=name, most=limits["le"])
    if kind == "string_too_long":
        return say(
            "{name} should have at most {most} characters.", name=name, most=limits["max_length"]
        )
    if kind == "too_long":
        return say("{name} should have at most {most} items.", name=name, most=limits["max_length"])
    if kind == "value_error":
        return say("{name} is not valid ({cause}).", name=name, cause=limits["error"])
    if kind == "literal_error":
        choices = limits["expected"].replace(" or ", ", ").replace("'", "")
        return say("{name} should be one of {choices}.", name=name, choices=choices)
    if kind.startswith("bool"):
        return say("{name} should be one of {choices}.", name=name, choices="true, false")
    if kind.startswith("int"):
        return say("{name} should be a whole number.", name=name)
    if kind.startswith(("float", "finite")):
        return say("{name} should be a number.", name=name)
    return say("{name} is not valid ({cause}).", name=name, cause=problem["msg"])
