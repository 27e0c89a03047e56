import json
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from corpora import TOWER, robot_paragraphs

from inkwright.bot.config import Config, load_config

COMMITTED_CONFIG = Path(__file__).parents[2] / "config.toml"


@pytest.mark.parametrize("command", [("poem", "春"), ("continue", "Alice is...")])
def test_each_of_many_results_is_written_again_by_its_seed(cli, command):
    many = cli(*command, "--count", 4, "--seed", 7, "--json").rows
    assert many == cli(*command, "--count", 4, "--seed", 7, "--json").rows
    assert len({row["text"] for row in many}) == 4
    assert cli(*command, "--seed", many[2]["seed"], "--json").rows == [many[2]]


def test_every_prompt_and_generation_is_logged(cli, data_dir):
    (poem,) = cli("poem", "春", "--form", "五绝", "--guild", 5, "--json").rows
    injection = "Robert'); DROP TABLE generations;--"
    (story,) = cli("continue", injection, "--json").rows
    cli("poem", "!!!")
    newest, oldest = cli("history", "--json").rows
    assert (newest["text"], newest["prompt"]) == (story["text"], injection)
    assert (oldest["text"], oldest["seed"], oldest["engine"]) == (
        poem["text"],
        poem["seed"],
        "poem",
    )
    assert oldest["model"].startswith("poem-shipped") and oldest["milliseconds"] > 0
    assert oldest["options"]["form"] == "五绝"
    assert cli("history", "--guild", 5, "--json").rows == [oldest]
    assert cli("history", "--limit", 1, "--json").rows == [newest]
    with closing(sqlite3.connect(data_dir / "inkwright.db")) as database:
        refused = database.execute("SELECT prompt FROM generations WHERE refusal NOT NULL")
        assert refused.fetchall() == [("!!!",)]


def test_a_poem_is_still_written_when_the_log_cannot_be(cli, data_dir, caplog):
    cli("history")
    with closing(sqlite3.connect(data_dir / "inkwright.db")) as database:
        database.execute(
            "CREATE TRIGGER full BEFORE INSERT ON generations BEGIN SELECT RAISE(FAIL, 'full'); END"
        )
    assert "春" in cli("poem", "春").out
    assert "was not logged" in caplog.text


def test_check_exits_zero_whenever_it_could_judge(cli):
    good, bad = cli("check", TOWER, "--json"), cli("check", TOWER.replace("河", "水"), "--json")
    assert (good.status, good.rows[0]["regulated"]) == (0, True)
    assert (bad.status, bad.rows[0]["regulated"], bad.rows[0]["faults"][0]["line"]) == (0, False, 2)


def test_eval_gives_each_engines_measure(cli, tmp_path):
    (tmp_path / "poem.txt").write_text(TOWER, "utf-8")
    story = "Once upon a time there was a little girl who lived in a wood.\n"
    (tmp_path / "story.txt").write_text(story)
    (tmp_path / "noise.txt").write_text(story[::-1])
    assert 10 < cli("eval", "poem", "poem.txt", "--json").rows[0]["perplexity"] < 300
    scores = [cli("eval", "continue", f, "--json").rows[0] for f in ("story.txt", "noise.txt")]
    assert 0.2 < scores[0]["bits_per_byte"] < 1.5 < 3 < scores[1]["bits_per_byte"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run"], "Set DISCORD_TOKEN"),
        (["run", "--config", "nowhere.toml"], "nowhere.toml"),
        (["poem", "春", "--pinyin"], "Name a PNG file"),
        (["poem", "春", "--picture", "a.jpg"], "Name a PNG file"),
        (["model", "delete", "shipped"], "part of Inkwright"),
        (["poem", "春", "--creativity", "nan"], "creativity should be"),
        (["poem", "春", "--form", "sonnet"], "No form or tune"),
        (["poem", "春", "--model", "../other"], "no model"),
        (["poem", "春", "--count", "0"], "--count"),
        (["continue", "a" * 4001], "at most 4000"),
        (["continue"], "TEXT"),
        (["train", "poem", "nowhere.txt"], "does not exist"),
        (["train", "essay", __file__], "poem"),
        (["train", "poem", __file__, "--preset", "huge"], "classic"),
        (["train", "poem", __file__, "--output", "."], "not empty"),
        (["train", "poem", __file__, "--output", f"{__file__}/m"], "Cannot write"),
        (["train", "poem", __file__], "is a .py file"),
        (["backup", "copy"], "no database"),
        (["model", "rollback", "poem"], "no earlier"),
    ],
)
def test_a_refusal_is_one_sentence_and_a_failure(cli, arguments, cause):
    result = cli(*arguments)
    assert (bool(result.status), result.out) == (True, "")
    assert cause in result.err and result.err.count("\n") == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[serving", "Fix the TOML"),
        ("[serving]\nworkers = 0", "serving.workers should be"),
        ("[serving]\nworkres = 2", "serving.workres is not a known option"),
        ('token = "secret"', "DISCORD_TOKEN"),
        ('[defaults.poem]\nform = "ode"', "[defaults] in the config file: No form"),
        ("[defaults]\nvolume = 11", "volume is not a setting"),
    ],
)
def test_a_bad_config_file_says_what_to_fix(cli, tmp_path, content, cause):
    (tmp_path / "config.toml").write_text(content)
    result = cli("poem", "春")
    assert result.status and cause in result.err
    assert result.err.count("\n") == 1 and "secret" not in result.err


