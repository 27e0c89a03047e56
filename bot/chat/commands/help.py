"""`/help`: what the reader can use here, by example."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import discord

from inkwright.bot import model_reports
from inkwright.bot.chat.access import is_admin, is_trainer
from inkwright.bot.chat.features import Command, Feature, Offer, private_answer
from inkwright.bot.chat.markup import Markup, literal, small_print
from inkwright.bot.chat.replies import guild_of
from inkwright.bot.chat.translator import name_shown
from inkwright.bot.services.known_settings import CHANNELS, LOG_DAYS, is_enabled
from inkwright.engines.protocol import AnyEngine
from inkwright.engines.traits import family_of, only_judges, traits_of
from inkwright.language import current_language, say

_CHANNELS_SHOWN = 15
_OPTION = re.compile(r"(?<!\S)[a-z_]+(?=:)")


class Help(Feature):
    def commands(self) -> Iterator[Offer]:
        yield Command("help", "Learn the commands by example", self._show)

    @private_answer
    async def _show(self, interaction: discord.Interaction) -> str:
        guild_id = guild_of(interaction)
        settings = self.app.settings.of(guild_id)
        engines = [
            engine
            for engine in sorted(self.app.engines.values(), key=_most_useful_first)
            if is_enabled(engine, settings) and self.app.config.offers(engine.name)
        ]
        families: dict[str, list[str]] = {}
        for engine in engines:
            families.setdefault(family_of(engine), []).extend(self._about(interaction, engine))
        general = {
            "history": say("What you have written here, to open or export"),
            "forget": say("Delete all of your data"),
        }
        if is_trainer(interaction, self.app.settings):
            general["retrain"] = say("Teach it a style from a file")
            general["model list"] = say("The models that this server can choose from")
        if guild_id and is_admin(interaction):
            general["settings show"] = say("Channels, limits, language and defaults")
            general["stats"] = say("How much this server has written")
        rest = [
            f"`{self._typed(interaction, command)}` {meaning}"
            for command, meaning in general.items()
            if self.app.config.offers(command.split()[0])
        ]
        if engines:
            private = f"`{name_shown(interaction, 'private')}:True`"
            rest.insert(0, say("Add {option} for a draft that only you see.", option=private))
        sections = ["\n".join(lines) for lines in (*families.values(), rest) if lines]
        notes = [*_terms(guild_id, settings)]
        notes += map(literal, await model_reports.where_prompts_go(self.app, guild_id))
        return Markup("\n\n".join(sections) + small_print(notes))

    def _about(self, interaction: discord.Interaction, engine: AnyEngine) -> Iterator[str]:
        traits, command = traits_of(engine), self._typed(interaction, engine.name)
        for options, meaning in (traits.examples or {"": engine.description}).items():
            typed = _OPTION.sub(lambda option: name_shown(interaction, option[0]), say(options))
            said = literal(say(meaning))
            yield f"`{f'{command} {typed}'.strip()}` {said[:1].upper()}{said[1:]}"
        if traits.tells_stories:
            yield say("Under a story, anyone can press **Go on** or **Add my line**.")
        if traits.message_menu and self.app.config.offers(traits.message_menu):
            yield say(
                "Or right-click or hold any message, and choose **Apps → {name}**.",
                name=literal(self._name(interaction, traits.message_menu)),
            )

    def _typed(self, interaction: discord.Interaction, command: str) -> str:
        first, *rest = command.split()
        words = [self._name(interaction, first), *(name_shown(interaction, w) for w in rest)]
        return f"/{' '.join(words)}"

    def _name(self, interaction: discord.Interaction, command: str) -> str:
        return self.app.config.commands.get(command) or name_shown(interaction, command)


def _most_useful_first(engine: AnyEngine) -> tuple[bool, ...]:
    traits = traits_of(engine)
    is_foreign = not (traits.writes and current_language().startswith(traits.writes))
    return is_foreign, not traits.examples, traits.part_of is not None, only_judges(engine)


def _terms(guild_id: int, settings: Mapping[str, Any]) -> Iterator[str]:
    if channels := [f"<#{channel}>" for channel in settings[CHANNELS][:_CHANNELS_SHOWN]]:
        yield say("Here, Inkwright writes only in {channels}.", channels=" ".join(channels))
    yield say(
        "Your prompts and their results are kept for {days} {days:day|days}, and are never used"
        " for training.",
        days=settings[LOG_DAYS],
    )
    if guild_id:
        yield say("This server's admins can read them, private drafts included.")
