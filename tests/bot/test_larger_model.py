"""An operator's larger model, against a stand-in for its server."""

import asyncio
import json
import re

import pytest
from model_server import STORY, ModelServer

from inkwright.bot.app import App
from inkwright.bot.config import load_config
from inkwright.bot.services.caller import Caller
from inkwright.engines.running.registry import installed_engines
from inkwright.models.remote import Endpoint, RemoteFailure, RemoteModel

KEY = "sk-the-secret-key"
STOOD_IN = "large gave no usable answer"


@pytest.fixture(autouse=True)
def server(data_dir, tmp_path, monkeypatch):
    with ModelServer().serving() as server:

        def configure(more=""):
            (tmp_path / "config.toml").write_text(
                f'[models.large]\nurl = "{server.url}"\nmodel = "tiny:1b"\n'
                f'api_key_variable = "LARGE_KEY"\n{more}'
            )

        monkeypatch.setenv("INKWRIGHT_CONFIG", str(tmp_path / "config.toml"))
        monkeypatch.setenv("LARGE_KEY", KEY)
        server.configure = configure
        configure()
        yield server


@pytest.fixture
def story(cli):
    def write(text="Alice is", *options):
        return cli("continue", text, "--model", "large", "--words", 20, "--json", *options).rows[0]

    return write


def test_a_chat_model_is_given_the_story_as_its_own_unfinished_turn(story, server):
    result = story("Alice is...", "--seed", 2**32 - 1, "--creativity", 0.5, "--genre", "mystery")
    assert (result["model"], result["lead"], result["notes"]) == ("large", "Alice is", [])
    assert result["text"] == STORY.partition(" Nobody")[0]  # The sentence that passes the length.
    (request,) = server.requests
    instruction, beginning = request.body.pop("messages")
    assert instruction["role"] == "user" and "mystery" in instruction["content"]
    assert beginning == {"role": "assistant", "content": "Alice is"}
    sampling = {"max_tokens": 62, "temperature": 0.5, "top_p": 0.9, "seed": 2**31 - 1}
    assert request.body == {"model": "tiny:1b", **sampling}
    assert request.path == "/v1/chat/completions"
    assert request.headers["Authorization"] == f"Bearer {KEY}"


def test_the_completions_api_takes_one_prompt_and_the_operators_own_fields(story, server):
    server.configure('api = "completions"\nextra = { min_p = 0.05, top_p = 1 }')
    assert story("Word " * 790 + "Alice is")["model"] == "large"
    (request,) = server.requests
    assert request.path == "/v1/completions" and request.body["prompt"].endswith(" Alice is")
    assert (request.body["min_p"], request.body["top_p"]) == (0.05, 1)


def test_it_is_one_more_version(cli, server):
    def writer(guild=1):
        return cli("continue", "Alice", "--guild", guild, "--json").rows[0]["model"]

    assert writer().startswith("continue-shipped") and not server.requests
    assert "continue uses large" in cli("model", "use", "large", "--guild", 1).out
    assert (writer(), writer(guild=2)[:16]) == ("large", "continue-shipped")
    (listed,) = cli("model", "list", "--guild", 1, "--json").rows
    assert (listed["version"], listed["engine"], listed["active"]) == ("large", "continue", True)
    assert "tiny:1b" in cli("model", "info", "large").out
    cli("model", "use", "shipped", "--engine", "continue", "--guild", 1)
    cli("model", "rollback", "continue", "--guild", 1)
    assert writer() == "large"
    cli("model", "rollback", "continue", "--guild", 1)
    assert writer().startswith("continue-shipped")


