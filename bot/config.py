"""The installation's configuration. The defaults are here, since `config.toml` does not ship."""

import os
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

from platformdirs import user_data_path
from pydantic import BaseModel, Field, ValidationError

from inkwright.bot.parameters import explain
from inkwright.models.errors import InkwrightError
from inkwright.models.remote import Endpoint

SHIPPED = "shipped"  # The version of the models that come with the package.
_MODEL_NAME = re.compile(rf"\A(?!{SHIPPED}\Z)\w[\w.-]{{0,31}}\Z")


class _Section(BaseModel, frozen=True, extra="forbid"):
    pass


class Serving(_Section, frozen=True):
    workers: int = Field(default=2, ge=1, le=64)
    max_waiting: int = Field(default=5000, ge=0)
    max_wait_seconds: float = Field(default=300, gt=0, le=600)  # An interaction lasts 900.
    timeout_seconds: float = Field(default=30, gt=0, le=600)
    models_in_memory: int = Field(default=6, ge=1)
    cluster: str | None = None  # The address of a Dask scheduler.


class Discord(_Section, frozen=True):
    """For `inkwright run`. A host bot makes these choices itself."""

    shards: Literal["auto"] | Annotated[int, Field(ge=1)] = 1


class Privacy(_Section, frozen=True):
    grace_days: float = Field(default=30, ge=1)


class Retraining(_Section, frozen=True):
    """Quotas on `/retrain`. They do not bind the command line, which is the operator's own."""

    max_minutes: float = Field(default=10, ge=0.01)
    max_upload_mib: float = Field(default=10, gt=0)
    max_unpacked_mib: float = Field(default=40, gt=0)
    disk_mib: float = Field(default=200, gt=0)
    # For a small corpus; they grow with its size. These two hold at the command line too.
    max_reading_seconds: float = Field(default=17, gt=0)
    max_reading_mib: float = Field(default=500, gt=0)


class Config(_Section, frozen=True):
    data_dir: Path = Field(default_factory=lambda: user_data_path("inkwright", appauthor=False))
    serving: Serving = Serving()
    retrain: Retraining = Retraining()
    discord: Discord = Discord()
    privacy: Privacy = Privacy()
    models: dict[Annotated[str, Field(pattern=_MODEL_NAME)], Endpoint] = {}
    commands: dict[str, Literal[False] | Annotated[str, Field(min_length=1, max_length=32)]] = {}
    defaults: dict[str, Any] = {}  # Checked against the engines' own options, once they are loaded.

    def checkpoints(self, guild_id: int) -> Path:
        return self.data_dir / "checkpoints" / str(guild_id)

    def offers(self, command: str) -> bool:
        return self.commands.get(command) is not False


def load_config(path: Path | None = None) -> Config:
    """From `path`, or else from the file that `INKWRIGHT_CONFIG` names, or else the defaults."""
    if path is None and (named := os.environ.get("INKWRIGHT_CONFIG")):
        path = Path(named)
    config = _read(path) if path else Config()
    if folder := os.environ.get("INKWRIGHT_DATA_DIR"):
        return config.model_copy(update={"data_dir": Path(folder).expanduser().absolute()})
    return config


def _read(path: Path) -> Config:
    try:
        config = Config.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except OSError as error:
        raise InkwrightError(f"Cannot read {path} ({error.strerror}): check the path.") from error
    except UnicodeDecodeError as error:
        raise InkwrightError(f"Save {path} as UTF-8, which TOML requires.") from error
    except tomllib.TOMLDecodeError as error:
        raise InkwrightError(f"Fix the TOML in {path}: {error}.") from error
    except ValidationError as error:
        raise InkwrightError(_mistake(path, error)) from None
    return config.model_copy(
        update={"data_dir": (path.parent / config.data_dir.expanduser()).absolute()}
    )


def _mistake(path: Path, error: ValidationError) -> str:
    match error.errors()[0]["loc"]:
        case ("models", name, "[key]"):
            return f"Rename [models.{name}] in {path}: use one short word, other than {SHIPPED}."
        case ("models", name, "url"):
            return (
                f"Fix {path}: models.{name}.url should be like http://127.0.0.1:11434/v1,"
                " with no password or query."
            )
        case ("models", _, "api_key" | "api_key_variable" | "key" | "token"):
            return (
                f"Keep the key out of {path}: put it in an environment variable, and give that"
                " variable's name, in capitals, as api_key_variable."
            )
        case (section, *rest) if section != "models" and "token" in f"{section}{rest}".lower():
            return f"Move the token out of {path} into DISCORD_TOKEN."
    return f"Fix {path}: {explain(error)}"
