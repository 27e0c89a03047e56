"""Many requests at once, under the default config."""

import asyncio

from inkwright.bot.app import App
from inkwright.bot.config import load_config
from inkwright.bot.services.caller import Caller
from inkwright.engines.running.registry import installed_engines


async def test_five_hundred_at_once_are_all_written(install, sql):
    install("markov")
    app = await App.open(load_config(), installed_engines("markov"))
    held = asyncio.Event()

    def ask(number):
        caller = Caller(guild_id=number // 10 + 1, user_id=number + 1)
        return app.writer.write(caller, app.engines["markov"], {"text": "The", "words": 2})

    async def hold_every_turn():
        await asyncio.gather(
            *(app.executor.in_turn(held.wait) for _ in range(app.executor.workers))
        )

    try:
        holding = asyncio.create_task(hold_every_turn())
        asked = asyncio.gather(*map(ask, range(500)))
        while sql("SELECT count(*) FROM generations") != [(500,)]:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        held.set()
        await holding
        assert all(result.text for _, result in await asked)
    finally:
        await app.close()
