"""Inside a host bot, and with other people's engines."""

import asyncio
import gc
import logging
import signal
import sys
import threading
import weakref
from contextlib import asynccontextmanager
from pathlib import Path
from unittest.mock import AsyncMock

import discord
import psutil
import pytest
import simcord
from chatting import configure, labels, press
from corpora import robot_paragraphs
from discord.ext import commands
from servers import Server, last_payload

from inkwright.engines.running import executor, registry

FAULTY = """
    import threading
    from inkwright_markov import MarkovEngine

    release = threading.Event()

    class Engine(MarkovEngine):
        name = "faulty"

        def generate(self, model, request):
            if request.options.text == "hang":
                release.wait()
            if request.options.text == "stop":
                next(iter([]))
            raise ValueError(request.options.text)
"""

CHANT = """
    from typing import Literal

    from inkwright_markov import MarkovEngine, MarkovOptions
    from inkwright.engines.protocol import NotLearned
    from inkwright.engines.traits import Traits

    class Options(MarkovOptions, frozen=True):
        mode: Literal["soft", "loud"] = "soft"
        twice: bool = False

    class Engine:
        name, description, options = "chant", "Chant", Options
        shipped_model, load = MarkovEngine.shipped_model, MarkovEngine.load
        traits = Traits(
            part_of="markov",
            examples={"text:Go": "Say it proudly"},
            message_menu="Chant it",
            choice_labels={"loud": "Very loud"},
            title_format="~{}~",
            views={"Length": lambda result: f"{len(result.text.split())} words"},
        )

        def generate(self, model, request):
            if request.options.mode == "soft" and "orbited" in model:
                raise NotLearned("Robots cannot whisper.")
            result = MarkovEngine().generate(model, request)
            return result.model_copy(update={"title": request.options.mode, "chart": "x"})
"""


@pytest.fixture(autouse=True)
def modules_restored():
    """Unloading an extension purges its modules, which the other tests have imported."""
    loaded = {name: module for name, module in sys.modules.items() if name.startswith("inkwright")}
    yield
    for name in [name for name in sys.modules if name.startswith("inkwright.bot")]:
        del sys.modules[name]
    sys.modules.update(loaded)
    sys.modules["inkwright"].bot = loaded["inkwright.bot"]


@pytest.fixture
def hosting(tmp_path, monkeypatch):
    @asynccontextmanager
    async def host(config=""):
        (tmp_path / "inkwright.toml").write_text(config)
        monkeypatch.setenv("INKWRIGHT_CONFIG", str(tmp_path / "inkwright.toml"))
        bot = commands.Bot(commands.when_mentioned, intents=discord.Intents(guilds=True))
        async with simcord.run(bot, settle_timeout=60) as env:
            try:
                yield bot, env, Server(env)
            finally:
                await bot.remove_cog("Inkwright")

    return host


async def load(bot):
    await bot.load_extension("inkwright.bot")
    await bot.tree.sync()


async def test_reloads_leave_nothing_behind_and_the_host_alone(hosting, install, data_dir):
    install("markov")
    async with hosting() as (bot, env, server):

        def the_hosts_own():
            listeners = {event: found[:] for event, found in bot.extra_events.items() if found}
            logs = logging.root.handlers[:], logging.root.level
            views = dict(bot._connection._view_store._dynamic_items), bot.persistent_views
            tree = bot.tree.get_commands(), bot.tree.on_error, bot.tree.translator
            return listeners, logs, views, tree, signal.getsignal(signal.SIGTERM)

        before, threads, apps = the_hosts_own(), set(threading.enumerate()), []
        await bot.load_extension("inkwright.bot")
        assert not [request for request in env.http_requests if request.path.endswith("/commands")]
        await bot.tree.sync()
        for _ in range(5):
            apps.append(weakref.ref(bot.get_cog("Inkwright").app))
            await bot.reload_extension("inkwright.bot")
            assert "keeper" in (await server.ask("markov", text="The keeper")).content
        assert last_payload(env)["allowed_mentions"] == {"parse": []}
        await bot.unload_extension("inkwright.bot")

        assert the_hosts_own() == before
        for thread in set(threading.enumerate()) - threads:
            if not thread.name.startswith("asyncio"):  # The loop's own pool.
                await asyncio.to_thread(thread.join, 5)
                assert not thread.is_alive(), thread
        assert not [f for f in psutil.Process().open_files() if f.path.startswith(str(data_dir))]
        gc.collect()
        assert [app() for app in apps] == [None] * 5


