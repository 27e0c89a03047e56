"""The command line's entry point, and the one place where its errors become sentences."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from inkwright.bot.cli import training, versions, writing
from inkwright.bot.cli.context import config_from, config_option, note
from inkwright.engines.registry import installed_engines
from inkwright.models.errors import InkwrightError


@click.command()
@config_option
def run(config: Path | None) -> None:
    """Run the Discord bot, with the token in DISCORD_TOKEN."""
    configured = config_from(config)
    token = os.environ.get("DISCORD_TOKEN", "").strip()
    if not token:
        raise InkwrightError(
            "Set DISCORD_TOKEN to the token from the Bot page of Discord's developer portal."
        )
    from inkwright.bot.chat.standalone import serve  # Only this command needs discord.py.

    serve(configured, token)


def run_command_line(arguments: Sequence[str] | None = None) -> None:
    engines = installed_engines()
    commands = [
        *map(writing.engine_command, engines.values()),
        *(run, writing.check, writing.history, training.train, training.evaluate, versions.model),
    ]
    group = click.Group(
        commands=commands,
        help="Classical Chinese poems and story continuations, here or on Discord.",
    )
    click.version_option(package_name="inkwright")(group)
    try:
        group.main(arguments, "inkwright", standalone_mode=False, obj=engines)
    except InkwrightError as error:
        note(str(error))
        sys.exit(1)
    except click.ClickException as error:
        note(error.format_message())
        sys.exit(error.exit_code)
    except click.Abort:
        note("Stopped.")
        sys.exit(130)
