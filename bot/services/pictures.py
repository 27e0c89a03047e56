"""Having a result drawn, under the server's limits and blocked words."""

from collections.abc import Mapping
from typing import Any

from inkwright.bot.app import App
from inkwright.bot.parameters import validated
from inkwright.bot.services.caller import Caller
from inkwright.bot.services.limits import DRAWING
from inkwright.engines.protocol import AnyEngine, Generation, Illustrator
from inkwright.engines.traits import traits_of


async def draw(
    app: App, caller: Caller, engine: AnyEngine, result: Generation, asked: Mapping[str, Any]
) -> bytes:
    values = list(dict(validated(traits_of(engine).picture_options, asked)).values())
    blocklist = app.settings.blocklist(caller.guild_id)

    def work() -> bytes:
        assert isinstance(engine, Illustrator)
        blocklist.require_clean(" ".join(value for value in values if isinstance(value, str)))
        return engine.picture(result, *values)

    async with app.limits.admitted(caller, DRAWING, engine):
        return await app.executor.run(work, caller.queue)
