"""The `run` subcommand."""

import os
from pathlib import Path

import click

from inkwright.bot.cli.context import config_from, config_option
from inkwright.models.errors import InkwrightError


@click.command()
@config_option
def run(config: Path | None) -> None:
    """Run the Discord bot, with the token in DISCORD_TOKEN."""
    configured, token = config_from(config), token_from_environment()
    from inkwright.bot.chat.standalone import serve  # Only this command needs discord.py.

    serve(configured, token)


def token_from_environment() -> str:
    if token := os.environ.get("DISCORD_TOKEN", "").strip():
        return token
    raise InkwrightError(
        "Set DISCORD_TOKEN to the token from the Bot page of Discord's developer portal."
    )
