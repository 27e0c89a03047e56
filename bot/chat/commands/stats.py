"""`/stats`: how much a server has written lately."""

import asyncio
import io
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

import discord

from inkwright.bot.chat.access import admin_guild
from inkwright.bot.chat.bars import draw_bars
from inkwright.bot.chat.buttons import Control, view_of
from inkwright.bot.chat.dispatcher import Dispatcher
from inkwright.bot.chat.replies import in_time, reply
from inkwright.bot.chat.slash import Command, for_admins, slash_command
from inkwright.bot.store.log import Day
from inkwright.language import say

_DAYS = 30


def stats_command(dispatcher: Dispatcher) -> Command:
    async def gather(guild_id: int) -> tuple[str, bytes]:
        totals = await dispatcher.app.log.days(guild_id, _DAYS)
        today = datetime.now(UTC).date()
        days = [str(today - timedelta(ago)) for ago in reversed(range(_DAYS))]
        written = {(total.engine, total.day): total.written for total in totals}
        engines = sorted({total.engine for total in totals})
        series = {engine: [written.get((engine, day), 0) for day in days] for engine in engines}
        chart = await asyncio.to_thread(draw_bars, [day[5:] for day in days], series)
        return "\n".join(_summary(engines, totals)), chart

    async def show(interaction: discord.Interaction, values: dict[str, Any]) -> None:
        content, chart = await in_time(interaction, gather(admin_guild(interaction)), private=True)
        view = view_of(Control.button(say("Export the log"), "export", "server"))
        files = [discord.File(io.BytesIO(chart), "stats.png")]
        await reply(interaction, content, private=True, view=view, files=files)

    command = slash_command(dispatcher, "stats", "Show how much this server has written", [], show)
    for_admins(command)
    return command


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
