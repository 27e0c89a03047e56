"""`/model`: seeing and choosing among a server's trained models."""

from functools import partial
from typing import Any

import discord
from discord import app_commands

from inkwright.bot import model_reports, reports
from inkwright.bot.chat.access import trainer_guild
from inkwright.bot.chat.dispatcher import Dispatcher
from inkwright.bot.chat.slash import AnswerGroup, suggestions
from inkwright.bot.parameters import Parameter
from inkwright.bot.services.versions import SHIPPED
from inkwright.engines.registry import model_owners
from inkwright.language import say
from inkwright.models.errors import InkwrightError


def model_commands(dispatcher: Dispatcher) -> app_commands.Group:
    app, models = dispatcher.app, dispatcher.app.models
    permitted = partial(trainer_guild, settings=app.settings)
    description = "See and choose among this server's trained models"
    group = AnswerGroup(dispatcher, "model", description, permitted)
    owners = list(model_owners(app.engines))
    engine = Parameter("engine", "Which engine", str, choices=owners)
    version = Parameter("version", "A version from /model list", str, maximum=100)
    shipped_engine = Parameter(
        "engine", "Needed only for the version shipped", str, False, choices=owners
    )

    @group.sub("list", "Show what is in use, and every trained version")
    async def _list(guild_id: int) -> str:
        return await model_reports.model_list(app, guild_id)

    @group.sub("info", "Show where a version came from, and how it scored", version)
    async def info(guild_id: int, version: str) -> str:
        return await model_reports.model_info(app, guild_id, version)

    @group.sub("use", "Make a version the active one", version, shipped_engine)
    async def use(guild_id: int, version: str, engine: str | None) -> str:
        return await model_reports.serving(
            app, guild_id, await models.use(guild_id, version, engine)
        )

    @group.sub("rollback", "Go back to the model that was active before", engine)
    async def _rollback(guild_id: int, engine: str) -> str:
        await models.rollback(guild_id, engine)
        return await model_reports.serving(app, guild_id, engine)

    @group.sub("reset", "Go back to the default model; trained versions are kept", engine)
    async def _reset(guild_id: int, engine: str) -> str:
        await models.reset(guild_id, engine)
        return await model_reports.serving(app, guild_id, engine)

    @group.sub("delete", "Delete a version that is not in use", version)
    async def delete(guild_id: int, version: str) -> str:
        await models.delete(guild_id, version)
        return say("Deleted {version}.", version=version)

    @group.sub("status", "Show how the latest training is going, or how it ended")
    async def _status(guild_id: int) -> str:
        return await reports.job_status(app, guild_id)

    @group.sub("cancel", "Stop the training that is under way")
    async def _cancel(guild_id: int) -> str:
        await app.training.cancel(guild_id)
        return say("Cancelling.")

    async def versions(interaction: discord.Interaction, typed: str) -> list[Any]:
        try:
            names = [each.version for each in await models.versions(await permitted(interaction))]
        except InkwrightError:
            return []
        larger = [] if interaction.command is delete else models.remote
        shipped = [SHIPPED] if interaction.command is use else []
        return suggestions([*larger, *reversed(names), *shipped], typed)

    for command in (info, use, delete):
        command.autocomplete("version")(versions)
    return group
