"""The buttons that say more about a result, in private."""

from functools import partial

import discord

from inkwright.bot.chat.features import Presses, private_answer
from inkwright.bot.chat.replies import caller_of
from inkwright.bot.chat.results import ResultFeature
from inkwright.bot.services.writer import not_in_log
from inkwright.engines.traits import traits_of


class Views(ResultFeature):
    def presses(self) -> Presses:
        return {"chart": self._chart, "view": self._view}

    @private_answer
    async def _chart(self, interaction: discord.Interaction, entry_id: str) -> str:
        return (await self.find(interaction, entry_id)).result.chart

    @private_answer
    async def _view(self, interaction: discord.Interaction, subject: str) -> str:
        entry_id, _, number = subject.partition(".")
        engine, _, result = await self.find(interaction, entry_id)
        if not (view := dict(enumerate(traits_of(engine).views.values())).get(int(number))):
            raise not_in_log()  # The engine has changed since.
        return await self.app.executor.run(partial(view, result), caller_of(interaction).queue)
