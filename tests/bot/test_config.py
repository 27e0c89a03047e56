"""`config.toml` and the manual keep up with what can be configured."""

import re
from pathlib import Path

from corpora import TOWER
from pydantic import BaseModel

from inkwright.bot.app import App
from inkwright.bot.config import Config, load_config
from inkwright.engines.running.registry import installed_engines
from inkwright.models.remote import Endpoint

ROOT = Path(__file__).parents[2]


def test_the_config_file_shows_every_key():
    shown = re.findall(r"^(?:# )?(\w+) = ", (ROOT / "config.toml").read_text("utf-8"), re.M)
    sections = [type(section) for _, section in Config() if isinstance(section, BaseModel)]
    keys = {key for section in (*sections, Endpoint) for key in section.model_fields}
    assert keys - set(shown) == set()


async def test_the_manual_lists_every_setting_and_no_other():
    app = await App.open(load_config(), installed_engines())
    await app.close()
    page = (ROOT / "docs/configuration.md").read_text("utf-8")
    table = page.partition("| Key | Values |")[2].partition("\n\n")[0]
    first_column = " ".join(row.split("|")[1] for row in table.strip().splitlines())
    assert set(re.findall("`(.*?)`", first_column)) == set(app.settings.known)


def test_a_part_of_an_engine_follows_that_engines_defaults_at_the_command_line(cli):
    Path("config.toml").write_text('[defaults.poem]\nbook = "新韵"', "utf-8")
    assert "新韵" in cli("check", TOWER).out
    Path("config.toml").write_text("[defaults.poem]\nenabled = false")
    assert "turned off" in cli("couplet", "海阔凭鱼跃").err
