"""What the features that write or show a result have in common."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import discord

from inkwright.bot.chat.features import Feature
from inkwright.bot.chat.reading import readable
from inkwright.bot.chat.replies import caller_of, in_time, reply
from inkwright.bot.chat.showing import controls_for, delete_button, shown
from inkwright.bot.services.stories import Origin
from inkwright.bot.services.writer import not_in_log
from inkwright.bot.store.log import Entry
from inkwright.engines.protocol import AnyEngine, Generation
from inkwright.engines.running.registry import engine_named
from inkwright.language import say
from inkwright.models.errors import InkwrightError

_UNKNOWN_MESSAGE = 10008  # Discord's code for one that has been deleted.


class Recalled(NamedTuple):
    engine: AnyEngine
    entry: Entry
    result: Generation


class ResultFeature(Feature):
    async def recall(
        self, interaction: discord.Interaction, entry_id: str | int, private: bool = False
    ) -> Recalled:
        """`find`, in time for Discord. `private` is for the reply to come."""
        return await in_time(interaction, self.find(interaction, entry_id), private)

    async def find(self, interaction: discord.Interaction, entry_id: str | int) -> Recalled:
        """The logged result that a button belongs to."""
        caller = caller_of(interaction)
        entry = await self.app.log.get(caller.guild_id, int(entry_id))
        if not (entry and entry.result):
            raise not_in_log()
        if entry.user_id != caller.user_id and (entry.state == "private" or not entry.guild_id):
            raise not_in_log()
        if not self.app.config.offers(entry.engine):
            raise InkwrightError("{engine} is turned off on this bot.", engine=entry.engine)
        engine = engine_named(self.app.engines, entry.engine)
        self.app.limits.require_open(caller, engine)
        return Recalled(engine, entry, entry.result)

    async def read(
        self,
        interaction: discord.Interaction,
        typed: str,
        private: bool = False,
        known: Sequence[discord.abc.User] = (),
    ) -> tuple[str, list[str]]:
        """The text for an engine, and remarks for the reply."""
        text, had_spoilers = await in_time(
            interaction, readable(interaction, typed, known), private
        )
        if had_spoilers and not text.strip():
            raise InkwrightError("That is all a spoiler, and the reply would give it away.")
        return text, [say("Spoilers were left out.")] * had_spoilers

    async def write(
        self,
        interaction: discord.Interaction,
        engine: AnyEngine,
        asked: Mapping[str, Any],
        *,
        origin: Origin | None = None,
        author_id: int | None = None,
        private: bool = False,
        remarks: Sequence[str] = (),
    ) -> None:
        caller = replace(caller_of(interaction), author_id=author_id)
        writing = asyncio.create_task(
            self.app.writer.write(caller, engine, asked, origin=origin, is_private=private)
        )
        try:
            entry, _ = await in_time(interaction, writing, private)
            content, embeds, files = shown(interaction, engine, entry, remarks, private)
            row = controls_for(engine, entry) if entry.id else [delete_button()] * (not private)
            await reply(
                interaction, content, private=private, controls=row, embeds=embeds, files=files
            )
        except discord.HTTPException as error:
            if origin:
                entry, _ = writing.result()
                await self.app.writer.take_back(entry, origin, error.code == _UNKNOWN_MESSAGE)
            raise