async def test_a_clash_of_names_is_explained_and_the_config_resolves_it(hosting, tmp_path):
    async with hosting() as (bot, _, server):

        @bot.tree.command(name="help")
        async def hosts_help(interaction: discord.Interaction):
            await interaction.response.send_message("the host's")

        with pytest.raises(commands.ExtensionFailed, match=r"named help.*\[commands\]"):
            await load(bot)
        assert bot.tree.get_commands() == [hosts_help]

        renaming = '[commands]\nhelp = "inkhelp"\npoem = "verse"\ncheck = false'
        (tmp_path / "inkwright.toml").write_text(renaming)
        await load(bot)
        assert (await server.ask("help")).content == "the host's"
        shown = (await server.ask("inkhelp")).content
        assert "/verse text:" in shown and "/check" not in shown
        await configure(server, channels=server.guild.create_text_channel("other").id)
        assert "/inkhelp lists" in (await server.ask("verse", text="春")).content
        assert {"poem", "check"}.isdisjoint(server.member.available_commands(server.channel))


async def test_a_command_that_is_left_out_takes_its_message_menu_with_it(hosting):
    async with hosting("[commands]\ncontinue = false") as (bot, _, _):
        await load(bot)
        assert "Continue this" not in [command.name for command in bot.tree.get_commands()]


async def test_a_refusal_to_train_names_commands_as_the_config_does(hosting):
    async with hosting('[commands]\nmodel = "brain"') as (bot, _, server):
        await load(bot)
        bot.get_cog("Inkwright").app.training.jobs.add = AsyncMock(return_value=False)
        refusal = await server.administer("retrain", engine="poem", corpus=("a.txt", b"a"))
        assert "/brain cancel" in refusal.content


def test_a_switch_that_is_left_out_at_the_command_line_has_its_configured_value(cli, install):
    install("markov")
    install("chant", CHANT)
    Path("config.toml").write_text("[defaults.markov]\ntwice = true")
    cli("chant", "The")
    assert cli("history", "--json").rows[0]["options"]["twice"] is True
    assert cli("markov", "The").status == 0


def test_a_trained_model_is_kept_however_long_its_samples_are(cli, install):
    install("markov")
    Path("robots.txt").write_text("\n".join(robot_paragraphs()))
    wordy = """
        from pathlib import Path
        from inkwright_markov import MarkovEngine

        class Engine(MarkovEngine):
            name = "wordy"
            shipped_model = Path(__file__).parent
            (shipped_model / "text.txt").write_text("long" * 1000 + " " + "long" * 1000)
            (shipped_model / "manifest.json").write_text('{"engine": "wordy", "version": "1"}')
    """
    install("wordy", wordy)
    assert cli("train", "wordy", "robots.txt", "--json").rows[0]["activated"]


def test_the_example_refuses_a_prompt_with_a_blocked_word(cli, install):
    install("markov")
    Path("config.toml").write_text('[defaults]\nblocked_words = ["turnip"]')
    assert "blocked" in cli("markov", "The TURNIPS").err


async def test_a_third_partys_engine_gets_settings_the_log_and_retraining(hosting, install):
    install("markov")
    async with hosting("[defaults.markov]\nwords = 3") as (bot, _, server):
        await load(bot)

        async def words():
            return (await server.ask("markov", text="The")).content.splitlines()[0].split()[1:]

        assert len(await words()) == 3
        await server.administer("settings set", key="markov.words", value="150")
        corpus = "robots.txt", "\n".join(robot_paragraphs()).encode()
        report = await server.administer("retrain", engine="markov", corpus=corpus)
        assert "is now active" in report.content
        assert len(trained := await words()) == 150 and {"orbited", "scanned"} & set(trained)
        assert (await server.ask("history")).content.count("markov**") == 2
        assert "/markov" in (await server.ask("help")).content


