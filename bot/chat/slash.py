"""Building a slash command from an options class."""

import inspect
import re
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from typing import Any, Literal

import discord
from discord import app_commands

from inkwright.bot.chat.dispatcher import Dispatcher
from inkwright.bot.chat.replies import in_time, tell
from inkwright.bot.parameters import Parameter
from inkwright.engines.registry import engine_names
from inkwright.models.errors import InkwrightError

Command = app_commands.Command[Any, ..., None]
AnyCommand = Command | app_commands.Group | app_commands.ContextMenu
Handler = Callable[[discord.Interaction, dict[str, Any]], Awaitable[None]]


def slash_command(
    dispatcher: Dispatcher,
    name: str,
    description: str,
    parameters: Sequence[Parameter],
    handler: Handler,
) -> Command:
    """An option that is left out reaches `handler` as None, so that a server's default applies."""

    async def callback(interaction: discord.Interaction, **values: Any) -> None:
        await dispatcher.dispatch(interaction, lambda: handler(interaction, values))

    # discord.py reads a command's options from its callback's signature.
    required_first = sorted(parameters, key=lambda parameter: not parameter.required)
    first = inspect.Parameter("interaction", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    signature = inspect.Signature([first, *map(_as_argument, required_first)])
    callback.__signature__ = signature  # type: ignore[attr-defined]
    described = app_commands.describe(**{p.name: p.description for p in parameters})(callback)
    return app_commands.Command(name=name, description=description, callback=described)


def for_admins(command: Command | app_commands.Group) -> None:
    """Hide it from other members, and from DMs."""
    app_commands.default_permissions(manage_guild=True)(command)
    app_commands.guild_only(command)


def as_configured(
    commands: Sequence[AnyCommand], names: Mapping[str, str | Literal[False]]
) -> Iterator[AnyCommand]:
    """Renamed, or left out, as the config file's [commands] says."""
    known = [command.name for command in commands]
    if unknown := sorted(names.keys() - {*known, *engine_names()}):
        raise InkwrightError(f"Fix [commands]: {unknown[0]} is not one of {', '.join(known)}.")
    for command in commands:
        if name := names.get(command.name, command.name):
            is_menu = isinstance(command, app_commands.ContextMenu)
            if not (is_menu or (re.fullmatch(r"[\w-]+", name) and name == name.lower())):
                raise InkwrightError(f"Fix [commands]: {name} should be one lower-case word.")
            if name != command.name:
                # A translation would bring the old name back.
                command.name, command._locale_name = name, None
            yield command


class AnswerGroup(app_commands.Group):
    """Subcommands that return a private answer. Each first gets what `permitted` returns."""

    def __init__(
        self,
        dispatcher: Dispatcher,
        name: str,
        description: str,
        permitted: Callable[[discord.Interaction], Awaitable[Any]],
    ) -> None:
        super().__init__(name=name, description=description, guild_only=True)
        self._dispatcher, self._permitted = dispatcher, permitted

    def sub(
        self, name: str, description: str, *parameters: Parameter
    ) -> Callable[[Callable[..., Awaitable[str]]], Command]:
        def add(answer: Callable[..., Awaitable[str]]) -> Command:
            async def handler(interaction: discord.Interaction, values: dict[str, Any]) -> None:
                work = answer(await self._permitted(interaction), **values)
                await tell(interaction, await in_time(interaction, work, private=True))

            command = slash_command(self._dispatcher, name, description, parameters, handler)
            self.add_command(command)
            return command

        return add


def suggestions(values: Sequence[str], typed: str) -> list[app_commands.Choice[str]]:
    matching = [
        value for value in values if typed.casefold() in value.casefold() and len(value) <= 100
    ]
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
