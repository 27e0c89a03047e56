"""Reading an options class as a list of parameters, from which both interfaces are built."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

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


def parameters_of(options: type[BaseModel]) -> list[Parameter]:
    schema = options.model_json_schema()
    parameters = []
    for name, field in schema["properties"].items():
        rules = field | field.get("anyOf", [{}])[0]  # An optional field is "X or null".
        parameters.append(
            Parameter(
                name=name,
                description=field.get("description", name),
                kind=_TYPES.get(rules.get("type"), str),
                required=name in schema.get("required", ()),
                default=field.get("default"),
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
    if problem["type"] == "extra_forbidden":
        return f"{name} is not a known option, so remove it or correct its spelling."
    subject, _, rest = problem["msg"].partition(" should ")
    return f"{name} should {rest}." if rest else f"{name}: {subject.lower()}."