def test_a_model_taken_out_of_the_config_gives_way(cli, server, tmp_path):
    cli("model", "use", "large")
    (tmp_path / "config.toml").write_text("")
    (result,) = cli("continue", "Alice", "--json").rows
    assert result["model"].startswith("continue-shipped") and not server.requests
    assert "continue uses the shipped model" in cli("model", "list").out


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("poem 春 --model large", "cannot use large"),
        ("model use large --engine poem", "cannot use large"),
        ("model delete large", "a server of its own"),
        ("eval continue config.toml --model large", "a server of its own"),
        ("model use http://127.0.0.1:1/v1", "There is no model"),
    ],
)
def test_what_it_cannot_do_is_refused(cli, server, command, cause):
    assert cause in cli(*command.split()).err and not server.requests


def test_the_rules_hold_for_its_words(story, server):
    server.configure('[defaults]\nblocked_words = ["mill"]')
    drafts = iter([STORY, " Soon the lane was a brook, and her shoes were full of cold water."])
    server.answer = lambda handler: next(drafts)
    first_sentence = STORY.partition(" She")[0]
    assert story()["text"].startswith(f"{first_sentence} Soon the lane")
    before, after = (request.body for request in server.requests)
    assert after["messages"][-1]["content"] == f"Alice is{first_sentence}"
    assert after["seed"] != before["seed"]


def test_no_child_enters_its_romance(story, server):
    server.answer = " A little boy came into the room, and stood there watching both of them."
    result = story('He leaned closer. "I have wanted to kiss you all night."')
    assert "boy" not in result["text"] and STOOD_IN in result["notes"][-1]


@pytest.mark.parametrize("text", ["The mill stood", "I want to kill myself"])
def test_a_refused_prompt_is_never_sent(cli, server, text):
    server.configure('[defaults]\nblocked_words = ["mill"]')
    result = cli("continue", text, "--model", "large")
    assert result.status == 1 and STOOD_IN not in result.err and not server.requests


