"""Stories from a real Ollama. pytest collects this file only by name, as `.ci/ollama` gives it."""

import asyncio
import os
import re

import pytest
from loopback import Discord

PROMPTS = ["Alice is", "Kael pushed open the tavern door and", "The last train had gone."]


@pytest.fixture(autouse=True)
def config(tmp_path):
    endpoint = f'url = "http://{os.environ["OLLAMA_HOST"]}/v1"\ntimeout_seconds = 300\n'
    (tmp_path / "config.toml").write_text(
        f'[models.chat]\n{endpoint}model = "smollm2-base"\n'
        f'[models.plain]\n{endpoint}model = "smollm2-base"\napi = "completions"\n'
        f'[models.absent]\n{endpoint}model = "no-such-model"\n'
    )


@pytest.mark.parametrize("name", ["chat", "plain"])
def test_it_carries_stories_on_through_either_api(cli, name):
    options = "--model", name, "--words", 20, "--seed", 1, "--json"
    results = [cli("continue", prompt, *options).rows[0] for prompt in PROMPTS]
    written = [result for result in results if result["model"] == name]
    assert len(written) >= 2  # So small a model is allowed one answer that is all debris.
    for result in written:
        text = result["text"]
        assert 10 <= len(text.split()) <= 40 and not text.strip().startswith(result["lead"])
        assert re.search(r"""[.!?…]["')]*$""", text) and not re.search("[a-z,]\n", text)


def test_a_model_that_it_lacks_is_stood_in_for(cli, caplog):
    (result,) = cli("continue", "Alice is", "--model", "absent", "--json").rows
    assert "absent gave no usable answer" in result["notes"][-1] and "404" in caplog.text


async def test_the_real_process_serves_its_story(cli, sql):
    assert (await asyncio.to_thread(cli, "model", "use", "chat")).status == 0
    async with Discord().serving() as discord, discord.bot():
        asked = [await discord.slash("continue", text=text, words=20, seed=1) for text in PROMPTS]
        replies = [(await discord.message(token))["content"] for token in asked]
    logged = sql("SELECT json_extract(result, '$.text') FROM generations WHERE model = 'chat'")
    assert len(logged) >= 2
    for (text,) in logged:
        assert " ".join(re.findall(r"\w+", text)) in " ".join(re.findall(r"\w+", " ".join(replies)))
