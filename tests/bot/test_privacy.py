"""The log: reading it, exporting it, and being rid of it."""

from unittest.mock import AsyncMock

import pytest
from chatting import body, choose, exported, forget, labels, press, stored_bytes

from inkwright.bot.chat.commands import history
from inkwright.bot.store.log import Entry, Scope
from inkwright.engines.protocol import Generation

pytestmark = pytest.mark.simcord(settle_timeout=60)

DAYS_AGO = "strftime('%Y-%m-%dT%H:%M:%SZ', 'now', ?)"


async def add(world, guild_id, user_id, prompt, text="ok"):
    fixed = {"engine": "continue", "model": "m", "options": {}, "asked": [], "milliseconds": 10}
    result = Generation(text=text) if text else None
    entry = Entry(guild_id=guild_id, user_id=user_id, prompt=prompt, result=result, seed=1, **fixed)
    await world.app().log.add(entry)


async def test_history_pages_through_ones_own_in_one_server(world, monkeypatch):
    home, member = world.home, world.home.member
    assert "nothing" in (await home.ask("history")).content
    for number in range(7):
        await add(world, home.guild.id, member.id, f"mine{number} " + "*" * 99, "|" * 999)
        await add(world, home.guild.id, home.admin.id, "theirs")
        await add(world, world.away.guild.id, member.id, "elsewhere")

    def shown(message):
        assert message.ephemeral and len(message.content) <= 2000
        return [line.split()[2] for line in message.content.splitlines()[::2]]

    page = await home.ask("history")
    assert shown(page) == ["mine6", "mine5", "mine4", "mine3", "mine2"]
    page = (await member.click(page, label="Older")).response
    assert shown(page) == ["mine1", "mine0"]
    rows = await exported(member, page)
    assert [row["prompt"][:5] for row in rows] == [f"mine{n}" for n in reversed(range(7))]

    monkeypatch.setattr(history, "_LARGEST_EXPORT", 4000)
    assert len(await exported(member, page)) == 2
    assert (
        "Exported 2 rows. Older ones did not fit" in (await press(member, page, "Export")).content
    )


async def test_history_opens_a_result_in_full_and_a_draft_can_still_be_posted(world):
    home = world.home
    poem = await home.ask("poem", text="春", form="五律")
    draft = await home.ask("continue", text="It was late.", words=80, private=True)
    page = await home.ask("history")
    opened = await choose(home.member, page, 1)
    assert opened.ephemeral and opened.content == poem.content
    assert "Picture" in labels(opened) and "Try again" not in labels(opened)
    posted = await press(home.member, await choose(home.member, page, 0), "Post it")
    assert not posted.ephemeral and body(posted) == body(draft)
    assert "already been posted" in (await press(home.member, draft, "Post it")).content


async def test_stats_and_the_export_cover_one_server_and_text_stays_text(world):
    home = world.home
    prompts = ["=1+1", " @SUM(A1)", "-2", '春,"秋"\r\n冬;=3', "\t=4"]
    for prompt in prompts:
        await add(world, home.guild.id, 5, prompt)
    await add(world, home.guild.id, 5, "refused", text="")
    await add(world, world.away.guild.id, 5, "elsewhere")
    stats = await home.administer("stats")
    assert "continue: 5 written, 1 refused, 10 ms" in stats.content and stats.ephemeral
    assert (await stats.attachments[0].read()).startswith(b"\x89PNG")
    rows = await exported(home.admin, stats, "Export the log")
    expected = ["'=1+1", "' @SUM(A1)", "'-2", prompts[3], "'\t=4", "refused"]
    assert [row["prompt"] for row in reversed(rows)] == expected


async def test_forget_leaves_no_trace_in_the_files(world, data_dir, sql):
    home, admin = world.home, world.home.admin
    for number in range(300):
        guild = (home.guild.id, world.away.guild.id, 0)[number % 3]
        await add(world, guild, admin.id, "a secret " * (number % 7 * 100 + 1))
        await add(world, guild, home.member.id, "harmless")
    await home.administer("settings set", key="log_days", value="9")
    story = await home.administer("continue", text="A secret door")
    await home.member.click(story, label="Go on")
    await home.member.context_menu(
        home.channel, "Continue this", await admin.send(home.channel, "A secret.")
    )
    user_id = admin.id.to_bytes(8)
    assert b"secret" in stored_bytes(data_dir) and user_id in stored_bytes(data_dir)

    question = await home.administer("forget")
    assert "301 requests of yours" in question.content and "2 results" in question.content
    assert "Nothing was deleted" in (await press(admin, question, "Keep it")).content
    assert b"secret" in stored_bytes(data_dir)
    assert "304 records" in (await forget(admin, home.channel)).content
    assert b"secret" not in stored_bytes(data_dir) and user_id not in stored_bytes(data_dir)
    assert sql("SELECT count(*), (SELECT sum(written) FROM days) FROM generations") == [(300, 300)]
    assert "no longer in the log" in (await admin.click(story, label="Go on")).response.content