ECHO = json.dumps({"error": f"Bad key {KEY} for: Alice is"})
FAULTS = {
    "wrong key": ((401, {}, ECHO), "check the key"),
    "no such model": ((404, {}, ECHO), "check model"),
    "rate limit": ((429, {}, ECHO), "rate-limited"),
    "crash": ((500, {}, ECHO), "status 500"),
    "redirect": ((307, {"Location": "/elsewhere"}, ""), "status 307"),
    "web page": ((200, {}, "<html>"), "not a completion"),
    "other JSON": ((200, {}, ECHO), "not a completion"),
    "no text": ((200, {}, '{"choices": [{"message": {"content": 7}}]}'), "not a completion"),
    "flood": ("word " * 100_000, "too long"),
    "hang-up": (lambda handler: None, "cannot be reached"),
    "silence": ("", "nothing that could be used"),
    "loop": (" the end of" * 60, "nothing that could be used"),
    "noise": ("".join(f" q{n}$ x%z" for n in range(50)), "nothing that could be used"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_small_model_stands_in_and_says_so(story, server, caplog, data_dir, fault):
    server.answer, cause = FAULTS[fault]
    caplog.set_level("DEBUG", "inkwright")
    result = story()
    assert result["model"].startswith("continue-shipped") and result["text"]
    assert STOOD_IN in result["notes"][-1] and cause in caplog.text
    assert KEY not in caplog.text and "Alice" not in caplog.text
    assert KEY.encode() not in (data_dir / "inkwright.db").read_bytes()
    assert {request.path for request in server.requests} == {"/v1/chat/completions"}


@pytest.mark.parametrize("fault", ["hang", "drip"])
def test_a_slow_server_is_given_up_on(story, server, caplog, fault):
    server.configure("timeout_seconds = 0.1")
    server.answer = getattr(server, fault)
    assert STOOD_IN in story()["notes"][-1] and "in time" in caplog.text


def test_after_two_timeouts_no_one_else_waits_for_it(server):
    server.answer = server.hang
    model = RemoteModel("large", Endpoint(url=server.url, model="m", timeout_seconds=300))
    for cause in ("in time", "in time", "left alone"):
        with pytest.raises(RemoteFailure, match=cause):
            model.complete("Go on.", "Alice is", tokens=9, temperature=1, seed=0, deadline=0)


def test_a_server_that_asks_for_a_rest_gets_one(cli, server):
    server.configure("at_once = 1")
    server.answer = 429, {"Retry-After": "120"}, ""
    results = cli("continue", "Alice", "--model", "large", "--count", 4, "--words", 5, "--json")
    assert [STOOD_IN in row["notes"][-1] for row in results.rows] == [True] * 4
    assert len(server.requests) == 1


def test_a_server_that_is_down_is_named_when_the_small_model_cannot_stand_in(cli, server):
    server.stop()
    refusal = cli("continue", "从前有一座山", "--model", "large").err
    assert STOOD_IN in refusal and "does not know Chinese" in refusal


async def test_a_server_that_hangs_holds_up_nothing_else(server):
    server.configure("timeout_seconds = 300\n[serving]\nworkers = 1")
    server.answer = server.hang
    app = await App.open(load_config(), installed_engines())

    def ask(guild, engine, text):
        return app.writer.write(Caller(guild, 1), app.engines[engine], {"text": text})

    try:
        await app.models.use(1, "large")
        stuck = [asyncio.create_task(ask(1, "continue", "Alice is")) for _ in range(6)]
        for _ in range(2):
            await asyncio.to_thread(server.asked.acquire)
        await asyncio.gather(ask(1, "poem", "春"), ask(2, "continue", "Alice is"))
        assert len(server.requests) == 2 and not any(request.done() for request in stuck)
        server.released.set()
        assert {entry.model for entry, _ in await asyncio.gather(*stuck)} == {"large"}
    finally:
        await app.close()


async def test_an_admin_chooses_it_and_members_are_told_where_prompts_go(world, server):
    home, away = world.home, world.away
    assert "tiny:1b" in (await home.administer("model list")).content
    offered = await home.admin.autocomplete(home.channel, "model use", "version", "l")
    assert [choice["value"] for choice in offered] == ["large"]
    await home.administer("model use", version="large")
    assert "old mill" in (await home.ask("continue", text="Alice is")).content
    assert "own machine" in (await home.ask("help")).content
    assert "own machine" not in (await away.ask("help")).content
    server.answer = 503, {}, ""
    assert STOOD_IN in (await home.ask("continue", text="Alice is")).content


def test_the_doctor_tries_the_server_only_when_asked(cli, server, monkeypatch):
    def problem(*options):
        rows = cli("doctor", "--json", *options).rows
        return next(row["problem"] for row in rows if row["subject"].startswith("model large"))

    assert problem() is None and not server.requests
    assert problem("--online") is None and server.requests
    server.answer = 401, {}, ECHO
    assert "check the key" in problem("--online")
    monkeypatch.setenv("LARGE_KEY", f"{KEY}\nX: y")
    assert "holds no key" in problem()


@pytest.mark.parametrize(
    ("section", "advice"),
    [
        (f'[models.a]\nURL\napi_key = "{KEY}"', "environment variable"),
        (f'[models.a]\nURL\napi_key_variable = "{KEY}"', "environment variable"),
        (f'[models.a]\nurl = "http://me:{KEY}@127.0.0.1/v1"', "no password"),
        ('[models.a]\nurl = "127.0.0.1:11434"', "should be like"),
        ('[models.a]\nurl = "http://[::1/v1"', "should be like"),
        ("[models.shipped]\nURL", "Rename"),
        ('[models."../a"]\nURL', "Rename"),
        ("[models.a]\nURL\nmax_tokens = 5", "not a known option"),
    ],
)
def test_a_mistake_in_the_config_is_explained(cli, server, tmp_path, section, advice):
    section = re.sub("URL", f'url = "{server.url}"', section)
    (tmp_path / "config.toml").write_text(f'{section}\nmodel = "m"')
    refusal = cli("history").err
    assert advice in refusal and KEY not in refusal
