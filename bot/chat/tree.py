"""From what the features offer to the objects of discord.py's command tree."""

import inspect
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import discord
from discord import app_commands

from inkwright.bot.chat.access import Audience, require
from inkwright.bot.chat.dispatcher import Dispatcher
from inkwright.bot.chat.features import (
    Command,
    Group,
    MessageMenu,
    Offer,
    Suggest,
    label_of,
    value_of,
)
from inkwright.bot.chat.replies import guild_of
from inkwright.bot.parameters import Parameter
from inkwright.engines.running.registry import engine_names
from inkwright.language import speaking
from inkwright.models.errors import InkwrightError

AnyCommand = app_commands.Command[Any, ..., None] | app_commands.Group | app_commands.ContextMenu

_LONGEST_VALUE = 96  # Its label has 100 characters, and must keep the mark before its hint.


def commands_for(dispatcher: Dispatcher, offers: Sequence[Offer]) -> Iterator[AnyCommand]:
    """Renamed, or left out, as the config file's [commands] says."""
    config, known = dispatcher.app.config, [offer.name for offer in offers]
    if unknown := sorted(config.commands.keys() - {*known, *engine_names()}):
        raise InkwrightError(f"Fix [commands]: {unknown[0]} is not one of {', '.join(known)}.")
    for offer in offers:
        if not config.offers(offer.name):
            continue
        name = config.commands.get(offer.name) or offer.name
        if isinstance(offer, MessageMenu):
            if not config.offers(offer.command):
                continue
        elif not (re.fullmatch(r"[\w-]+", name) and name == name.lower()):
            raise InkwrightError(f"Fix [commands]: {name} should be one lower-case word.")
        command = _build(dispatcher, offer)
        if name != offer.name:
            command.name, command._locale_name = name, None  # Or it is translated as the old one.
        yield command


def _build(dispatcher: Dispatcher, offer: Offer) -> AnyCommand:
    built: AnyCommand
    if isinstance(offer, MessageMenu):
        built, audience = _message_menu(dispatcher, offer), Audience.EVERYONE
    elif isinstance(offer, Group):
        built, audience = _group(dispatcher, offer), offer.audience
    else:
        built, audience = _slash_command(dispatcher, offer), offer.audience
    # Installed on a user, it would be used in servers whose removal it could never hear of.
    built.allowed_installs = app_commands.AppInstallationType(guild=True, user=False)
    built.allowed_contexts = app_commands.AppCommandContext(
        guild=True, dm_channel=audience is Audience.EVERYONE, private_channel=False
    )
    if audience is Audience.ADMINS:  # For trainers, this would hide it from the retrain role.
        built.default_permissions = discord.Permissions(manage_guild=True)
    return built


def _message_menu(dispatcher: Dispatcher, menu: MessageMenu) -> app_commands.ContextMenu:
    async def callback(interaction: discord.Interaction, message: discord.Message) -> None:
        await dispatcher.dispatch(interaction, partial(menu.handler, interaction, message))

    return app_commands.ContextMenu(name=menu.name, callback=callback)


def _group(dispatcher: Dispatcher, group: Group) -> app_commands.Group:
    built = app_commands.Group(name=group.name, description=group.description)
    for command in group.commands:
        built.add_command(_slash_command(dispatcher, replace(command, audience=group.audience)))
    return built


def _slash_command(
    dispatcher: Dispatcher, command: Command
) -> app_commands.Command[Any, ..., None]:
    async def handle(interaction: discord.Interaction, values: dict[str, Any]) -> None:
        require(command.audience, interaction, dispatcher.app.settings)
        for name in command.suggestions:
            values[name] = values[name] and value_of(values[name])
        await command.handler(interaction, **values)

    async def callback(interaction: discord.Interaction, /, **values: Any) -> None:
        await dispatcher.dispatch(interaction, partial(handle, interaction, values))

    # discord.py reads a command's options from its callback's signature.
    required_first = sorted(command.parameters, key=lambda parameter: not parameter.required)
    first = inspect.Parameter("interaction", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    signature = inspect.Signature([first, *map(_as_argument, required_first)])
    callback.__signature__ = signature  # type: ignore[attr-defined]
    app_commands.describe(**{p.name: p.description for p in command.parameters})(callback)
    app_commands.choices(**{p.name: _choices(p) for p in command.parameters if p.choices})(callback)
    built: app_commands.Command[Any, ..., None] = app_commands.Command(
        name=command.name, description=command.description, callback=callback
    )
    for name, suggest in command.suggestions.items():
        built.autocomplete(name)(_autocomplete(dispatcher, command.audience, suggest))
    return built


def _autocomplete(dispatcher: Dispatcher, audience: Audience, suggest: Suggest) -> Any:
    async def callback(interaction: discord.Interaction, typed: str) -> list[Any]:
        try:
            require(audience, interaction, dispatcher.app.settings)
            with speaking(dispatcher.language(guild_of(interaction), interaction.locale)):
                hints = await suggest(interaction, value_of(typed))
        except InkwrightError:
            return []
        return [
            app_commands.Choice(name=label_of(value, hint)[:100], value=value)
            for value, hint in hints.items()
            if 0 < len(value) <= _LONGEST_VALUE
        ][:25]

    return callback


def _choices(parameter: Parameter) -> list[app_commands.Choice[Any]]:
    return [
        app_commands.Choice(name=parameter.labels.get(value, str(value)), value=value)
        for value in parameter.choices
    ]


def _as_argument(parameter: Parameter) -> inspect.Parameter:
    annotation: Any = parameter.kind
    if not parameter.choices and (parameter.minimum, parameter.maximum) != (None, None):
        bound = float if annotation is float else int
        low, high = (n if n is None else bound(n) for n in (parameter.minimum, parameter.maximum))
        annotation = app_commands.Range[annotation, low, high]
    return inspect.Parameter(
        parameter.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=inspect.Parameter.empty if parameter.required else None,
        annotation=annotation,
    )
