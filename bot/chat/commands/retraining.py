"""`/retrain`: one private message that follows a job from the upload to its Undo button."""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

import discord

from inkwright.bot import reports
from inkwright.bot.chat.access import missing_permissions, trainer_guild
from inkwright.bot.chat.buttons import Control, Presses, view_of
from inkwright.bot.chat.dispatcher import DISCORD_TROUBLE, Dispatcher, explanation
from inkwright.bot.chat.replies import NO_PINGS, caller_of, in_time, literal, reply, shortened, tell
from inkwright.bot.chat.slash import Command, slash_command, suggestions
from inkwright.bot.parameters import Parameter, parameters_of, validated
from inkwright.bot.services.caller import Caller
from inkwright.bot.services.training import Order, Status
from inkwright.engines.corpus.files import MIB
from inkwright.engines.protocol import Learner
from inkwright.engines.registry import engine_named
from inkwright.engines.training.job import LOSS_CURVE, TrainingOptions
from inkwright.language import say, speaking
from inkwright.models.errors import InkwrightError

_SECONDS_BETWEEN_EDITS = 3
_BAR_CELLS = 16
_SAMPLE_SHOWN = 220

log = logging.getLogger(__name__)


class Retraining:
    def __init__(self, dispatcher: Dispatcher, client: discord.Client) -> None:
        self._dispatcher, self._app, self._client = dispatcher, dispatcher.app, client
        self._learners = {n: e for n, e in dispatcher.app.engines.items() if isinstance(e, Learner)}
        self._running: set[asyncio.Task[Any]] = set()
        self._is_stopping = False

    def command(self) -> Command:
        most = self._app.config.retrain.max_minutes
        parameters = [
            Parameter("engine", "Which engine to teach", str, choices=list(self._learners)),
            Parameter("corpus", "Text, CSV or JSON, or a zip of those", discord.Attachment),
            *(
                replace(parameter, maximum=most) if parameter.name == "minutes" else parameter
                for parameter in parameters_of(TrainingOptions)
            ),
        ]
        description = "Teach this server's model the style of a file"
        command = slash_command(self._dispatcher, "retrain", description, parameters, self._retrain)
        # Not hidden from members, since that would hide it from the retrain role too.
        discord.app_commands.guild_only(command)

        @command.autocomplete("preset")
        async def presets(interaction: discord.Interaction, typed: str) -> list[Any]:
            learner = self._learners.get(interaction.namespace.engine)
            return suggestions(list(learner.presets) if learner else [], typed)

        return command

    def presses(self) -> Presses:
        return {"cancel": self._cancel, "undo": self._undo}

    async def _cancel(self, interaction: discord.Interaction, version: str) -> None:
        guild_id = await trainer_guild(interaction, self._app.settings)
        await self._app.training.cancel(guild_id, version)
        await interaction.response.defer()

    async def _undo(self, interaction: discord.Interaction, version: str) -> None:
        app, guild_id = self._app, await trainer_guild(interaction, self._app.settings)

        async def undo() -> str:
            engine = (await app.models.find(guild_id, version)).engine
            await app.models.rollback(guild_id, engine, only_from=version)
            return say("Undone: {state}", state=await reports.serving(app, guild_id, engine))

        await tell(interaction, await in_time(interaction, undo(), private=True))

    async def announce_missed(self) -> None:
        """Report the jobs whose end no one was told of, because the bot was stopped."""
        await self._app.training.sweep()
        for job in await self._app.training.jobs.unannounced():
            caller = Caller(job.guild_id, job.user_id, job.channel_id)
            locale = getattr(self._client.get_guild(job.guild_id), "preferred_locale", None)
            with speaking(await self._dispatcher.language(job.guild_id, locale)):
                await self._announce(caller, say(job.outcome or ""))
            await self._app.training.jobs.mark_announced(job.version)

    async def stop(self) -> None:
        self._is_stopping = True
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    async def _retrain(self, interaction: discord.Interaction, values: dict[str, Any]) -> None:
        await trainer_guild(interaction, self._app.settings)
        engine = engine_named(self._app.engines, values.pop("engine"))
        corpus: discord.Attachment = values.pop("corpus")
        quotas = self._app.config.retrain
        if corpus.size > quotas.max_upload_mib * MIB:
            raise InkwrightError(
                "That file is over {most:g} MiB: try it zipped.", most=quotas.max_upload_mib
            )
        usual_minutes = min(TrainingOptions().minutes, quotas.max_minutes)
        options = validated(
            TrainingOptions, values | {"minutes": values["minutes"] or usual_minutes}
        )
        await interaction.response.defer(ephemeral=True, thinking=True)
        upload = corpus.filename, await corpus.read()
        if self._is_stopping:
            raise InkwrightError("Inkwright is restarting: try again in a moment.")
        order = Order(caller_of(interaction), engine, options, upload=upload)
        task = asyncio.create_task(self._follow(interaction, order))
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        await task

    async def _follow(self, interaction: discord.Interaction, order: Order) -> None:
        message = _ProgressMessage(interaction)
        content, view, files = "", None, []
        try:
            status = await self._app.training.train(order, message.watch)
            outcome = " ".join([*_gain(status), status.outcome])
            content = _final_report(status)
            if status.activated:
                view = view_of(Control.button(say("Undo"), "undo", status.version))
            if status.folder and (status.folder / LOSS_CURVE).exists():
                files = [discord.File(status.folder / LOSS_CURVE)]
        except Exception as error:
            outcome = explanation(error)
            content = "\n".join([*_corpus_report(message.status), literal(outcome)])
        try:
            await reply(interaction, content, view=view, files=files)
        except DISCORD_TROUBLE:  # An interaction lasts only 15 minutes.
            await self._announce(order.caller, outcome, view)
        if message.status:
            await self._app.training.jobs.mark_announced(message.status.version)

    async def _announce(
        self, caller: Caller, outcome: str, view: discord.ui.View | None = None
    ) -> None:
        assert caller.channel_id and caller.user_id
        ended = say("{user}, your /retrain has ended.", user=f"<@{caller.user_id}>")
        content = f"{self._dispatcher.renamed(ended)} {literal(outcome)}"
        channel = self._client.get_partial_messageable(caller.channel_id)
        extras: dict[str, Any] = {"view": view} if view else {}
        with suppress(*DISCORD_TROUBLE):
            await channel.send(content, allowed_mentions=NO_PINGS, **extras)
            return
        known = self._client.get_channel(caller.channel_id)
        if isinstance(known, discord.abc.GuildChannel | discord.Thread) and (
            lack := missing_permissions(known.permissions_for(known.guild.me))
        ):
            content += f"\n<#{caller.channel_id}>: {lack}"
        try:
            direct = await self._client.create_dm(discord.Object(caller.user_id))
            await direct.send(content, allowed_mentions=NO_PINGS)
        except DISCORD_TROUBLE:
            log.warning("The end of a job in server %d could not be announced.", caller.guild_id)


