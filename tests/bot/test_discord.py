"""The real cog on real discord.py, under simcord."""

import shutil
from pathlib import Path

import discord
import pytest
from chatting import body, choose, configure, labels, press, read_it_all
from corpora import TOWER, frontier_poems, robot_paragraphs, titled
from servers import last_payload

from inkwright.bot.chat import replies
from inkwright.bot.store.log import Scope
from inkwright.engines.poem.prosody.checker import check

pytestmark = pytest.mark.simcord(settle_timeout=180)

POEMS = ("塞下曲.txt", titled(frontier_poems()).encode("gbk"))
STORY = ("robots.txt", "\n".join(robot_paragraphs()).encode())


def verse(message):
    return "".join(line for line in message.content.splitlines() if line[0] not in "*-")


async def test_a_member_gets_a_poem_and_a_continuation(world):
    poem = await world.home.ask("poem", text="春")
    assert "春" in verse(poem) and not poem.ephemeral
    assert (check(verse(poem)).regulated, len(check(verse(poem)).lines)) == (True, 4)
    story = await world.home.ask("continue", text="Alice is...")
    assert story.content.startswith("**Alice is**") and len(story.content.split()) > 30
    logged = await world.app().log.recent(Scope(world.home.guild.id), 5)
    assert [(entry.prompt, entry.user_id) for entry in logged] == [
        ("Alice is...", world.home.member.id),
        ("春", world.home.member.id),
    ]


async def test_it_writes_in_a_dm_but_offers_no_admin_command(world):
    user = world.env.create_user("visitor")
    assert "春" in (await user.slash("poem", text="春")).response.content
    everyones = {"poem", "couplet", "check", "continue", "help", "history", "forget"}
    assert set(user.available_commands()) == everyones
    assert "admins" not in (await user.slash("help")).response.content


async def test_check_is_logged_and_turned_off_with_poems_but_uses_no_quota(world):
    home = world.home
    await configure(home, daily_quota=1)
    reply = await home.ask("check", text=f"登鹳雀楼 王之涣 {TOWER}")
    assert "仄仄平平仄" in reply.content and "In meter" in reply.content
    assert labels(reply) == ["Delete"] and "seed" not in reply.content
    assert "登鹳雀楼" in (await home.ask("history")).content
    await world.restart()
    assert not (await home.ask("poem", text="春")).ephemeral
    assert not (await home.ask("check", text=TOWER)).ephemeral
    await configure(home, **{"poem.book": "新韵"})
    assert "新韵" in (await home.ask("check", text=TOWER)).content
    await configure(home, **{"poem.enabled": "false"})
    for command in ("check", "couplet"):
        assert "turned off" in (await home.ask(command, text="白日依山尽")).content


@pytest.mark.parametrize("patience", [60, 0], ids=["at-once", "deferred"])
async def test_users_text_stays_text_and_refusals_stay_private(world, monkeypatch, patience):
    monkeypatch.setattr(replies, "_SECONDS_BEFORE_DEFERRING", patience)
    story = await world.home.ask("continue", text="@everyone saw [the sign](x) at the gate")
    assert r"\[the sign](x)" in story.content and "@everyone" not in story.content
    assert last_payload(world.env)["allowed_mentions"] == {"parse": []}

    refusal = await world.home.ask("check", text="no Chinese")
    assert refusal.ephemeral and "Chinese characters" in refusal.content
    assert (await world.home.ask("continue", text="Alice", private=True)).ephemeral
    assert [message.id for message in world.home.channel.history()] == [story.id]


async def test_buttons_work_after_a_restart(world):
    member = world.home.member
    poem = await world.home.ask("poem", text="秋", form="五绝", seed=1)
    assert poem.content.startswith("**《")
    await world.restart()

    another = await press(world.home.admin, poem, "Try again")
    assert "秋" in verse(another) != verse(poem) and len(verse(another)) == 24
    tones, meaning = await press(member, poem, "Tones"), await press(member, poem, "Meaning")
    assert tones.ephemeral and "平" in tones.content
    assert meaning.ephemeral and "qiū" in meaning.content
    revised = await choose(member, poem, 3)
    assert verse(revised)[:18] == verse(poem)[:18] and verse(revised) != verse(poem)


async def test_buttons_posted_under_format_2_still_work(world, data_dir, sql):
    home = world.home
    await world.env.bot.remove_cog("Inkwright")
    shutil.rmtree(data_dir)
    shutil.copytree(Path(__file__).parents[1] / "fixtures/format-2", data_dir)
    for table in ("generations", "models", "activations", "settings"):
        sql(f"UPDATE {table} SET guild_id = ?", home.guild.id)
    await world.restart()
    ids = ["again:1", "picture:1", "pinyin:1", "again:2", "follow:2"]
    view = discord.ui.View()
    for each in ids:
        view.add_item(discord.ui.Button(label=each, custom_id=f"inkwright:{each}"))
    view.stop()
    message = await world.env.bot.get_channel(home.channel.id).send("Old replies", view=view)
    answers = [await press(home.member, message, each) for each in ids]
    assert not any(each.ephemeral for each in answers)
    assert (await read_it_all(home.member, answers[-1]))[1].startswith("The robot often measured")


