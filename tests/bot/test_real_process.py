"""`inkwright run` as a process of its own, against the loopback stand-in."""

import asyncio
import sqlite3
from contextlib import closing

import psutil
import pytest
from corpora import frontier_poems, titled
from loopback import Discord

POEMS = ("poems.txt", titled(frontier_poems(2000)).encode())
LONG_JOB = {"engine": "poem", "corpus": POEMS, "preset": "default", "minutes": 5.0}


@pytest.fixture
async def discord():
    async with Discord().serving() as stand_in:
        yield stand_in


async def assert_all_is_well(discord, data_dir):
    assert "春" in (await discord.message(await discord.slash("poem", text="春")))["content"]
    assert not [*data_dir.glob("jobs/*"), *data_dir.glob("models/*")]
    with closing(sqlite3.connect(data_dir / "inkwright.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


async def test_it_answers_stops_on_sigterm_and_syncs_only_once(discord):
    for _ in range(2):
        async with discord.bot() as bot:
            reply = await discord.message(await discord.slash("poem", text="春"))
            assert "春" in reply["content"]
            bot.terminate()
            log = (await bot.communicate())[1].decode()
            assert bot.returncode == 0
            assert "oauth2/authorize" in log and len(log.splitlines()) == 1
    (synced,) = discord.synced
    assert {"poem", "continue", "retrain", "settings"} <= {command["name"] for command in synced}


async def test_a_wrong_token_gives_one_sentence(discord):
    async with discord.bot(token="wrong-token") as bot:
        log = (await bot.communicate())[1].decode()
    assert bot.returncode == 1
    assert "DISCORD_TOKEN" in log and "wrong-token" not in log and len(log.splitlines()) == 1


async def test_jobs_take_turns_and_can_be_cancelled_or_killed(discord, data_dir):
    async with discord.bot() as bot:
        first = await discord.slash("retrain", **LONG_JOB)
        progress = await discord.message(first, "left at most")
        await discord.message(await discord.slash("retrain", **LONG_JOB), "training already")
        queued = await discord.slash("retrain", guild=2, **LONG_JOB)
        await discord.message(queued, "1 ahead")
        await discord.message(await discord.slash("poem", text="春"), "春")
        (first_trainer,) = psutil.Process(bot.pid).children()

        cancel = progress["components"][0]["components"][0]["custom_id"]
        await discord.message(await discord.press(cancel, progress, guild=3), "no training")
        await discord.press(cancel, progress)
        await discord.message(first, "was cancelled")
        assert not first_trainer.is_running()

        await discord.message(queued, "Found 2,000 poems")
        (second_trainer,) = psutil.Process(bot.pid).children()
        second_trainer.kill()
        await discord.message(queued, "was killed")
        await assert_all_is_well(discord, data_dir)


@pytest.mark.parametrize("stop", ["kill", "terminate"])
async def test_a_job_dies_with_the_bot_and_is_reported_on_its_return(discord, data_dir, stop):
    async with discord.bot() as bot:
        await discord.message(await discord.slash("retrain", **LONG_JOB), "Found")
        (trainer,) = psutil.Process(bot.pid).children()
        getattr(bot, stop)()
        await bot.wait()
    await asyncio.to_thread(wait_until_ended, trainer)
    async with discord.bot():
        await discord.message("101", "interrupted")
        await assert_all_is_well(discord, data_dir)


def wait_until_ended(process):
    """An orphan stays a zombie where the first process does not reap, as in some containers."""
    for _ in range(300):
        if not psutil.wait_procs([process], timeout=0.1)[1] or process.status() == "zombie":
            return
    pytest.fail("The trainer outlived the bot.")
