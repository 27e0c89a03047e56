"""`/history` and `/forget`: a member's own part of the log. And the export, for admins too."""

import asyncio
import io
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import Any

import discord

from inkwright.bot.chat.access import admin_guild
from inkwright.bot.chat.buttons import Control, Presses, view_of
from inkwright.bot.chat.dispatcher import Dispatcher
from inkwright.bot.chat.replies import NO_PINGS, caller_of, in_time, literal, reply, shortened, tell
from inkwright.bot.chat.slash import Command, slash_command
from inkwright.bot.services.export import csv_chunks
from inkwright.bot.store.log import Entry, Scope
from inkwright.language import say

_PAGE = 5
_PROMPT_SHOWN, _TEXT_SHOWN = 25, 130  # A page of these fits a message, however it is escaped.
_LARGEST_EXPORT = 25 << 20


class History:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher, self._app = dispatcher, dispatcher.app
        self._exporting = asyncio.Semaphore(2)  # Each is held in memory.

    def commands(self) -> Iterator[Command]:
        command = partial(slash_command, self._dispatcher)
        yield command("history", "Page through what you have written here", [], self._history)
        yield command("forget", "Delete all of your data, in every server, now", [], self._forget)

    def presses(self) -> Presses:
        return {"page": self._turn, "export": self._export}

    async def _history(self, interaction: discord.Interaction, values: dict[str, Any]) -> None:
        content, view = await in_time(interaction, self._page(interaction, 0), private=True)
        await reply(interaction, content, private=True, view=view)

    async def _turn(self, interaction: discord.Interaction, number: str) -> None:
        await interaction.response.defer()
        content, view = await self._page(interaction, int(number))
        await interaction.edit_original_response(
            content=content, view=view, allowed_mentions=NO_PINGS
        )

    async def _page(
        self, interaction: discord.Interaction, number: int
    ) -> tuple[str, discord.ui.View | None]:
        entries = await self._app.log.recent(_own(interaction), _PAGE + 1, skip=number * _PAGE)
        if not entries:
            return say("There is nothing of yours in the log here."), None
        controls = [Control.button(say("Export"), "export", "own")]
        if len(entries) > _PAGE:
            controls.insert(0, Control.button(say("Older"), "page", number + 1))
        if number:
            controls.insert(0, Control.button(say("Newer"), "page", number - 1))
        return "\n".join(map(_shown, entries[:_PAGE])), view_of(*controls)

    async def _export(self, interaction: discord.Interaction, whose: str) -> None:
        scope = _own(interaction) if whose == "own" else Scope(admin_guild(interaction))
        await interaction.response.defer(ephemeral=True, thinking=True)
        room = min(interaction.filesize_limit, _LARGEST_EXPORT) - 1024
        async with self._exporting:
            file, rows, cut = io.BytesIO(), -1, ""
            async for chunk in csv_chunks(self._app.log, scope):
                if file.tell() + len(chunk) > room:
                    cut = say("Older ones did not fit: the bot's operator can export them all.")
                    break
                file.write(chunk)
                rows += 1
            file.seek(0)
            content = f"{say('Rows exported: {rows:,}.', rows=rows)} {cut}".strip()
            await reply(interaction, content, files=[discord.File(file, "inkwright.csv")])

    async def _forget(self, interaction: discord.Interaction, values: dict[str, Any]) -> None:
        forgetting = self._app.privacy.forget(interaction.user.id)
        records = await in_time(interaction, forgetting, private=True)
        done = say(
            "Your data is deleted (records: {records:,}). Replies in channels stay on Discord.",
            records=records,
        )
        await tell(interaction, done)


def _own(interaction: discord.Interaction) -> Scope:
    return Scope(caller_of(interaction).guild_id, interaction.user.id)


def _shown(entry: Entry) -> str:
    assert entry.result
    when = discord.utils.format_dt(datetime.fromisoformat(entry.created_at), "R")
    prompt, text = shortened(entry.prompt, _PROMPT_SHOWN), shortened(entry.result.text, _TEXT_SHOWN)
    seed = say("seed {seed}", seed=entry.seed)
    return f"**{entry.engine[:12]}** {literal(prompt)} · {when} · {seed}\n> {literal(text)}"
