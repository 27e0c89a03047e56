"""The cog: opening the app, adding its commands to a bot, and taking them away again."""

import asyncio
from contextlib import AsyncExitStack
from functools import partial

import discord
from discord import app_commands
from discord.ext import commands
from threadpoolctl import threadpool_limits

from inkwright.bot.app import App
from inkwright.bot.chat.buttons import COG_NAME, Control
from inkwright.bot.chat.commands.help import help_command
from inkwright.bot.chat.commands.history import History
from inkwright.bot.chat.commands.retraining import Retraining
from inkwright.bot.chat.commands.settings import settings_commands
from inkwright.bot.chat.commands.stats import stats_command
from inkwright.bot.chat.commands.versions import model_commands
from inkwright.bot.chat.commands.writing import Writing
from inkwright.bot.chat.dispatcher import Dispatcher
from inkwright.bot.chat.slash import AnyCommand, as_configured
from inkwright.bot.chat.upkeep import Upkeep
from inkwright.bot.config import Config
from inkwright.engines.registry import installed_engines
from inkwright.models.errors import InkwrightError

Bot = commands.Bot | commands.AutoShardedBot


class Inkwright(commands.Cog, name=COG_NAME):
    def __init__(self, bot: Bot, config: Config) -> None:
        self._bot, self._config = bot, config

    async def cog_load(self) -> None:
        async with AsyncExitStack() as undo:
            engines = await asyncio.to_thread(installed_engines)
            # Each request has a thread, and BLAS's own would fight them and the trainer.
            undo.enter_context(threadpool_limits(1, "blas"))
            self.app = app = await App.open(self._config, engines)
            undo.push_async_callback(app.close)
            self._dispatcher = dispatcher = Dispatcher(app)
            writing, history = Writing(dispatcher), History(dispatcher)
            self._retraining = retraining = Retraining(dispatcher, self._bot)
            self._upkeep = Upkeep(self._bot, app.privacy)
            self._presses = writing.presses() | history.presses() | retraining.presses()
            offered = [*writing.commands(), *history.commands(), retraining.command()]
            makers = model_commands, settings_commands, stats_command, help_command
            offered += [make(dispatcher) for make in makers]
            for command in as_configured(offered, self._config.commands):
                self._add(command, undo)
            self._bot.add_dynamic_items(Control)
            undo.callback(self._bot.remove_dynamic_items, Control)
            undo.push_async_callback(self._upkeep.stop)
            undo.push_async_callback(dispatcher.close)
            undo.push_async_callback(retraining.stop)
            if self._bot.is_ready():
                await self.on_ready()
            self._undo = undo.pop_all()

    async def cog_unload(self) -> None:
        await self._undo.aclose()

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        await self._retraining.announce_missed()
        await self._upkeep.ready()

    @commands.Cog.listener("on_guild_available")
    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        if self._bot.is_ready():  # Otherwise `on_ready` is about to take them all at once.
            await self.app.privacy.joined(guild.id)

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        """An outage is another event, `on_guild_unavailable`."""
        await self.app.privacy.left(guild.id)

    async def pressed(self, interaction: discord.Interaction, action: str, subject: str) -> None:
        await self._dispatcher.dispatch(
            interaction, partial(self._presses[action], interaction, subject)
        )

    def _add(self, command: AnyCommand, undo: AsyncExitStack) -> None:
        try:
            self._bot.tree.add_command(command)
        except app_commands.CommandAlreadyRegistered as error:
            raise InkwrightError(
                f"This bot already has a command named {command.name}: rename or turn off"
                " Inkwright's under [commands], in the file that INKWRIGHT_CONFIG names."
            ) from error
        kind = getattr(command, "type", discord.AppCommandType.chat_input)
        undo.callback(self._bot.tree.remove_command, command.name, type=kind)
