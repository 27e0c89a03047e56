"""The cog: opening the app, adding its commands to a bot, and taking them away again."""

import asyncio
from contextlib import AsyncExitStack
from functools import partial

import discord
from discord import app_commands
from discord.ext import commands
from threadpoolctl import threadpool_limits

from inkwright.bot.app import App
from inkwright.bot.chat.commands.forgetting import Forgetting
from inkwright.bot.chat.commands.help import Help
from inkwright.bot.chat.commands.history import History
from inkwright.bot.chat.commands.pictures import Pictures
from inkwright.bot.chat.commands.posting import Posting
from inkwright.bot.chat.commands.retraining import Retraining
from inkwright.bot.chat.commands.settings import ServerSettings
from inkwright.bot.chat.commands.stats import Stats
from inkwright.bot.chat.commands.stories import Storytelling
from inkwright.bot.chat.commands.versions import Versions
from inkwright.bot.chat.commands.views import Views
from inkwright.bot.chat.commands.writing import Writing
from inkwright.bot.chat.controls import pressed
from inkwright.bot.chat.dispatcher import Dispatcher
from inkwright.bot.chat.tree import AnyCommand, commands_for
from inkwright.bot.chat.upkeep import Upkeep
from inkwright.bot.config import Config
from inkwright.engines.running.registry import installed_engines
from inkwright.models.errors import InkwrightError

COG_NAME = "Inkwright"

Bot = commands.Bot | commands.AutoShardedBot

_FEATURES = (
    Pictures,
    Writing,
    Storytelling,
    Posting,
    Views,
    History,
    Forgetting,
    Help,
    ServerSettings,
    Stats,
    Versions,
)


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
            self._retraining = retraining = Retraining(dispatcher, self._bot)
            self._upkeep = Upkeep(self._bot, app.privacy)
            features = [*(feature(dispatcher) for feature in _FEATURES), retraining]
            self._presses = {
                action: handler
                for feature in features
                for action, handler in feature.presses().items()
            }
            offers = [offer for feature in features for offer in feature.commands()]
            for command in commands_for(dispatcher, offers):
                self._add(command, undo)
            # A cog's own listeners are taken away before the replies in flight have finished.
            self._bot.add_listener(self._route_press, "on_interaction")
            undo.callback(self._bot.remove_listener, self._route_press, "on_interaction")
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
        await self._upkeep.ready()
        await self._retraining.announce_missed()

    @commands.Cog.listener("on_guild_available")
    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        if self._bot.is_ready():  # Otherwise `on_ready` is about to take them all at once.
            await self.app.privacy.servers.mark_present([guild.id])

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        """An outage is another event, `on_guild_unavailable`."""
        await self.app.privacy.servers.mark_left(guild.id)

    async def _route_press(self, interaction: discord.Interaction) -> None:
        """discord.py can route a button by its id after a restart, but not a modal."""
        action, subject = pressed(interaction) or ("", "")
        if handler := self._presses.get(action):
            await self._dispatcher.dispatch(interaction, partial(handler, interaction, subject))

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
