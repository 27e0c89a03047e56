"""`/model`: seeing and choosing among a server's models."""

from collections.abc import Iterator
from functools import partial

import discord

from inkwright.bot import model_reports, reports
from inkwright.bot.chat.access import Audience
from inkwright.bot.chat.features import Command, Feature, Group, Offer, private_answer
from inkwright.bot.chat.replies import guild_of
from inkwright.bot.config import SHIPPED
from inkwright.bot.parameters import Parameter
from inkwright.engines.running.registry import model_owners
from inkwright.language import say

_VERSION = Parameter("version", "A version from /model list", str, maximum=100)


class Versions(Feature):
    def commands(self) -> Iterator[Offer]:
        owners, larger = list(model_owners(self.app.engines)), list(self.app.models.remote)
        engine = Parameter("engine", "Which engine", str, choices=owners)
        if_shipped = Parameter(
            "engine", "Needed only for the version shipped", str, False, choices=owners
        )
        trained, known, usable = (
            {"version": partial(self._versions, others)}
            for others in ([], larger, [*larger, SHIPPED])
        )
        commands = [
            Command("list", "Show what is in use, and every trained version", self._list),
            Command(
                "info",
                "Show where a version came from, and how it scored",
                self._info,
                [_VERSION],
                known,
            ),
            Command(
                "use", "Make a version the active one", self._use, [_VERSION, if_shipped], usable
            ),
            Command(
                "rollback", "Go back to the model that was active before", self._rollback, [engine]
            ),
            Command(
                "reset",
                "Go back to the default model; trained versions are kept",
                self._reset,
                [engine],
            ),
            Command(
                "delete", "Delete a version that is not in use", self._delete, [_VERSION], trained
            ),
            Command(
                "status", "Show how the latest training is going, or how it ended", self._status
            ),
            Command("cancel", "Stop the training that is under way", self._cancel),
        ]
        description = "See and choose among this server's trained models"
        yield Group("model", description, commands, Audience.TRAINERS)

    @private_answer
    async def _list(self, interaction: discord.Interaction) -> str:
        return await model_reports.model_list(self.app, guild_of(interaction))

    @private_answer
    async def _info(self, interaction: discord.Interaction, version: str) -> str:
        return await model_reports.model_info(self.app, guild_of(interaction), version)

    @private_answer
    async def _use(self, interaction: discord.Interaction, version: str, engine: str | None) -> str:
        guild_id = guild_of(interaction)
        engine = await self.app.models.use(guild_id, version, engine)
        return await model_reports.serving(self.app, guild_id, engine)

    @private_answer
    async def _rollback(self, interaction: discord.Interaction, engine: str) -> str:
        guild_id = guild_of(interaction)
        await self.app.models.rollback(guild_id, engine)
        return await model_reports.serving(self.app, guild_id, engine)

    @private_answer
    async def _reset(self, interaction: discord.Interaction, engine: str) -> str:
        guild_id = guild_of(interaction)
        await self.app.models.reset(guild_id, engine)
        return await model_reports.serving(self.app, guild_id, engine)

    @private_answer
    async def _delete(self, interaction: discord.Interaction, version: str) -> str:
        await self.app.models.delete(guild_of(interaction), version)
        return say("Deleted {version}.", version=version)

    @private_answer
    async def _status(self, interaction: discord.Interaction) -> str:
        return await reports.job_status(self.app, guild_of(interaction))

    @private_answer
    async def _cancel(self, interaction: discord.Interaction) -> str:
        await self.app.training.cancel(guild_of(interaction))
        return say("Cancelling.")

    async def _versions(
        self, others: list[str], interaction: discord.Interaction, typed: str
    ) -> dict[str, str]:
        """`others`, then the server's trained models, newest first, with their names as hints."""
        trained = await self.app.models.versions(guild_of(interaction))
        hints = dict.fromkeys(others, "") | {m.version: m.name or "" for m in reversed(trained)}
        wanted = typed.casefold()
        return {
            value: hint for value, hint in hints.items() if wanted in f"{value} {hint}".casefold()
        }
