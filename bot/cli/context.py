"""What subcommands share: their common options and the open app."""

import asyncio
import functools
import os
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from inkwright.bot.app import App
from inkwright.bot.cli.output import json_option, show
from inkwright.bot.cli.ownership import require_own
from inkwright.bot.config import Config, load_config
from inkwright.bot.parameters import Parameter
from inkwright.bot.services.caller import INSTALLATION, Caller
from inkwright.bot.store.database import FILE_NAME
from inkwright.engines.running.registry import Engines
from inkwright.models.errors import InkwrightError

config_option = click.option(
    "--config",
    type=click.Path(path_type=Path),
    envvar="INKWRIGHT_CONFIG",
    help="The config file; by default ./config.toml, if there is one.",
)
model_option = click.option(
    "--model", metavar="DIR|VERSION|NAME", help="Use this, not the active model."
)


@dataclass(frozen=True)
class Cli:
    app: App
    guild: int | None
    as_json: bool

    @property
    def guild_id(self) -> int:
        return self.guild or INSTALLATION

    @property
    def caller(self) -> Caller:
        return Caller(self.guild_id)

    def show(self, readable: str, /, **fields: Any) -> None:
        show(self.as_json, readable, **fields)


def config_from(path: Path | None) -> Config:
    local = Path("config.toml")
    return load_config(path or (local if local.is_file() else None))


async def open_app(path: Path | None, engines: Engines, needs_data: bool = False) -> App:
    config = config_from(path)
    if not os.access(config.data_dir / FILE_NAME, os.F_OK):
        require_own(config.data_dir)
        if needs_data:
            raise InkwrightError(
                f"There is no database in {config.data_dir}: set INKWRIGHT_DATA_DIR."
            )
    return await App.open(config, engines)


def with_app(
    command: Callable[..., Coroutine[Any, Any, None]], needs_data: bool = False
) -> Callable[..., None]:
    """Run an async command with the app open, and give it the options that all of them take."""

    @json_option
    @click.option(
        "--guild", type=click.IntRange(1, 2**63 - 1), metavar="ID", help="As this server."
    )
    @config_option
    @click.pass_obj
    @functools.wraps(command)
    def run(
        engines: Callable[[], Engines],
        /,
        config: Path | None,
        guild: int | None,
        as_json: bool,
        **options: Any,
    ) -> None:
        async def opened() -> None:
            app = await open_app(config, engines(), needs_data)
            try:
                await command(Cli(app, guild, as_json), **options)
            finally:
                await app.close()

        asyncio.run(opened())

    return run


# For commands that would only seem to succeed on a new, empty folder.
with_stored_data = functools.partial(with_app, needs_data=True)


def as_click_option(parameter: Parameter) -> click.Option:
    """Values stay strings, so that the options class alone decides what is valid.

    One that is left out is None, so that a server's setting can apply.
    """
    flag = "--" + parameter.name.replace("_", "-")
    if parameter.kind is bool and not parameter.default:
        return click.Option([flag], is_flag=True, default=None, help=f"{parameter.description}.")
    default = "" if parameter.default in (None, "") else f" [default: {parameter.default}]"
    kinds: dict[type, str] = {int: "N", float: "NUMBER"}
    metavar = "|".join(map(str, parameter.choices)) or kinds.get(parameter.kind, "TEXT")
    return click.Option([flag], metavar=metavar, help=f"{parameter.description}.{default}")
