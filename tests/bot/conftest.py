from types import SimpleNamespace

import pytest
from servers import Server

from inkwright.bot.chat.standalone import make_bot
from inkwright.bot.config import load_config


@pytest.fixture
def simcord_bot():
    return make_bot(load_config())


@pytest.fixture
async def world(simcord_env):
    env = simcord_env

    async def restart():
        await env.bot.remove_cog("Inkwright")
        await env.restart_bot(make_bot(load_config()))

    yield SimpleNamespace(
        app=lambda: env.bot.get_cog("Inkwright").app,
        env=env,
        home=Server(env),
        away=Server(env),
        restart=restart,
    )
    await env.bot.remove_cog("Inkwright")