def test_the_config_sets_defaults_that_options_override(cli, tmp_path):
    (tmp_path / "config.toml").write_text('[defaults.poem]\nform = "五律"', "utf-8-sig")
    assert cli("poem", "春", "--json").rows[0]["summary"].startswith("五律")
    assert cli("poem", "春", "--form", "七绝", "--json").rows[0]["summary"].startswith("七绝")
    assert (
        cli("poem", "朝辞白帝彩云间", "--mode", "opening", "--json").rows[0]["summary"][0] == "七"
    )


def test_the_committed_config_states_the_real_defaults(cli):
    committed = load_config(COMMITTED_CONFIG)
    assert (committed.serving, committed.retrain) == (Config().serving, Config().retrain)
    for prompt in (("poem", "春"), ("continue", "Alice")):
        cli(*prompt)
        cli(*prompt, "--config", COMMITTED_CONFIG)
        configured, bare = cli("history", "--limit", 2, "--json").rows
        assert configured["options"] == bare["options"]


def test_writing_imports_neither_tensorflow_nor_discord_and_prints_nothing_else():
    script = (
        "import sys; from inkwright.bot.cli.main import run_command_line as run;"
        "run(['poem', '春', '--json']); run(['continue', 'Alice', '--json']);"
        "assert not {'tensorflow', 'keras', 'discord'} & set(sys.modules)"
    )
    finished = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert (len(finished.stdout.splitlines()), finished.stderr) == (2, b"")


def test_a_dry_run_reports_and_trains_nothing(cli, poem_file):
    (report,) = cli("train", "poem", poem_file, "--dry-run", "--json").rows
    assert (report["documents"], report["activated"]) == (200, False)
    assert cli("model", "list", "--json").rows == []


def test_the_same_seed_and_steps_give_the_same_weights(cli, poem_file, tmp_path):
    def weights(folder, seed):
        options = ["--preset", "small-gru", "--steps", 3, "--seed", seed, "--output", folder]
        cli("train", "poem", poem_file, *options)
        return (tmp_path / folder / "weights.safetensors").read_bytes()

    assert weights("a", 1) == weights("b", 1) != weights("c", 2)


def test_a_better_model_becomes_active_and_versions_can_be_chosen(cli, poem_file, data_dir):
    def serving(*scope):
        return cli("poem", "月", "--json", *scope).rows[0]["model"]

    shipped, original = serving(), poem_file.read_bytes()
    (good,) = cli("train", "poem", poem_file, "--steps", 20, "--json").rows
    assert good["activated"] and good["after"] < good["before"] / 2
    assert serving() == serving("--guild", 9) == good["version"]
    assert poem_file.read_bytes() == original

    (poor,) = cli("train", "poem", poem_file, "--preset", "small-gru", "--steps", 1, "--json").rows
    assert not poor["activated"] and poor["before"] == pytest.approx(good["after"])
    assert serving() == good["version"]
    assert serving("--model", poor["version"]) == poor["version"]

    assert cli("model", "use", poor["version"], "--guild", 9).status
    cli("model", "use", poor["version"])
    assert "in use" in cli("model", "delete", poor["version"]).err
    cli("model", "reset", "poem")
    assert serving() == shipped
    cli("model", "rollback", "poem")
    assert serving() == poor["version"]

    (data_dir / "models" / poor["version"] / "weights.safetensors").write_bytes(b"")
    (stand_in,) = cli("poem", "月", "--json").rows
    assert stand_in["model"] == good["version"] and "could not be loaded" in stand_in["notes"][0]
    cli("model", "rollback", "poem")
    cli("model", "delete", poor["version"])
    assert [path.name for path in (data_dir / "models").iterdir()] == [good["version"]]
    assert not [*(data_dir / "jobs").iterdir(), *data_dir.glob("checkpoints/*/*")]


def test_the_classic_poem_preset_trains_and_writes(cli, poem_file):
    trained = cli("train", "poem", poem_file, "--preset", "classic", "--steps", 10, "--output", "m")
    assert "Nothing was activated" in trained.out and "% done" in trained.err
    (poem,) = cli(
        "poem", "铁马", "--mode", "opening", "--model", "m", "--form", "free", "--json"
    ).rows
    assert poem["text"].startswith("铁马") and poem["text"].endswith("。")
    assert cli("model", "list", "--json").rows == []


def test_the_classic_prose_preset_trains_saves_loads_and_continues(cli, tmp_path):
    (tmp_path / "robots.txt").write_text("\n".join(robot_paragraphs()))
    cli("train", "continue", "robots.txt", "--preset", "classic", "--steps", 20, "--output", "m")
    assert json.loads((tmp_path / "m/network.json").read_text())["window"] == 20
    prompt = "Alice is a little girl, who has a dream to go to visit the land in the time."
    greedy = cli("continue", prompt, "--model", "m", "--creativity", 0, "--count", 2, "--json").rows
    assert greedy[0]["text"] == greedy[1]["text"]
    words = set(re.findall(r"\w+", greedy[0]["text"]))
    assert words and words <= set(re.findall(r"\w+", " ".join(robot_paragraphs())))


def test_a_new_language_is_learned(cli, poem_file):
    assert cli("continue", "铁马金甲").status
    assert cli("train", "continue", poem_file, "--steps", 12, "--json").rows[0]["activated"]
    text = cli("continue", "铁马金甲", "--seed", 1, "--json").rows[0]["text"]
    assert len(re.findall("[\u4e00-\u9fff]", text)) > len(text) / 2
    assert not re.search("[，。\n][，。]|\n\n", text)
