"""How a file in `commands/` says what it offers. `tree.py` makes Discord's objects from that."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Concatenate, ParamSpec, TypeVar

import discord

from inkwright.bot.chat.access import Audience
from inkwright.bot.chat.dispatcher import Dispatcher
from inkwright.bot.chat.replies import in_time, tell
from inkwright.bot.parameters import Parameter

_BEFORE_HINT = " ·\u2060 "  # With an invisible mark, so that no typed value is cut at a dot.

# It gets the interaction, then each option by name: None if left out, so that defaults can apply.
Handler = Callable[..., Awaitable[None]]
# From what has been typed to values that would do, each with a hint or "".
Suggest = Callable[[discord.Interaction, str], Awaitable[Mapping[str, str]]]
# By action: what to do with the interaction and the subject of a button, menu or modal.
Presses = dict[str, Callable[[discord.Interaction, str], Awaitable[None]]]


@dataclass(frozen=True)
class Command:
    name: str
    description: str
    handler: Handler
    parameters: Sequence[Parameter] = ()
    suggestions: Mapping[str, Suggest] = field(default_factory=dict)  # By parameter.
    audience: Audience = Audience.EVERYONE


@dataclass(frozen=True)
class Group:
    name: str
    description: str
    commands: Sequence[Command]
    audience: Audience  # For all of its commands.


@dataclass(frozen=True)
class MessageMenu:
    name: str
    handler: Callable[[discord.Interaction, discord.Message], Awaitable[None]]
    command: str  # The slash command with which it is left out.


Offer = Command | Group | MessageMenu


class Feature:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self.dispatcher, self.app = dispatcher, dispatcher.app

    def commands(self) -> Iterable[Offer]:
        return ()

    def presses(self) -> Presses:
        return {}


F = TypeVar("F", bound=Feature)
P = ParamSpec("P")


def private_answer(
    method: Callable[Concatenate[F, discord.Interaction, P], Awaitable[str]],
) -> Callable[..., Awaitable[None]]:
    """For a handler that only has text to return, which the asker alone is to see."""

    async def handler(self: F, interaction: discord.Interaction, *args: Any, **kwargs: Any) -> None:
        work = method(self, interaction, *args, **kwargs)
        await tell(interaction, await in_time(interaction, work, private=True))

    return handler


def label_of(value: str, hint: str) -> str:
    return f"{value}{_BEFORE_HINT}{hint}" if hint else value


def value_of(typed: str) -> str:
    """After a paste, some clients send a suggestion's label in place of its value."""
    return typed.partition(_BEFORE_HINT)[0]


def containing(typed: str, values: Iterable[str]) -> dict[str, str]:
    """As suggestions."""
    return {value: "" for value in values if typed.casefold() in value.casefold()}