async def test_every_command_is_for_guild_installs_whatever_the_hosts_default(hosting):
    async with hosting() as (bot, env, _):
        bot.tree.allowed_installs = discord.app_commands.AppInstallationType(user=True)
        bot.tree.allowed_contexts = discord.app_commands.AppCommandContext(private_channel=True)
        await load(bot)
        (synced,) = [r.json for r in env.http_requests if r.path.endswith("/commands")]
        assert all(command["integration_types"] == [0] for command in synced)
        for command in synced:
            is_for_admins = command["name"] in ("settings", "stats", "model", "retrain")
            assert command["contexts"] == ([0] if is_for_admins else [0, 1])


async def test_a_third_partys_traits_are_obeyed_and_it_can_share_anothers_models(hosting, install):
    install("markov")
    install("chant", CHANT)
    async with hosting("[defaults.markov]\nwords = 3") as (bot, env, server):
        await load(bot)
        (synced,) = [r.json for r in env.http_requests if r.path.endswith("/commands")]
        assert "'name': 'Very loud', 'value': 'loud'" in str(synced)
        await configure(server, **{"markov.mode": "loud"})
        message = await server.member.send(server.channel, "The")
        chant = (await server.member.context_menu(server.channel, "Chant it", message)).response
        assert chant.content.startswith("**~loud~**\n".replace("~", r"\~"))
        assert labels(chant) == ["Try again", "Details", "Length", "Delete"]
        assert (await press(server.member, chant, "Length")).content == "3 words"
        assert "`/chant text:Go` Say it proudly" in (await server.ask("help")).content

        corpus = "robots.txt", "\n".join(robot_paragraphs()).encode()
        await server.administer("retrain", engine="markov", corpus=corpus)
        assert "never learned" not in (await server.ask("chant", text="The")).content
        assert "never learned" in (await server.ask("chant", text="The", mode="soft")).content


async def test_an_engine_that_raises_or_hangs_is_reported_and_the_others_go_on(
    hosting, install, monkeypatch, caplog, tmp_path
):
    install("markov")
    install("faulty", FAULTY)
    monkeypatch.setattr(executor, "_GRACE", 0.05)
    import faulty_plugin

    (tmp_path / "manifest.json").write_text('{"engine": "faulty", "version": "1"}')
    (tmp_path / "text.txt").write_text("a b")
    monkeypatch.setattr(faulty_plugin.Engine, "shipped_model", tmp_path)
    async with hosting() as (bot, _, server):
        await load(bot)
        assert "went wrong" in (await server.ask("faulty", text="my secret")).content
        assert "went wrong" in (await server.ask("faulty", text="stop")).content
        assert "ValueError" in caplog.text and "my secret" not in caplog.text

        app = bot.get_cog("Inkwright").app
        caller = sys.modules["inkwright.bot.services.caller"].Caller(1, 2)
        with monkeypatch.context() as patch:
            patch.setattr(app.writer, "_timeout", 0.05)
            for cause in ("too long", "too long", "stopped responding"):
                with pytest.raises(Exception, match=cause):
                    await app.writer.write(caller, app.engines["faulty"], {"text": "hang"})
        assert (await app.writer.write(caller, app.engines["markov"], {"text": "The"}))[1].text
        assert "faulty engine is still working" in caplog.text
        faulty_plugin.release.set()


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("broken", "import nowhere"),
        ("quitter", "raise SystemExit"),
        ("misnamed", "from inkwright_markov import MarkovEngine as Engine"),
    ],
)
def test_an_engine_that_cannot_be_loaded_leaves_the_others(
    cli, install, caplog, tmp_path, name, source
):
    install("markov")
    install(name, source)
    (tmp_path / "config.toml").write_text(f"[defaults.{name}]\nwords = 3")
    assert set(registry.engine_names()) - set(registry.installed_engines()) == {name}
    assert f"engine {name}" in caplog.text
    assert len(cli("markov", "The", "--words", 4, "--json").rows[0]["text"].split()) == 4


def test_an_engine_that_hangs_as_it_loads_is_left_out(install, monkeypatch, caplog):
    install("sleeper", "import threading; threading.Event().wait()")
    monkeypatch.setattr(registry, "_SECONDS_TO_IMPORT", 0.05)
    assert registry.installed_engines(only="sleeper") == {} and "sleeper hung" in caplog.text
