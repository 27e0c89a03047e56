"""Who is asking: Discord, the command line, settings and the store.

This package is also the discord.py extension: `await bot.load_extension("inkwright.bot")`.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from discord.ext.commands import Bot


async def setup(bot: "Bot") -> None:
    # Imported here so that the command line does not pay for discord.py.
    from inkwright.bot.chat.cog import Inkwright
    from inkwright.bot.config import load_config

    await bot.add_cog(Inkwright(bot, load_config()))
