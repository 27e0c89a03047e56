"""Asking an engine: by its slash command, from a message's menu, or again from a reply."""

import asyncio
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import discord

from inkwright.bot.chat.access import is_asker
from inkwright.bot.chat.controls import chosen, subjects_on
from inkwright.bot.chat.features import Command, MessageMenu, Offer, Presses
from inkwright.bot.chat.reading import words_of
from inkwright.bot.chat.replies import is_on_private_message
from inkwright.bot.chat.results import ResultFeature
from inkwright.bot.chat.showing import posted_by
from inkwright.bot.parameters import Parameter, parameters_of
from inkwright.bot.services.stories import Link, Origin
from inkwright.bot.services.writer import asked_again
from inkwright.bot.store.log import Entry
from inkwright.engines.protocol import AnyEngine
from inkwright.engines.traits import traits_of
from inkwright.models.errors import InkwrightError

_PRIVATE = Parameter("private", "Show it only to you, with a button to post it", bool, False)
_MOST_OPTIONS = 25


class Writing(ResultFeature):
    def commands(self) -> Iterator[Offer]:
        for engine in self.app.engines.values():
            traits = traits_of(engine)
            parameters = [
                replace(parameter, labels=traits.choice_labels)
                for parameter in parameters_of(engine.options)
            ]
            if _has_drafts(engine):
                parameters.append(_PRIVATE)
            suggestions = {name: partial(_suggest, f) for name, f in traits.suggestions.items()}
            handler = partial(self._ask, engine)
            yield Command(engine.name, engine.description, handler, parameters, suggestions)
        # Of two engines that want one name in the menu, the first has it.
        menus = {traits_of(each).message_menu: each for each in [*self.app.engines.values()][::-1]}
        for name in filter(None, menus):
            yield MessageMenu(name, partial(self._from_message, menus[name]), menus[name].name)

    def presses(self) -> Presses:
        return {"again": self._try_again, "follow": self._follow_up}

    async def _ask(
        self, engine: AnyEngine, interaction: discord.Interaction, /, **asked: Any
    ) -> None:
        private, remarks = _has_drafts(engine) and bool(asked.pop(_PRIVATE.name)), list[str]()
        if asked["text"]:
            asked["text"], remarks = await self.read(interaction, asked["text"], private)
        await self.write(interaction, engine, asked, private=private, remarks=remarks)

    async def _from_message(
        self, engine: AnyEngine, interaction: discord.Interaction, message: discord.Message
    ) -> None:
        if message.flags.ephemeral:
            raise InkwrightError("Only you can see that message, so it is not used in the channel.")
        is_ours = message.author == interaction.client.user
        if entry_id := is_ours and next(subjects_on(message, "again"), None):
            source, entry, result = await self.recall(interaction, entry_id)
            if source is engine and traits_of(engine).tells_stories:
                await self._go_on(interaction, engine, entry)
            else:
                asked = {"text": _fitted(engine, result.lead + result.text)}
                await self.write(interaction, engine, asked, origin=Origin(Link.BORROW, entry))
            return
        text, remarks = await self.read(interaction, words_of(message), known=message.mentions)
        if not text.strip():
            raise InkwrightError("That message has no text.")
        # A bot's reply to a command may well quote whoever gave the command.
        author = (message.interaction_metadata and message.interaction_metadata.user) or (
            message.author
        )
        asked = {"text": _fitted(engine, text)}
        await self.write(interaction, engine, asked, author_id=author.id, remarks=remarks)

    async def _try_again(self, interaction: discord.Interaction, entry_id: str) -> None:
        """The asker's replaces the reply, and anyone else's is a new one."""
        link = Link.REPLACE if is_asker(interaction) else Link.BRANCH
        if link is Link.REPLACE:
            await interaction.response.defer()
        engine, entry, _ = await self.recall(interaction, entry_id)
        origin, private = Origin(link, entry), is_on_private_message(interaction)
        is_posted_draft = link is Link.REPLACE and not private and _was_draft(interaction, entry)
        asked, remarks = asked_again(entry), [posted_by(interaction)] * is_posted_draft
        await self.write(
            interaction, engine, asked, origin=origin, private=private, remarks=remarks
        )

    async def _follow_up(self, interaction: discord.Interaction, entry_id: str) -> None:
        """A draft is revised in place."""
        if private := is_on_private_message(interaction):
            await interaction.response.defer()
        engine, entry, result = await self.recall(interaction, entry_id)
        if traits_of(engine).tells_stories:
            await self._go_on(interaction, engine, entry)
            return
        asked = asked_again(entry) | list(result.follow_ups.values())[chosen(interaction)]
        origin = Origin(Link.REPLACE if private else Link.BORROW, entry)
        await self.write(interaction, engine, asked, origin=origin, private=private)

    async def _go_on(
        self, interaction: discord.Interaction, engine: AnyEngine, entry: Entry
    ) -> None:
        asked = asked_again(entry) | {"text": ""}
        await self.write(interaction, engine, asked, origin=Origin(Link.GO_ON, entry))


def _has_drafts(engine: AnyEngine) -> bool:
    fields = engine.options.model_fields
    return _PRIVATE.name not in fields and len(fields) < _MOST_OPTIONS


def _was_draft(interaction: discord.Interaction, entry: Entry) -> bool:
    """Only Post it answers a button with the presser's own words."""
    cause = interaction.message and interaction.message.interaction_metadata
    return bool(cause and cause.type is discord.InteractionType.component and not entry.author_id)


async def _suggest(
    suggest: Callable[[str], Mapping[str, str]], interaction: discord.Interaction, typed: str
) -> Mapping[str, str]:
    return await asyncio.to_thread(suggest, typed)


def _fitted(engine: AnyEngine, text: str) -> str:
    """A story goes on from its end, so the start of one that is too long can be spared."""
    most = next(each.maximum for each in parameters_of(engine.options) if each.name == "text")
    return text[-int(most) :] if most and traits_of(engine).tells_stories else text
