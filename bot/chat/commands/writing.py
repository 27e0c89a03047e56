"""A slash command for each engine, the buttons under its replies, and `/check`."""

import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import discord
from discord import app_commands

from inkwright.bot.chat import replies
from inkwright.bot.chat.access import require_files
from inkwright.bot.chat.buttons import Control, Presses, chosen_index, view_of
from inkwright.bot.chat.dispatcher import Dispatcher
from inkwright.bot.chat.replies import MAX_CONTENT, caller_of, in_time, literal, reply, tell
from inkwright.bot.chat.slash import AnyCommand, slash_command
from inkwright.bot.parameters import Parameter, parameters_of
from inkwright.bot.services.settings import BLOCKED_WORDS
from inkwright.bot.services.writer import asked_again
from inkwright.bot.store.log import Entry
from inkwright.engines.poem.prosody import chart, checker
from inkwright.engines.poem.writing.compose import require_unblocked
from inkwright.engines.protocol import AnyEngine, Generation, Illustrator
from inkwright.engines.registry import engine_named
from inkwright.language import say
from inkwright.models.errors import InkwrightError

_LEAD_SHOWN = 300
_OWN_MARKUP = re.compile(r"\n-# .*|^\*\*…|\*\*|\\(?=[\W_])|\u200b")  # What `_message` adds.
_POEM_TO_CHECK = Parameter("text", "The poem, pasted as it is", str, maximum=checker.MAX_CHARACTERS)


class Writing:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher, self._app = dispatcher, dispatcher.app

    def commands(self) -> Iterator[AnyCommand]:
        command = partial(slash_command, self._dispatcher)
        for engine in self._app.engines.values():
            handler = partial(self._write, engine)
            yield command(engine.name, engine.description, parameters_of(engine.options), handler)
        if "check" not in self._app.engines:
            yield command("check", "Judge a poem's tones and rhyme", [_POEM_TO_CHECK], self._check)
        if "continue" in self._app.engines:
            yield app_commands.ContextMenu(name="Continue this", callback=self._continue_message)

    def presses(self) -> Presses:
        return {
            "again": partial(self._write_again, is_follow_up=False),
            "follow": partial(self._write_again, is_follow_up=True),
            "chart": self._show_chart,
            "picture": partial(self._draw, with_pinyin=False),
            "pinyin": partial(self._draw, with_pinyin=True),
        }

    async def _write(
        self,
        engine: AnyEngine,
        interaction: discord.Interaction,
        asked: Mapping[str, Any],
        author_id: int | None = None,
    ) -> None:
        caller = replace(caller_of(interaction), author_id=author_id)
        writing = self._app.writer.write(caller, engine, asked)
        entry, result = await in_time(interaction, writing)
        content, files = _message(result, entry.seed)
        if files:
            require_files(interaction)
        view = _controls(engine, result, entry.id) if entry.id else None
        await reply(interaction, content, view=view, files=files)

    async def _continue_message(
        self, interaction: discord.Interaction, message: discord.Message
    ) -> None:
        text, author = message.clean_content, message.author
        if author == interaction.client.user and message.interaction_metadata:
            text, author = _OWN_MARKUP.sub("", text), message.interaction_metadata.user
        engine = self._app.engines["continue"]
        write = partial(self._write, engine, interaction, {"text": text}, author.id)
        await self._dispatcher.dispatch(interaction, write)

    async def _check(self, interaction: discord.Interaction, values: dict[str, Any]) -> None:
        caller = caller_of(interaction)
        async with self._app.limits.admitted(caller, "checking") as settings:
            require_unblocked(values["text"], settings[BLOCKED_WORDS])
            judge = self._app.executor.run
            judging = judge(lambda: chart.chart(checker.check(values["text"])), caller.line)
            await tell(interaction, await in_time(interaction, judging), private=False)

    async def _write_again(
        self, interaction: discord.Interaction, subject: str, is_follow_up: bool
    ) -> None:
        engine, entry, result = await self._recall(interaction, subject)
        asked = asked_again(entry)
        if is_follow_up:
            asked |= list(result.follow_ups.values())[chosen_index(interaction)]
        await self._write(engine, interaction, asked, entry.author_id or entry.user_id)

    async def _show_chart(self, interaction: discord.Interaction, subject: str) -> None:
        _, _, result = await self._recall(interaction, subject, private=True)
        await tell(interaction, result.chart)

    async def _draw(
        self, interaction: discord.Interaction, subject: str, with_pinyin: bool
    ) -> None:
        require_files(interaction)
        engine, _, result = await self._recall(interaction, subject)
        assert isinstance(engine, Illustrator)
        caller, draw = caller_of(interaction), partial(engine.picture, result, with_pinyin)
        async with self._app.limits.admitted(caller, "drawing"):
            picture = await in_time(interaction, self._app.executor.run(draw, caller.line))
        file = discord.File(
            io.BytesIO(picture), f"{engine.name}.png", description=result.text[:500]
        )
        pinyin = view_of(Control.button(say("With pinyin"), "pinyin", subject))
        await reply(interaction, "", view=None if with_pinyin else pinyin, files=[file])

    async def _recall(
        self, interaction: discord.Interaction, subject: str, private: bool = False
    ) -> tuple[AnyEngine, Entry, Generation]:
        """The logged generation that a button belongs to."""
        caller = caller_of(interaction)
        finding = self._app.log.get(caller.guild_id, int(subject))
        entry = await in_time(interaction, finding, private)
        if not (
            entry and entry.result and (interaction.guild_id or entry.user_id == caller.user_id)
        ):
            raise InkwrightError("That reply is no longer in the log: run the command again.")
        if self._app.config.commands.get(entry.engine) is False:
            raise InkwrightError("{engine} is turned off on this bot.", engine=entry.engine)
        await self._app.limits.require_open(caller, entry.engine)
        return engine_named(self._app.engines, entry.engine), entry, entry.result


def _message(result: Generation, seed: int) -> tuple[str, list[discord.File]]:
    """The user's own text is bold, and what carries on from it is plain."""
    lead = result.lead.rpartition("\n")[2]
    shown = lead.strip()[-_LEAD_SHOWN:].strip()
    cut = "…" if shown != result.lead.strip() else ""
    opening = f"**{cut}{literal(shown)}**{' ' * lead.endswith(' ')}" if shown else ""
    title = f"**《{literal(result.title)}》**\n" if result.title else ""
    seeded = say("seed {seed}", seed=seed)
    small_print = [*result.notes, " · ".join(filter(None, [result.summary, seeded]))]
    footer = "".join(f"\n-# {literal(line)}" for line in small_print)
    content = title + opening + literal(result.text) + footer
    if replies.length(content) <= MAX_CONTENT:
        return content, []
    start = (title + opening + literal(result.text[:300]))[: MAX_CONTENT // 2 - 50]
    attached = replies.as_file(result.lead + result.text)
    return f"{start}…\n-# {say('The whole text is attached')} · {seeded}", [attached]


def _controls(engine: AnyEngine, result: Generation, entry_id: int) -> discord.ui.View:
    labels = list(result.follow_ups)
    controls = [Control.button(say("Try again"), "again", entry_id)]
    if result.chart:
        controls.append(Control.button(say("Tones"), "chart", entry_id))
    if isinstance(engine, Illustrator):
        controls.append(Control.button(say("Picture"), "picture", entry_id))
    if len(labels) == 1:
        controls.insert(0, Control.button(labels[0], "follow", entry_id))
    elif labels:
        controls.append(Control.menu(labels, "follow", entry_id))
    return view_of(*controls)
