"""What `/retrain` tells an admin about their files and their model."""

import pytest
import saving
from corpora import frontier_poems, robot_paragraphs, titled

from inkwright.bot import reports

pytestmark = pytest.mark.simcord(settle_timeout=180)


async def test_several_files_make_one_model_with_a_name_and_a_plain_result(world):
    home, poems = world.home, frontier_poems()
    files = {
        "corpus": ("poems.txt", titled(poems[:100]).encode()),
        "corpus2": ("poems.txt", titled(poems[100:150]).encode()),
        "corpus3": ("more.docx", saving.docx(poems[150:])),
    }
    report = await home.administer("retrain", engine="poem", name="Frontier", steps=6, **files)
    first, plain, small, *rest = report.content.splitlines()
    assert first.startswith("**Frontier (poem-") and "is now active" in first
    assert plain.startswith("It fits your text") and "% better" in plain
    assert small.startswith("-# Held-out perplexity")
    assert any(line.startswith("Found 200 poems") and "Layout: lines" in line for line in rest)
    assert "Frontier" in (await home.administer("model list")).content
    again = await home.administer("retrain", engine="poem", name="frontier", **files)
    assert "already" in again.content
    everyones = await reports.job_status(world.app(), None)
    assert f"server {home.guild.id} poem: Frontier" in everyones
    assert "Frontier" not in await reports.job_status(world.app(), world.away.guild.id)


async def test_a_stop_comes_with_its_report_but_never_shows_a_blocked_word(world):
    await world.home.administer("settings set", key="blocked_words", value="gadzooks")
    story = robot_paragraphs(12)
    rows = ["# Gadzooks", "Gadzooks, said the robot.", *story, *(f"â€ {text}" for text in story)]
    corpus = "story.txt", "\n".join(rows).encode()
    report = (await world.home.administer("retrain", engine="continue", corpus=corpus)).content
    assert "set layout to lines to accept that" in report
    assert "garbled by a wrong encoding: 12, like “â€ " in report
    assert "gadzooks" not in report.lower() and "it has a blocked word" in report


def test_a_result_in_plain_words():
    said = [reports.gain(100, after) for after in (92, 99.9, 130, 900, 0.1)]
    wanted = ["8% better", "about as well", "30% worse", "much worse", "99% better"]
    assert all(words in sentence for words, sentence in zip(wanted, said, strict=True))