class _ProgressMessage:
    def __init__(self, interaction: discord.Interaction) -> None:
        self._interaction = interaction
        self._shown, self._next_edit = "", 0.0
        self.status: Status | None = None

    async def watch(self, status: Status) -> None:
        self.status = status
        content = "\n".join([*_corpus_report(status), _stage(status)])
        is_due = content != self._shown and time.perf_counter() >= self._next_edit
        if is_due and not self._interaction.is_expired():
            self._shown, self._next_edit = content, time.perf_counter() + _SECONDS_BETWEEN_EDITS
            cancel = Control.button(say("Cancel"), "cancel", status.version)
            # Trouble with Discord is no reason to stop training.
            with suppress(*DISCORD_TROUBLE):
                await reply(self._interaction, content, view=view_of(cancel))


def _stage(status: Status) -> str:
    if status.jobs_ahead:
        return reports.waiting(status.jobs_ahead)
    if status.notes:
        return literal(status.notes[-1])
    if not status.progress:
        return say("Getting ready to train.") if status.found else say("Reading the file.")
    fraction = status.progress.fraction
    bar = ("█" * round(fraction * _BAR_CELLS)).ljust(_BAR_CELLS, "░")
    return f"{bar} {fraction:.0%}, {reports.time_left(status.progress)}"


def _corpus_report(status: Status | None) -> list[str]:
    if not (status and status.found):
        return []
    return [literal(reports.found(status.found)), _quoted(status.found.sample)]


def _gain(status: Status) -> list[str]:
    return [reports.gain(status.trained)] if status.trained else []


def _final_report(status: Status) -> str:
    lines = [*_corpus_report(status), *_gain(status), f"**{literal(status.outcome)}**"]
    if trained := status.trained:
        lines += [
            say("Before:"),
            _quoted(trained.sample_before),
            say("After:"),
            _quoted(trained.sample_after),
        ]
    return "\n".join(lines)


def _quoted(sample: str) -> str:
    return f"> {literal(shortened(sample, _SAMPLE_SHOWN))}"
