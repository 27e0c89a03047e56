"""The hourly work."""

import asyncio
from types import SimpleNamespace
from unittest.mock import AsyncMock

from inkwright.bot.chat import upkeep


async def test_the_rounds_go_on_after_one_fails_and_end_when_stopped(monkeypatch, caplog):
    rounds = asyncio.Queue()

    async def tidy(is_mine):
        rounds.put_nowait(None)
        raise KeyError("a bug")

    monkeypatch.setattr(upkeep, "_HOUR", 0)
    privacy = SimpleNamespace(record_presence=AsyncMock(), tidy=tidy)
    keeper = upkeep.Upkeep(SimpleNamespace(guilds=[]), privacy)
    keeper._tidy.change_interval(seconds=0.001)
    await keeper.ready()
    async with asyncio.timeout(120):
        for _ in range(4):
            await rounds.get()
    await keeper.stop()
    await asyncio.wait([keeper._tidy.get_task()])
    assert "could not be deleted" in caplog.text and not keeper._tidy.is_running()
