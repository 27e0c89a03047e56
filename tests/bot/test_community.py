"""Limits, roles, languages, pictures and help, under simcord."""

import time

import discord
import pytest
import simcord
from corpora import TOWER
from servers import last_payload

pytestmark = pytest.mark.simcord(settle_timeout=60)


async def configure(server, **settings):
    for key, value in settings.items():
        reply = await server.administer("settings set", key=key, value=str(value))
    return reply.content


async def test_allowed_channels_cover_their_threads_and_hold_on_buttons_and_menus(world):
    home, member = world.home, world.home.member
    poem, message = await home.ask("poem", text="春"), await member.send(home.channel, "A door.")
    verse = home.guild.create_text_channel("verse")
    assert await configure(home, channels=f"<#{verse.id}>") == "channels is now #verse."
    refusals = [
        await home.ask("continue", text="Alice"),
        await home.ask("check", text=TOWER),
        (await member.context_menu(home.channel, "Continue this", message)).response,
        *[(await member.click(poem, label=b)).response for b in ("Try again", "Picture", "Tones")],
    ]
    assert all(each.ephemeral and "not used in this channel" in each.content for each in refusals)
    assert f"<#{verse.id}>" in (await home.ask("help")).content
    channel = world.env.bot.get_channel(verse.id)
    await channel.create_thread(name="drafts", type=discord.ChannelType.public_thread)
    for place in (verse, verse.threads[0]):
        assert "春" in (await member.slash(place, "poem", text="春")).response.content
    assert "not one channel" in await configure(home, channels=world.away.channel.id)
    home.guild.create_voice_channel("General")
    offered = await home.admin.autocomplete(
        home.channel, "settings set", "value", "gen", key="channels"
    )
    assert await configure(home, channels=offered[0]["value"]) == "channels is now #general."
    assert await configure(home, channels="general, #verse") == "channels is now #general, #verse."


async def test_a_cooldown_is_for_one_member_and_a_refusal_does_not_start_it(world, monkeypatch):
    home = world.home
    await configure(home, cooldown_seconds=60)
    assert "Chinese characters" in (await home.ask("poem", text="spring")).content
    story = await home.ask("continue", text="Alice")
    assert "try again in 60 s" in (await home.member.click(story, label="Go on")).response.content
    assert not (await home.administer("continue", text="Alice")).ephemeral
    monkeypatch.setattr(time, "time", lambda now=time.time: now() + 61)
    assert not (await home.ask("continue", text="Alice")).ephemeral


async def test_a_quota_outlasts_a_restart_and_forgetting_but_not_the_day(world, monkeypatch, sql):
    home = world.home
    await configure(home, daily_quota=2)
    story = await home.ask("continue", text="Alice")
    await world.restart()
    assert not (await home.member.click(story, label="Try again")).response.ephemeral
    await home.ask("forget")
    assert "today's 2 results" in (await home.ask("continue", text="Alice")).content
    assert not (await world.away.ask("continue", text="Alice")).ephemeral
    monkeypatch.setattr(time, "time", lambda now=time.time: now() + 24 * 3600)
    assert not (await home.ask("continue", text="Alice")).ephemeral


async def test_the_retrain_role_opens_models_but_not_settings_and_changes_are_logged(world):
    home = world.home
    role = home.guild.create_role("Poets")
    poet = home.guild.add_member(world.env.create_user("poet"), roles=[role])
    assert "Manage Server" in (await poet.slash(home.channel, "model list")).response.content
    await configure(home, retrain_role="poets")
    assert "shipped" in (await poet.slash(home.channel, "model list")).response.content
    assert "Manage Server" in (await home.ask("model list")).content
    assert "settings set" not in poet.available_commands(home.channel)

    await home.administer("settings reset", key="retrain_role")
    assert "Manage Server" in (await poet.slash(home.channel, "model list")).response.content
    reset, change = (await home.administer("settings log")).content.replace("\\", "").splitlines()
    assert change.endswith(f"user {home.admin.id}: retrain_role → @Poets")
    assert reset.endswith("default")
    assert "Nothing" in (await world.away.administer("settings log")).content


@pytest.mark.parametrize(
    ("key", "value", "answer"),
    [
        ("log_days", "0", "at least 1"),
        ("daily_quota", "many", "whole number"),
        ("language", "fr", "auto, en, zh-CN, zh-TW"),
        ("language", "zh-tw", "zh-TW"),
        ("blocked_words", "a," * 501, "at most 500"),
    ],
)
async def test_a_value_is_checked_against_its_range(world, key, value, answer):
    assert answer in await configure(world.home, **{key: value})


async def test_replies_follow_the_users_locale_unless_the_server_has_chosen(world, monkeypatch):
    def in_taiwan(*arguments, original=simcord.interactions.base_payload, **options):
        record, payload = original(*arguments, **options)
        return record, payload | {"locale": "zh-TW"}

    monkeypatch.setattr(simcord.interactions, "base_payload", in_taiwan)
    home = world.home
    assert "請輸入漢字" in (await home.ask("poem", text="spring")).content
    report = await home.administer("retrain", engine="poem", corpus=("a.txt", b""))
    assert "a.txt 是空的" in report.content  # From the training process.
    await configure(home, language="zh-CN")
    assert "“水”处应为平声" in (await home.ask("check", text=TOWER.replace("河", "水"))).content
    poem = await home.ask("poem", text="春")
    assert "平" in (await home.member.click(poem, label="平仄")).response.content
    await configure(home, language="en")
    assert "Chinese characters" in (await home.ask("poem", text="spring")).content


async def test_commands_are_synced_with_their_chinese_names(world):
    (synced,) = [r.json for r in world.env.http_requests if r.path.endswith("/commands")]
    poem = next(command for command in synced if command["name"] == "poem")
    assert poem["name_localizations"] == {"zh-CN": "作诗", "zh-TW": "作詩"}
    assert all(
        option["description_localizations"].keys() >= {"zh-TW"} for option in poem["options"]
    )


async def test_a_poem_becomes_a_picture_or_the_missing_permission_is_named(world):
    home, member = world.home, world.home.member
    poem = await home.ask("poem", text="春")
    plain = (await member.click(poem, label="Picture")).response
    annotated = (await member.click(plain, label="With pinyin")).response
    assert [each.attachments[0].filename for each in (plain, annotated)] == ["poem.png"] * 2
    assert annotated.attachments[0].size > plain.attachments[0].size > 20_000

    denied = {home.guild.default_role: discord.PermissionOverwrite(attach_files=False)}
    bare = home.guild.create_text_channel("bare", overwrites=denied)
    for role in world.env.backend.get_guild(home.guild.id).roles.values():
        role.permissions &= ~discord.Permissions(administrator=True).value
    poem = (await member.slash(bare, "poem", text="春")).response
    refusal = (await member.click(poem, label="Picture")).response
    assert refusal.ephemeral and "Attach Files" in refusal.content


async def test_help_shows_only_what_is_on(world):
    await configure(world.home, **{"continue.enabled": "false"})
    shown = await world.home.ask("help")
    assert (
        shown.ephemeral and "`/poem text:春`" in shown.content and "/continue" not in shown.content
    )
    assert last_payload(world.env)["allowed_mentions"] == {"parse": []}
