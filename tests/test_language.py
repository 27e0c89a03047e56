"""Everything that a Discord user can be told has a translation, with the same blanks."""

import ast
import tomllib
from pathlib import Path
from string import Formatter

import discord
import pytest
from discord.ext import commands

from inkwright.bot.chat.cog import Inkwright
from inkwright.bot.chat.translator import Translator
from inkwright.bot.config import load_config
from inkwright.engines.protocol import Illustrator, Learner
from inkwright.engines.traits import traits_of
from inkwright.language import say, speaking

ROOT = Path(__file__).parent.parent
PARTS = [tomllib.loads(part.read_text("utf-8")) for part in ROOT.glob("inkwright/chinese/*")]
CATALOGUE = {english: text for part in PARTS for english, text in part.items()}
# Only the operator reads these, in English.
OPERATORS = "bot/cli/ bot/app.py bot/config.py bot/chat/standalone.py bot/chat/cog.py".split()
OPERATORS += ["bot/chat/tree.py", "bot/services/backup.py"]


def messages_in_the_source():
    for path in sorted(
        p for top in ("bot", "engines", "models") for p in (ROOT / top).rglob("*.py")
    ):
        if path.relative_to(ROOT).as_posix().startswith(tuple(OPERATORS)):
            continue
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in (
                "say",
                "InkwrightError",
                "GentleRefusal",
                "NotLearned",
                "Busy",
            ):
                assert not isinstance(node.args[0], ast.JoinedStr), f"{path}:{node.lineno}"
                if isinstance(node.args[0], ast.Constant):
                    yield node.args[0].value


@pytest.fixture
async def offered():
    """The names and descriptions that Discord is sent, and those that autocomplete shows."""
    strings = set()

    class Recording(Translator):
        async def translate(self, string, locale, context):
            is_description = "description" in context.location.name
            strings.add(("" if is_description else "name:") + string.message)

    bot = commands.Bot("!", intents=discord.Intents.none(), help_command=None)
    await bot.add_cog(cog := Inkwright(bot, load_config()))
    for command in bot.tree.get_commands():
        await command.get_translated_payload(bot.tree, Recording())
    strings |= {setting.parameter.description for setting in cog.app.settings.known.values()}
    for engine in cog.app.engines.values():
        traits = traits_of(engine)
        strings |= {*traits.examples, *traits.examples.values(), *traits.views, traits.chart_label}
        if isinstance(engine, Learner):
            strings.add(engine.measure.replace("_", " "))
        if isinstance(engine, Illustrator):
            for field in traits.picture_options.model_fields.values():
                strings |= {
                    field.title,
                    field.title if field.annotation is bool else field.description,
                }
    await bot.remove_cog("Inkwright")
    return strings


async def test_no_translation_is_missing_and_none_is_left_over(offered):
    wanted = offered | set(messages_in_the_source())
    assert sorted(wanted - CATALOGUE.keys()) == []
    assert sorted(CATALOGUE.keys() - wanted) == []


def test_a_translation_has_the_blanks_of_its_original():
    def blanks(template):
        return {
            (name, spec)
            for _, name, spec, _ in Formatter().parse(template)
            if name and "|" not in spec
        }

    assert [english for english, text in CATALOGUE.items() if blanks(english) != blanks(text)] == []


def test_a_number_chooses_its_noun():
    template = "{count:,} {count:poem|poems}"
    said = [say(template, count=count) for count in (0, 1, 1000)]
    assert said == ["0 poems", "1 poem", "1,000 poems"]


def test_traditional_chinese_uses_its_own_words_but_leaves_the_users_alone():
    with speaking("zh-TW"):
        assert say("{name} is empty.", name="简体{x}.txt") == "简体{x}.txt 是空的。"
        assert "「管理伺服器」權限" in say(
            "That is for a server's admins: it needs the Manage Server permission."
        )
        assert "只有你" in say("Add {option} for a draft that only you see.", option="")
        assert say("A plugin's own {words}") == "A plugin's own {words}"
