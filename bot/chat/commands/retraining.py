"""`/retrain`: one private message that follows a job from the upload to its Undo button."""

import asyncio
import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import discord

from inkwright.bot import model_reports, reports
from inkwright.bot.chat import training_messages
from inkwright.bot.chat.access import Audience, missing_permissions, trainer_guild
from inkwright.bot.chat.controls import Control, button, view_of
from inkwright.bot.chat.dispatcher import DISCORD_TROUBLE, Dispatcher, explanation
from inkwright.bot.chat.features import Command, Feature, Offer, Presses, containing
from inkwright.bot.chat.markup import literal
from inkwright.bot.chat.replies import NO_PINGS, as_file, caller_of, in_time, reply, tell
from inkwright.bot.parameters import Parameter, parameters_of, validated
from inkwright.bot.services.caller import Caller
from inkwright.bot.services.job_status import JobStatus
from inkwright.bot.services.training import TrainingRequest
from inkwright.engines.corpus.files import MIB
from inkwright.engines.protocol import Learner
from inkwright.engines.running.registry import engine_named
from inkwright.engines.training.job import LOSS_CURVE, TrainingOptions
from inkwright.language import say, speaking
from inkwright.models.errors import InkwrightError

_SECONDS_BETWEEN_EDITS = 3
_MORE_FILES = ("corpus2", "corpus3", "corpus4", "corpus5")

log = logging.getLogger(__name__)


class Retraining(Feature):
    def __init__(self, dispatcher: Dispatcher, client: discord.Client) -> None:
        super().__init__(dispatcher)
        self._client = client
        self._learners = {n: e for n, e in self.app.engines.items() if isinstance(e, Learner)}
        self._running: set[asyncio.Task[Any]] = set()
        self._is_stopping = False

    def commands(self) -> Iterator[Offer]:
        most = self.app.config.retrain.max_minutes
        kinds = "Text, Word, PDF, EPUB, a spreadsheet, JSON, subtitles, or a zip of those"
        parameters = [
            Parameter("engine", "Which engine to teach", str, choices=list(self._learners)),
            Parameter("corpus", kinds, discord.Attachment),
            *(Parameter(name, "Another file", discord.Attachment, False) for name in _MORE_FILES),
            *(
                replace(parameter, maximum=most) if parameter.name == "minutes" else parameter
                for parameter in parameters_of(TrainingOptions)
            ),
        ]
        description = "Teach this server's model the style of a file"
        suggestions = {"preset": self._presets}
        yield Command(
            "retrain", description, self._retrain, parameters, suggestions, Audience.TRAINERS
        )

    def presses(self) -> Presses:
        return {"cancel": self._cancel, "undo": self._undo}

    async def _presets(self, interaction: discord.Interaction, typed: str) -> dict[str, str]:
        learner = self._learners.get(interaction.namespace.engine)
        return containing(typed, learner.presets if learner else [])

    async def _cancel(self, interaction: discord.Interaction, version: str) -> None:
        guild_id = trainer_guild(interaction, self.app.settings)
        await self.app.training.cancel(guild_id, version)
        await interaction.response.defer()

    async def _undo(self, interaction: discord.Interaction, version: str) -> None:
        app, guild_id = self.app, trainer_guild(interaction, self.app.settings)

        async def undo() -> str:
            engine = (await app.models.find(guild_id, version)).engine
            await app.models.rollback(guild_id, engine, only_from=version)
            return say("Undone: {state}", state=await model_reports.serving(app, guild_id, engine))

        await tell(interaction, await in_time(interaction, undo(), private=True))

    async def announce_missed(self) -> None:
        """Report the jobs whose end no one was told of, because the bot was stopped."""
        await self.app.training.sweep()
        for job in await self.app.training.jobs.unannounced():
            caller = Caller(job.guild_id, job.user_id, job.channel_id)
            locale = getattr(self._client.get_guild(job.guild_id), "preferred_locale", None)
            with speaking(self.dispatcher.language(job.guild_id, locale)):
                await self._announce(caller, say(job.outcome or ""))
            await self.app.training.jobs.mark_announced(job.version)

    async def stop(self) -> None:
        self._is_stopping = True
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    async def _retrain(self, interaction: discord.Interaction, **values: Any) -> None:
        engine = engine_named(self.app.engines, values.pop("engine"))
        given = [values.pop(name) for name in ("corpus", *_MORE_FILES)]
        files: list[discord.Attachment] = list(filter(None, given))
        quotas = self.app.config.retrain
        if sum(file.size for file in files) > quotas.max_upload_mib * MIB:
            raise InkwrightError(
                "That is over {most:g} MiB in all: try it zipped.", most=quotas.max_upload_mib
            )
        usual_minutes = min(TrainingOptions().minutes, quotas.max_minutes)
        options = validated(
            TrainingOptions, values | {"minutes": values["minutes"] or usual_minutes}
        )
        await interaction.response.defer(ephemeral=True, thinking=True)
        uploads = [(file.filename, await file.read()) for file in files]
        if self._is_stopping:
            raise InkwrightError("Inkwright is restarting: try again in a moment.")
        request = TrainingRequest(caller_of(interaction), engine, options, uploads=uploads)
        task = asyncio.create_task(self._follow(interaction, request))
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        await task

    async def _follow(self, interaction: discord.Interaction, request: TrainingRequest) -> None:
        message = _ProgressMessage(interaction)
        undo, files = [], []
        try:
            status = await self.app.training.train(request, message.watch)
            outcome, pages = status.outcome, training_messages.ended(status)
            if status.trained:
                outcome += f" {reports.gain(status.trained.before, status.trained.after)}"
            if status.activated:
                undo = [button(say("Undo"), "undo", status.version)]
            if status.folder and (status.folder / LOSS_CURVE).exists():
                files = [discord.File(status.folder / LOSS_CURVE)]
        except Exception as error:
            outcome = self.dispatcher.renamed(explanation(error))
            pages = training_messages.failed(outcome, message.status)
        if pages[1:] and message.status and (found := message.status.found):
            files.append(as_file("\n".join([reports.found(found), *reports.skipped(found)])))
        try:
            await reply(interaction, pages[0], controls=undo, files=files)
        except DISCORD_TROUBLE:  # An interaction lasts only 15 minutes.
            await self._announce(request.caller, outcome, undo)
        if message.status:
            await self.app.training.jobs.mark_announced(message.status.version)

    async def _announce(
        self, caller: Caller, outcome: str, controls: Sequence[Control] = ()
    ) -> None:
        assert caller.channel_id and caller.user_id
        ended = say("{user}, your /retrain has ended.", user=f"<@{caller.user_id}>")
        content = f"{self.dispatcher.renamed(ended)} {literal(outcome)}"
        channel = self._client.get_partial_messageable(caller.channel_id)
        with suppress(*DISCORD_TROUBLE):
            await channel.send(content, view=view_of(controls), allowed_mentions=NO_PINGS)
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
        self.status: JobStatus | None = None

    async def watch(self, status: JobStatus) -> None:
        self.status = status
        content = training_messages.running(status)
        is_due = content != self._shown and time.perf_counter() >= self._next_edit
        if is_due and not self._interaction.is_expired():
            self._shown, self._next_edit = content, time.perf_counter() + _SECONDS_BETWEEN_EDITS
            cancel = button(say("Cancel"), "cancel", status.version)
            # Trouble with Discord is no reason to stop training.
            with suppress(*DISCORD_TROUBLE):
                await reply(self._interaction, content, controls=[cancel])
