"""The cog: opening the app, adding its commands to a bot, and taking them away again."""

from contextlib import AsyncExitStack

import discord
from discord import app_commands
from discord.ext import commands

from inkwright.bot.app import App
from inkwright.bot.chat.buttons import COG_NAME, Control
from inkwright.bot.chat.retraining import Retraining
from inkwright.bot.chat.settings import settings_commands
from inkwright.bot.chat.versions import model_commands
from inkwright.bot.chat.writing import Writing
from inkwright.bot.config import Config
from inkwright.engines.registry import installed_engines
from inkwright.models.errors import InkwrightError


class Inkwright(commands.Cog, name=COG_NAME):
    def __init__(self, bot: commands.Bot, config: Config) -> None:
        self._bot, self._config = bot, config

    async def cog_load(self) -> None:
        tree = self._bot.tree
        async with AsyncExitStack() as undo:
            self.app = app = await App.open(self._config, installed_engines())
            undo.push_async_callback(app.close)
            self._writing, self._retraining = Writing(app), Retraining(app, self._bot)
            undo.push_async_callback(self._retraining.stop)
            admin = self._retraining.command(), model_commands(app), settings_commands(app.settings)
            for command in (*self._writing.commands(), *admin):
                try:
                    tree.add_command(command)
                except app_commands.CommandAlreadyRegistered as error:
                    raise InkwrightError(
                        f"This bot already has a command named {command.name}: rename it."
                    ) from error
                kind = getattr(command, "type", discord.AppCommandType.chat_input)
                undo.callback(tree.remove_command, command.name, type=kind)
            self._bot.add_dynamic_items(Control)
            undo.callback(self._bot.remove_dynamic_items, Control)
            if self._bot.is_ready():
                await self.on_ready()
            self._undo = undo.pop_all()

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        await self._retraining.announce_missed()

    async def cog_unload(self) -> None:
        await self._undo.aclose()

    async def pressed(
        self, interaction: discord.Interaction, action: str, subject: str, choice: int
    ) -> None:
        if action in ("cancel", "undo"):
            await self._retraining.pressed(interaction, action, subject)
        else:
            await self._writing.pressed(interaction, action, subject, choice)
