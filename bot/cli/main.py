"""The command line's entry point, and the one place where its errors become sentences."""

import sys
from collections.abc import Sequence
from importlib import import_module

import click

from inkwright.bot.cli.output import note
from inkwright.models.errors import InkwrightError

# Module and attribute. Only the one that is run is imported, which keeps a cold start short.
_COMMANDS = {
    "backup": "data:backup",
    "doctor": "doctor:doctor",
    "eval": "training:evaluate",
    "forget": "data:forget",
    "history": "data:history",
    "model": "versions:model",
    "run": "running:run",
    "train": "training:train",
}


class _Commands(click.Group):
    """The context's object is a function that gives the engines which the command needs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        from inkwright.engines.running.registry import engine_names

        return sorted({*engine_names(), *_COMMANDS})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        from inkwright.engines.running.registry import installed_engines

        if cmd_name in _COMMANDS:
            ctx.obj = installed_engines
            module, _, attribute = _COMMANDS[cmd_name].partition(":")
            command: click.Command = getattr(import_module(f"{__package__}.{module}"), attribute)
            return command
        from inkwright.bot.cli.writing import engine_command

        engines = installed_engines(only=cmd_name)
        ctx.obj = lambda: engines
        return engine_command(engines[cmd_name]) if engines else None


def run_command_line(arguments: Sequence[str] | None = None) -> None:
    group = _Commands(help="Classical Chinese poems and story continuations, here or on Discord.")
    click.version_option(package_name="inkwright")(group)
    try:
        group.main(arguments, "inkwright", standalone_mode=False)
    except InkwrightError as error:
        note(str(error))
        sys.exit(1)
    except click.ClickException as error:
        note(error.format_message())
        sys.exit(error.exit_code)
    except click.Abort:
        note("Stopped.")
        sys.exit(130)