async def test_the_log_expires_by_each_servers_own_setting(world, sql, data_dir):
    home, away = world.home.guild.id, world.away.guild.id
    for guild in (home, away):
        for age in (91, 89, 1):
            sql(
                "INSERT INTO generations (created_at, guild_id, engine, prompt, options, asked,"
                f" seed, milliseconds) VALUES ({DAYS_AGO}, ?, 'poem', ?, '{{}}', '[]', 0, 0)",
                *(f"-{age} days", guild, f"aged {age}"),
            )
    await world.restart()
    await world.home.administer("settings set", key="log_days", value="7")
    left = sql("SELECT guild_id, prompt FROM generations")
    assert left == [(home, "aged 1"), (away, "aged 89"), (away, "aged 1")]
    assert b"aged 91" not in stored_bytes(data_dir)


async def test_a_server_that_removed_the_bot_is_erased_but_not_one_in_an_outage(
    world, sql, data_dir
):
    home, away, bot = world.home.guild.id, world.away.guild.id, world.env.bot
    prepared, returned = 77, world.env.create_guild().id
    await world.env.settle()
    for guild in (home, away, prepared, returned):
        await add(world, guild, 5, f"from {guild}")
        sql(
            "INSERT INTO models VALUES (?, '', ?, 'poem', 1, '', 1, 1, 1, NULL)", f"m{guild}", guild
        )
        (data_dir / f"models/m{guild}").mkdir(parents=True)
    await world.home.administer("settings set", key="poem.form", value="五律")

    bot.dispatch("guild_remove", bot.get_guild(returned))
    await world.env.settle()
    bot.dispatch("guild_join", bot.get_guild(returned))
    bot._connection.parse_guild_delete({"id": home})
    bot._connection.parse_guild_delete({"id": away, "unavailable": True})
    await world.env.settle()

    async def kept_after(days):
        sql(f"UPDATE servers SET left_at = {DAYS_AGO} WHERE left_at NOT NULL", f"-{days} days")
        await bot.get_cog("Inkwright").on_ready()
        logged = {entry.guild_id for entry in await world.app().log.recent(Scope(), 9)}
        assert {folder.name for folder in data_dir.glob("models/*")} == {f"m{g}" for g in logged}
        return logged

    assert await kept_after(29) == {home, away, prepared, returned}
    assert await kept_after(31) == {away, prepared, returned}
    assert world.app().settings.changed(home) == {}
    assert home.to_bytes(8) not in stored_bytes(data_dir)


async def test_a_request_that_a_crash_left_open_is_never_shown_and_is_cleared(world, sql):
    await world.app().log.add(Entry(guild_id=1, user_id=5, engine="poem", state="open"))
    assert await world.app().log.recent(Scope(), 9, with_refusals=True) == []
    sql(f"UPDATE generations SET created_at = {DAYS_AGO}", "-2 days")
    await world.app().privacy.tidy(lambda guild_id: True)
    assert sql("SELECT * FROM generations") == sql("SELECT * FROM days") == []


async def test_a_removal_while_the_bot_was_off_is_noticed(world, sql):
    sql("INSERT INTO servers (guild_id) VALUES (123)")
    await world.restart()
    assert sql("SELECT guild_id FROM servers WHERE left_at NOT NULL") == [(123,)]


async def test_a_process_leaves_the_servers_of_other_shards_alone(world, sql, monkeypatch):
    """It would go by their settings as they were when it started."""
    own, another = 2 << 22, 3 << 22
    for guild in (own, another):
        await add(world, guild, 5, "old")
    sql("INSERT INTO settings VALUES (?, 'log_days', '365')", another)
    sql(f"UPDATE generations SET created_at = {DAYS_AGO}", "-100 days")
    monkeypatch.setattr(world.env.bot, "shard_count", 2)
    await world.env.bot.get_cog("Inkwright").on_ready()
    assert sql("SELECT guild_id FROM generations") == [(another,)]


async def test_resetting_log_days_to_fewer_deletes_at_once(world, sql):
    await world.home.administer("settings set", key="log_days", value="365")
    await add(world, world.home.guild.id, 5, "old")
    sql(f"UPDATE generations SET created_at = {DAYS_AGO}", "-100 days")
    await world.home.administer("settings reset", key="log_days")
    assert sql("SELECT * FROM generations") == []


async def test_the_log_expires_though_the_training_jobs_cannot_be_cleared_up(world, sql):
    await add(world, world.home.guild.id, 5, "old")
    sql(f"UPDATE generations SET created_at = {DAYS_AGO}", "-100 days")
    world.app().training.sweep = AsyncMock(side_effect=PermissionError)
    with pytest.raises(PermissionError):
        await world.env.bot.get_cog("Inkwright").on_ready()
    assert sql("SELECT * FROM generations") == []
