"""Buttons and menus that still work after a restart, because their ids say all that they do."""

import re
from collections.abc import Awaitable, Callable
from typing import Any, Protocol, Self, cast

import discord
from discord.ext import commands

from inkwright.bot.chat.replies import tell
from inkwright.bot.chat.translator import language_of
from inkwright.language import say, speaking

COG_NAME = "Inkwright"

# By action: what to do with the interaction and the control's subject.
Presses = dict[str, Callable[[discord.Interaction, str], Awaitable[None]]]


class _Cog(Protocol):
    async def pressed(
        self, interaction: discord.Interaction, action: str, subject: str
    ) -> None: ...


class Control(
    discord.ui.DynamicItem[discord.ui.Item[Any]],
    template=r"inkwright:(?P<action>[a-z]+):(?P<subject>[\w.-]+)",
):
    @classmethod
    def button(cls, label: str, action: str, subject: str | int) -> Self:
        return cls(discord.ui.Button(label=label[:80], custom_id=f"inkwright:{action}:{subject}"))

    @classmethod
    def menu(cls, labels: list[str], action: str, subject: str | int) -> Self:
        options = [
            discord.SelectOption(label=label[:100], value=str(index))
            for index, label in enumerate(labels[:25])
        ]
        custom_id = f"inkwright:{action}:{subject}"
        return cls(
            discord.ui.Select(custom_id=custom_id, placeholder=say("Revise…"), options=options)
        )

    @classmethod
    async def from_custom_id(
        cls, interaction: discord.Interaction, item: discord.ui.Item[Any], match: re.Match[str], /
    ) -> Self:
        return cls(item)

    async def callback(self, interaction: discord.Interaction) -> None:
        _, action, subject = self.custom_id.split(":")
        if cog := cast(commands.Bot, interaction.client).get_cog(COG_NAME):
            await cast(_Cog, cog).pressed(interaction, action, subject)
        else:  # It is being unloaded.
            with speaking(language_of(interaction.locale)):
                await tell(interaction, say("Inkwright is restarting: try again in a moment."))


def chosen_index(interaction: discord.Interaction) -> int:
    """Of a menu's options. A button has only the one."""
    data: Any = interaction.data
    return int(data.get("values", [0])[0])


def view_of(*controls: Control) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for control in controls:
        view.add_item(control)
    view.stop()  # Presses are dispatched by id, so discord.py need not keep the view in memory.
    return view
