"""`/stats`: how much a server has written lately."""

import asyncio
import io
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

import discord

from inkwright.bot.chat.access import Audience
from inkwright.bot.chat.bars import draw_bars
from inkwright.bot.chat.controls import button
from inkwright.bot.chat.features import Command, Feature, Offer
from inkwright.bot.chat.replies import guild_of, reply
from inkwright.bot.store.log import Day
from inkwright.language import say

_DAYS = 30


class Stats(Feature):
    def commands(self) -> Iterator[Offer]:
        description = "Show how much this server has written"
        yield Command("stats", description, self._show, audience=Audience.ADMINS)

    async def _show(self, interaction: discord.Interaction) -> None:
        await interaction.response.defer(ephemeral=True, thinking=True)
        totals = await self.app.log.days(guild_of(interaction), _DAYS)
        today = datetime.now(UTC).date()
        days = [str(today - timedelta(ago)) for ago in reversed(range(_DAYS))]
        written = {(total.engine, total.day): total.written for total in totals}
        engines = sorted({total.engine for total in totals})
        series = {engine: [written.get((engine, day), 0) for day in days] for engine in engines}
        chart = await asyncio.to_thread(draw_bars, [day[5:] for day in days], series)
        row = [button(say("Export the log"), "export", "server")]
        files = [discord.File(io.BytesIO(chart), "stats.png")]
        await reply(interaction, "\n".join(_summary(engines, totals)), controls=row, files=files)


def _summary(engines: list[str], totals: list[Day]) -> Iterator[str]:
    written = sum(total.written for total in totals)
    yield say("**Written in the last {days} days: {written:,}**", days=_DAYS, written=written)
    for engine in engines:
        own = [total for total in totals if total.engine == engine]
        written, refused = sum(t.written for t in own), sum(t.refused for t in own)
        yield say(
            "{engine}: {written:,} written, {refused:,} refused, {mean:,.0f} ms on average",
            engine=engine,
            written=written,
            refused=refused,
            mean=sum(total.milliseconds for total in own) / (written + refused),
        )
