"""`/help`: the commands by example."""

from typing import Any

import discord

from inkwright.bot.chat.dispatcher import Dispatcher
from inkwright.bot.chat.replies import MAX_CONTENT, caller_of, literal, reply
from inkwright.bot.chat.slash import Command, slash_command
from inkwright.bot.services.settings import CHANNELS, LOG_DAYS
from inkwright.language import say

_CHANNELS_SHOWN = 15


def help_command(dispatcher: Dispatcher) -> Command:
    async def show(interaction: discord.Interaction, values: dict[str, Any]) -> None:
        app = dispatcher.app
        settings = await app.settings.of(caller_of(interaction).guild_id)
        examples = _examples()
        others = app.engines.keys() - {example.split()[0] for example in examples}
        examples |= {name: literal(app.engines[name].description) for name in sorted(others)}
        lines = [
            f"`{dispatcher.renamed(f'/{example}')}` {meaning}"
            for example, meaning in examples.items()
            if settings.get(f"{(name := example.split()[0])}.enabled", True)
            and app.config.commands.get(name) is not False
        ]
        if channels := [f"<#{channel}>" for channel in settings[CHANNELS][:_CHANNELS_SHOWN]]:
            lines.append(say("Write in {channels}.", channels=" ".join(channels)))
        kept = say(
            "Your prompts and their results are kept for {days} days, and this server's admins can"
            " read them. They are never used for training.",
            days=settings[LOG_DAYS],
        )
        await reply(interaction, "\n".join([*lines, f"-# {kept}"])[:MAX_CONTENT], private=True)

    return slash_command(dispatcher, "help", "Learn the commands by example", [], show)


def _examples() -> dict[str, str]:
    return {
        "poem text:春": say("A quatrain on spring, in meter"),
        "poem text:明月 故乡 form:五律": say("Eight lines of five, with both words in them"),
        "poem text:生日快乐 mode:acrostic": say("Each line begins with one of your characters"),
        "poem text:白日依山尽 mode:opening": say("A poem that goes on from your first line"),
        "check text:白日依山尽，黄河入海流…": say("The tones, rhyme and faults of your own poem"),
        "continue text:Alice is...": say("The story, carried on in English"),
        "history": say("What you have written here, which you can export"),
        "forget": say("Delete all of your data"),
        "retrain": say("For admins: teach it a style from a file"),
        "settings show": say("For admins: channels, limits, language and defaults"),
    }
