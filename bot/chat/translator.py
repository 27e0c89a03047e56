"""Commands in Chinese. A bot has only one translator, so a host bot keeps its own."""

from typing import cast

import discord
from discord import app_commands
from discord.app_commands import TranslationContextLocation as Location
from discord.ext import commands

from inkwright.language import Language, translation

_LANGUAGES: dict[discord.Locale | None, Language] = {
    discord.Locale.chinese: "zh-CN",
    discord.Locale.taiwan_chinese: "zh-TW",
}
_DESCRIPTIONS = {
    Location.command_description,
    Location.group_description,
    Location.parameter_description,
}


def language_of(locale: discord.Locale | None) -> Language:
    return _LANGUAGES.get(locale, "en")


def name_shown(interaction: discord.Interaction, name: str) -> str:
    """Of a command or an option, as this user's Discord has it."""
    is_ours = isinstance(cast(commands.Bot, interaction.client).tree.translator, Translator)
    return (is_ours and translation(f"name:{name}", language_of(interaction.locale))) or name


class Translator(app_commands.Translator):
    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        prefix = "" if context.location in _DESCRIPTIONS else "name:"
        return translation(prefix + string.message, language_of(locale))
