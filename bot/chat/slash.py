"""Building a slash command from an options class."""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Literal

import discord
from discord import app_commands

from inkwright.bot.chat.replies import admin_guild, errors_told, in_time, tell
from inkwright.bot.parameters import Parameter

Command = app_commands.Command[Any, ..., None]
Handler = Callable[[discord.Interaction, dict[str, Any]], Awaitable[None]]


def slash_command(
    name: str, description: str, parameters: Sequence[Parameter], handler: Handler
) -> Command:
    """An option that is left out reaches `handler` as None, so that a server's default applies."""

    async def callback(interaction: discord.Interaction, **values: Any) -> None:
        async with errors_told(interaction):
            await handler(interaction, values)

    # discord.py reads a command's options from its callback's signature.
    first = inspect.Parameter("interaction", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    signature = inspect.Signature([first, *map(_as_argument, parameters)])
    callback.__signature__ = signature  # type: ignore[attr-defined]
    described = app_commands.describe(**{p.name: p.description for p in parameters})(callback)
    return app_commands.Command(name=name, description=description, callback=described)


def for_admins(command: Command | app_commands.Group) -> None:
    """Hide it from other members, and from DMs."""
    app_commands.default_permissions(manage_guild=True)(command)
    app_commands.guild_only(command)


class AdminGroup(app_commands.Group):
    """Subcommands that take a server's id and their options, and return a private answer."""

    def __init__(self, name: str, description: str) -> None:
        super().__init__(name=name, description=description)
        for_admins(self)

    def sub(
        self, name: str, description: str, *parameters: Parameter
    ) -> Callable[[Callable[..., Awaitable[str]]], Command]:
        def add(answer: Callable[..., Awaitable[str]]) -> Command:
            async def handler(interaction: discord.Interaction, values: dict[str, Any]) -> None:
                work = answer(admin_guild(interaction), **values)
                await tell(interaction, await in_time(interaction, work, private=True))

            command = slash_command(name, description, parameters, handler)
            self.add_command(command)
            return command

        return add


def suggestions(values: Sequence[str], typed: str) -> list[app_commands.Choice[str]]:
    matching = [value for value in values if typed.casefold() in value.casefold()]
    return [app_commands.Choice(name=value, value=value) for value in matching[:25]]


def _as_argument(parameter: Parameter) -> inspect.Parameter:
    annotation: Any = parameter.kind
    if parameter.choices:
        annotation = Literal[tuple(parameter.choices)]
    elif parameter.minimum is not None or parameter.maximum is not None:
        bound = float if annotation is float else int
        low, high = (n if n is None else bound(n) for n in (parameter.minimum, parameter.maximum))
        annotation = app_commands.Range[annotation, low, high]
    return inspect.Parameter(
        parameter.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=inspect.Parameter.empty if parameter.required else None,
        annotation=annotation,
    )
