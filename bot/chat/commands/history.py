"""`/history`: a member's own part of the log. And the export, for admins too."""

import asyncio
import io
from collections.abc import Iterator

import discord

from inkwright.bot.chat.access import admin_guild
from inkwright.bot.chat.controls import button, chosen, menu
from inkwright.bot.chat.dispatcher import Dispatcher
from inkwright.bot.chat.features import Command, Feature, Offer, Presses
from inkwright.bot.chat.markup import literal, shortened, timestamp
from inkwright.bot.chat.replies import guild_of, in_time, reply
from inkwright.bot.chat.showing import post_button, read_only_buttons, shown
from inkwright.bot.services.export import csv_chunks
from inkwright.bot.services.writer import not_in_log
from inkwright.bot.store.log import Entry, Scope
from inkwright.engines.running.registry import engine_named
from inkwright.language import say

_PAGE = 5
_PROMPT_SHOWN, _TEXT_SHOWN = 25, 130  # A page of these fits a message, however it is escaped.
_LARGEST_EXPORT = 25 << 20


class History(Feature):
    def __init__(self, dispatcher: Dispatcher) -> None:
        super().__init__(dispatcher)
        self._exporting = asyncio.Semaphore(2)  # Each is held in memory.

    def commands(self) -> Iterator[Offer]:
        yield Command("history", "Look back at what you have written here", self._show)

    def presses(self) -> Presses:
        return {"page": self._turn, "open": self._open, "export": self._export}

    async def _turn(self, interaction: discord.Interaction, number: str) -> None:
        await interaction.response.defer()
        await self._show(interaction, int(number))

    async def _show(self, interaction: discord.Interaction, number: int = 0) -> None:
        finding = self.app.log.recent(_own(interaction), _PAGE + 1, skip=number * _PAGE)
        entries = await in_time(interaction, finding, private=True)
        if not entries:
            await reply(
                interaction, say("There is nothing of yours in the log here."), private=True
            )
            return
        page = dict(enumerate(entries[:_PAGE], number * _PAGE + 1))
        labels = {entry.id: f"{place}. {_beginning(entry, 40)}" for place, entry in page.items()}
        row = [menu(say("Open one in full…"), labels, "open", "own")]
        if number:
            row.append(button(say("Newer"), "page", number - 1))
        if len(entries) > _PAGE:
            row.append(button(say("Older"), "page", number + 1))
        row.append(button(say("Export"), "export", "own"))
        content = "\n".join(_listed(place, entry) for place, entry in page.items())
        await reply(interaction, content, private=True, controls=row)

    async def _open(self, interaction: discord.Interaction, whose: str) -> None:
        finding = self.app.log.get(guild_of(interaction), chosen(interaction))
        entry = await in_time(interaction, finding, private=True)
        if not (entry and entry.result and entry.user_id == interaction.user.id):
            raise not_in_log()
        engine = engine_named(self.app.engines, entry.engine)
        content, embeds, files = shown(interaction, engine, entry, is_private=True)
        row = [post_button(entry)] * (entry.state == "private") + read_only_buttons(engine, entry)
        await reply(interaction, content, private=True, controls=row, embeds=embeds, files=files)

    async def _export(self, interaction: discord.Interaction, whose: str) -> None:
        scope = _own(interaction) if whose == "own" else Scope(admin_guild(interaction))
        await interaction.response.defer(ephemeral=True, thinking=True)
        room = min(interaction.filesize_limit, _LARGEST_EXPORT) - 1024
        async with self._exporting:
            file, rows, cut = io.BytesIO(), -1, ""
            async for chunk in csv_chunks(self.app.log, scope):
                if file.tell() + len(chunk) > room:
                    cut = say("Older ones did not fit: the bot's operator can export them all.")
                    break
                file.write(chunk)
                rows += 1
            file.seek(0)
            content = f"{say('Exported {rows:,} {rows:row|rows}.', rows=rows)} {cut}".strip()
            await reply(interaction, content, files=[discord.File(file, "inkwright.csv")])


def _own(interaction: discord.Interaction) -> Scope:
    return Scope(guild_of(interaction), interaction.user.id)


def _beginning(entry: Entry, most: int) -> str:
    assert entry.result
    return shortened(entry.result.text, most)


def _listed(place: int, entry: Entry) -> str:
    when = timestamp(entry.created_at, "R")
    asked = f"**{place}. {entry.engine[:12]}** {literal(shortened(entry.prompt, _PROMPT_SHOWN))}"
    return f"{asked.strip()} · {when}\n> {literal(_beginning(entry, _TEXT_SHOWN))}"