async def test_a_tune_is_suggested_and_its_label_will_do_for_its_value(world):
    home = world.home
    first, *_ = await home.member.autocomplete(home.channel, "poem", "form", "huanxisha")
    assert first["value"] == "浣溪沙" != first["name"]
    assert "浣溪沙" in (await home.ask("poem", text="秋", form=first["name"])).content
    (key,) = await home.admin.autocomplete(home.channel, "settings set", "key", "poem.form")
    offered = await home.admin.autocomplete(
        home.channel, "settings set", "value", "huanxisha", key=key["name"]
    )
    changed = await home.administer("settings set", key=key["name"], value=offered[0]["name"])
    assert changed.content == "`poem.form` is now 浣溪沙."
    assert "is now" not in await configure(home, **{"poem.form": "limerick"})


async def test_no_file_is_sent_before_the_interaction_is_deferred(world):
    home = world.home
    poem, story = await home.ask("poem", text="春"), await home.ask("continue", text="Alice")
    page = await home.ask("history")
    earlier = len(world.env.http_requests)
    results = [
        await home.member.click(poem, label="Picture"),
        await home.member.click(story, label="Read it all"),
        await home.member.click(page, label="Export"),
        await home.member.slash(home.channel, "continue", text="It rained on. " * 285, words=200),
        await home.admin.slash(home.channel, "stats"),
    ]
    assert all(each.response.attachments for each in results)
    first_answers = [r.json for r in world.env.http_requests[earlier:] if "callback" in r.path]
    deferral = discord.InteractionResponseType.deferred_channel_message.value
    assert [answer["type"] for answer in first_answers] == [deferral] * 5


async def test_settings_apply_to_one_server_and_last(world):
    home, away = world.home, world.away
    poem = await home.ask("poem", text="春")
    await home.administer("settings set", key="poem.form", value="五律")
    await home.administer("settings set", key="blocked_words", value="风，dragon")
    await world.restart()
    assert len(verse(await home.ask("poem", text="春"))) == 48
    assert len(verse(await away.ask("poem", text="春"))) == 32
    assert "blocked" in (await home.ask("continue", text="A Dragon came")).content
    assert "blocked" in (await home.ask("check", text="春風")).content
    shown = (await home.administer("settings show")).content
    assert "`poem.form`: 五律\n" in shown and "`continue.words`: 60 (default)" in shown

    refused = await home.administer("settings set", key="continue.words", value="9000")
    assert refused.ephemeral and "500" in refused.content
    await home.administer("settings set", key="poem.enabled", value="off")
    assert "turned off" in (await press(home.member, poem, "Try again")).content
    await home.administer("settings reset", key="poem.enabled")
    assert len(verse(await home.ask("poem", text="春"))) == 48
    offered = await home.admin.autocomplete(home.channel, "settings set", "key", "creat")
    assert {choice["value"] for choice in offered} == {"poem.creativity", "continue.creativity"}


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("retrain", {"engine": "poem", "corpus": POEMS}),
        ("settings set", {"key": "poem.form", "value": "五律"}),
        ("model reset", {"engine": "poem"}),
        ("stats", {}),
    ],
)
async def test_a_non_admin_is_refused_even_where_the_command_is_shown(world, command, options):
    home = world.home
    synced = {each.name: each for each in await world.env.bot.tree.fetch_commands()}
    home.guild.set_command_permissions(synced[command.split()[0]], {home.member: True})
    refusal = await home.ask(command, **options)
    assert refusal.ephemeral and "Manage Server" in refusal.content


@pytest.mark.parametrize(
    ("engine", "corpus", "prompt"), [("poem", POEMS, "月"), ("continue", STORY, "The robot")]
)
async def test_retraining_changes_one_server_lasts_and_can_be_undone(world, engine, corpus, prompt):
    home, away = world.home, world.away

    async def outputs():
        return [body(await s.ask(engine, text=prompt, seed=1)) for s in (home, away)]

    before, _ = await outputs()
    report = await home.administer("retrain", engine=engine, corpus=corpus, steps=2)
    assert "is now active" in report.content and "Before:" in report.content
    assert [attachment.filename for attachment in report.attachments] == ["loss.png"]
    after, elsewhere = await outputs()
    assert after != before == elsewhere

    await world.restart()
    assert await outputs() == [after, before]
    version = report.components[0]["components"][0]["custom_id"].rpartition(":")[2]
    assert version in (await home.administer("model list")).content
    assert "Fine-tuned" in (await home.administer("model info", version=version)).content
    assert version not in (await away.administer("model list")).content
    for command in ("model use", "model info", "model delete"):
        assert "no model" in (await away.administer(command, version=version)).content

    assert "Undone" in (await home.admin.click(report, label="Undo")).response.content
    assert await outputs() == [before, before]
    assert "nothing was undone" in (await home.admin.click(report, label="Undo")).response.content


async def test_a_file_is_explained_before_or_instead_of_training(world):
    async def retrain(corpus, **options):
        return (
            await world.home.administer("retrain", engine="poem", corpus=corpus, **options)
        ).content

    assert "Found 200 poems" in await retrain(POEMS, dry_run=True)
    assert "is empty" in await retrain(("../../@everyone.txt", b""))
    assert "over 10 MiB" in await retrain(("big.txt", bytes(11 << 20)))
    assert "No model has been trained" in (await world.home.administer("model list")).content


async def test_the_end_is_announced_in_the_channel_once_the_interaction_is_gone(world, install):
    install("markov")  # It trains in no time.
    await world.restart()
    world.env.inject_error("PATCH", "*/messages/@original", status=401, code=50027, times=None)
    home = world.home
    await home.admin.slash(home.channel, "retrain", engine="markov", corpus=STORY)
    announcement = home.channel.history()[-1]
    assert "is now active" in announcement.content
    assert last_payload(world.env)["allowed_mentions"] == {"parse": []}
    assert "Manage Server" in (await home.member.click(announcement, label="Undo")).response.content
