"""`inkwright run` as a process of its own, against the loopback stand-in."""

import asyncio
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from corpora import frontier_poems, robot_paragraphs, titled
from loopback import TOKEN, Discord, button_id

POEMS = ("poems.txt", titled(frontier_poems(600)).encode())
ENDLESS = """
    import threading
    from pathlib import Path

    from inkwright_markov import MarkovEngine

    from inkwright.engines.traits import Traits
    from inkwright.models.fitting import Progress

    class Engine(MarkovEngine):
        name, shipped_model, traits = "endless", Path(r"FOLDER"), Traits()

        def train(self, lesson, folder):
            lesson.run.report(Progress(steps=1, tokens=1, seconds=1, fraction=0.1))
            threading.Event().wait()
"""


@pytest.fixture
def long_job(install, tmp_path):
    """One that never ends by itself, however fast the machine is."""
    install("endless", ENDLESS.replace("FOLDER", str(tmp_path / "endless")))
    (tmp_path / "endless").mkdir()
    (tmp_path / "endless/manifest.json").write_text('{"engine": "endless", "version": "1"}')
    (tmp_path / "endless/text.txt").write_text("a b")
    return {"engine": "endless", "corpus": ("robots.txt", "\n".join(robot_paragraphs()).encode())}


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
            assert (await discord.suggestions("check", "form", "浣溪"))[0]["value"] == "浣溪沙"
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


async def test_a_gateway_that_is_down_at_the_start_is_waited_for(discord):
    discord.gateway_failures = 1
    async with discord.bot() as bot:
        await discord.message(await discord.slash("help"), "/poem")
        bot.terminate()
        log = (await bot.communicate())[1].decode()
    assert "Cannot reach Discord's gateway" in log and "Traceback" not in log
    assert bot.returncode == 0


async def test_shards_do_not_use_up_the_days_logins(discord, tmp_path):
    (tmp_path / "config.toml").write_text("[discord]\nshards = 8")
    discord.login_limit |= {"remaining": 104, "reset_after": 3_600_000}
    async with discord.bot(connects=False) as bot:
        await bot.stderr.readuntil(b"waits 60 minutes")
        bot.terminate()
        assert (await bot.wait(), discord.logins) == (0, [])


async def test_jobs_take_turns_and_can_be_cancelled_or_killed(discord, data_dir, long_job):
    async with discord.bot() as bot:
        first = await discord.slash("retrain", **long_job)
        progress = await discord.message(first, "left at most")
        await discord.message(await discord.slash("retrain", **long_job), "training already")
        queued = await discord.slash("retrain", guild=2, **long_job)
        await discord.message(queued, "1 ahead")
        await discord.message(await discord.slash("poem", text="春"), "春")
        (first_trainer,) = psutil.Process(bot.pid).children()

        cancel = button_id(progress, "Cancel")
        await discord.message(await discord.press(cancel, progress, guild=3), "no training")
        await discord.press(cancel, progress)
        await discord.message(first, "was cancelled")
        assert not first_trainer.is_running()

        await discord.message(queued, "left at most")
        (second_trainer,) = psutil.Process(bot.pid).children()
        second_trainer.kill()
        await discord.message(queued, "was killed")
        await assert_all_is_well(discord, data_dir)


@pytest.mark.parametrize("stop", ["kill", "terminate"])
async def test_a_job_dies_with_the_bot_and_is_reported_on_its_return(
    discord, data_dir, long_job, stop
):
    async with discord.bot() as bot:
        await discord.message(await discord.slash("retrain", **long_job), "left at most")
        (trainer,) = psutil.Process(bot.pid).children()
        getattr(bot, stop)()
        await bot.wait()
    await asyncio.to_thread(wait_until_ended, trainer)
    async with discord.bot():
        await discord.message("101", "interrupted")
        await assert_all_is_well(discord, data_dir)


def wait_until_ended(process):
    """An orphan stays a zombie where the first process does not reap, as in some containers."""
    for _ in range(1200):
        if not psutil.wait_procs([process], timeout=0.1)[1] or process.status() == "zombie":
            return
    pytest.fail("The trainer outlived the bot.")


async def test_sigterm_lets_the_replies_in_flight_finish(discord, data_dir, sql):
    async with discord.bot() as bot:
        asked = [await discord.slash("continue", text="A secret", words=300) for _ in range(8)]
        await discord.message(asked[0])
        bot.terminate()
        log = (await bot.communicate())[1].decode()
        for token in asked:
            await discord.message(token, "A secret")
    assert (bot.returncode, sql("SELECT count(result) FROM generations")) == (0, [(8,)])
    assert "secret" not in log and TOKEN not in log
    assert not (data_dir / "inkwright.db-wal").exists()


async def test_trouble_with_discord_loses_nothing_and_crashes_nothing(discord, sql):
    async def story():
        return await discord.slash("continue", text="A secret", words=3)

    async with discord.bot() as bot:
        await discord.message(await story())
        discord.failures = [(429, 0), (500, 0)]
        await discord.message(await story(), "A secret")
        unknown_interaction, expired_token, deleted_channel = (
            (404, 10062),
            (401, 50027),
            (404, 10003),
        )
        for failure in (unknown_interaction, expired_token, deleted_channel):
            discord.failures = [failure]
            await discord.message(await story(), "/history has it")

        await discord.disconnect(code=4000)
        await asyncio.wait_for(discord.ready.wait(), 120)
        await discord.message(await story(), "A secret")
        assert [login["op"] for login in discord.logins] == [2, 6]  # Identify, then resume.
        assert (len(discord.synced), sql("SELECT count(result) FROM generations")) == (1, [(6,)])

        await discord.disconnect(code=4004)  # The bot's token was reset.
        log = (await bot.communicate())[1].decode()
    assert bot.returncode == 1 and "DISCORD_TOKEN" in log.splitlines()[-1]
    assert "secret" not in log and "Traceback" not in log


async def test_the_config_turns_sharding_on(discord, tmp_path):
    (tmp_path / "config.toml").write_text('[discord]\nshards = "auto"')
    async with discord.bot():
        assert [login["d"]["shard"] for login in discord.logins] == [[0, 2], [1, 2]]
        for guild in (1, 1 << 22):
            await discord.message(await discord.slash("help", guild=guild), "/poem")


async def test_a_host_with_its_own_bot_and_models_modules_can_write_and_train(discord, tmp_path):
    page = (Path(__file__).parents[2] / "docs/plugin.md").read_text("utf-8")
    host = 'open("runs", "a").write("x")\n' + re.findall("```python\n(.*?)```", page, re.S)[0]
    (tmp_path / "bot.py").write_text(host)
    (tmp_path / "models.py").write_text("raise ImportError('This is the host\\'s own.')")
    async with discord.bot(script=str(tmp_path / "bot.py")):
        await discord.message(await discord.slash("poem", text="春"), "春")
        dry_run = await discord.slash("retrain", engine="poem", corpus=POEMS, dry_run=True)
        await discord.message(dry_run, "dry run")
    assert (tmp_path / "runs").read_text() == "x"
