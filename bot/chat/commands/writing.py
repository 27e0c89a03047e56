"""A slash command for each engine, the buttons under its replies, and `/check`."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import discord
from discord import app_commands

from inkwright.bot.app import App
from inkwright.bot.chat import replies
from inkwright.bot.chat.buttons import Control, view_of
from inkwright.bot.chat.replies import (
    MAX_CONTENT,
    caller_of,
    errors_told,
    in_time,
    literal,
    reply,
    tell,
)
from inkwright.bot.chat.slash import Command, slash_command
from inkwright.bot.parameters import Parameter, parameters_of
from inkwright.bot.services.writer import asked_again
from inkwright.engines.poem.prosody import chart, checker
from inkwright.engines.protocol import AnyEngine, Generation
from inkwright.engines.registry import engine_named
from inkwright.models.errors import InkwrightError

_LEAD_SHOWN = 300
_POEM_TO_CHECK = Parameter("text", "The poem, pasted as it is", str, maximum=checker.MAX_CHARACTERS)


class Writing:
    def __init__(self, app: App) -> None:
        self._app = app

    def commands(self) -> Iterator[Command | app_commands.ContextMenu]:
        for engine in self._app.engines.values():
            handler = partial(self._write, engine)
            yield slash_command(
                engine.name, engine.description, parameters_of(engine.options), handler
            )
        yield slash_command(
            "check", "Judge a poem's tones and rhyme", [_POEM_TO_CHECK], self._check
        )
        if "continue" in self._app.engines:
            yield app_commands.ContextMenu(name="Continue this", callback=self._continue_message)

    async def pressed(
        self, interaction: discord.Interaction, action: str, subject: str, choice: int
    ) -> None:
        entry = await self._app.log.get(caller_of(interaction).guild_id, int(subject))
        if entry is None or entry.result is None:
            raise InkwrightError("That reply is no longer in the log: run the command again.")
        if action == "chart":
            await tell(interaction, entry.result.chart)
            return
        asked = asked_again(entry)
        if action == "follow":
            asked |= list(entry.result.follow_ups.values())[choice]
        await self._write(engine_named(self._app.engines, entry.engine), interaction, asked)

    async def _write(
        self, engine: AnyEngine, interaction: discord.Interaction, asked: Mapping[str, Any]
    ) -> None:
        writing = self._app.writer.write(caller_of(interaction), engine, asked)
        entry, result = await in_time(interaction, writing)
        content, files = _message(result, entry.seed)
        view = _controls(result, entry.id) if entry.id else None
        await reply(interaction, content, view=view, files=files)

    async def _continue_message(
        self, interaction: discord.Interaction, message: discord.Message
    ) -> None:
        async with errors_told(interaction):
            asked = {"text": message.clean_content}
            await self._write(self._app.engines["continue"], interaction, asked)

    async def _check(self, interaction: discord.Interaction, values: dict[str, Any]) -> None:
        judging = self._app.executor.run(lambda: chart.chart(checker.check(values["text"])))
        await tell(interaction, await in_time(interaction, judging), private=False)


def _message(result: Generation, seed: int) -> tuple[str, list[discord.File]]:
    """The user's own text is bold, and what carries on from it is plain."""
    lead = result.lead.rpartition("\n")[2]
    shown = lead.strip()[-_LEAD_SHOWN:].strip()
    cut = "…" if shown != result.lead.strip() else ""
    opening = f"**{cut}{literal(shown)}**{' ' * lead.endswith(' ')}" if shown else ""
    title = f"**《{literal(result.title)}》**\n" if result.title else ""
    small_print = [*result.notes, " · ".join(filter(None, [result.summary, f"seed {seed}"]))]
    footer = "".join(f"\n-# {literal(line)}" for line in small_print)
    content = title + opening + literal(result.text) + footer
    if replies.length(content) <= MAX_CONTENT:
        return content, []
    start = (title + opening + literal(result.text[:300]))[: MAX_CONTENT // 2 - 50]
    attached = replies.as_file(result.lead + result.text)
    return f"{start}…\n-# The whole text is attached · seed {seed}", [attached]


def _controls(result: Generation, entry_id: int) -> discord.ui.View:
    labels = list(result.follow_ups)
    controls = [Control.button("Try again", "again", entry_id)]
    if result.chart:
        controls.append(Control.button("Tones", "chart", entry_id))
    if len(labels) == 1:
        controls.insert(0, Control.button(labels[0], "follow", entry_id))
    elif labels:
        controls.append(Control.menu(labels, "follow", entry_id))
    return view_of(*controls)
