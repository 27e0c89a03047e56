"""Limits, roles, languages, pictures and help, under simcord."""

import time

import discord
import pytest
from chatting import configure, fill_in, forget, labels, press, speak
from corpora import TOWER
from servers import last_payload

pytestmark = pytest.mark.simcord(settle_timeout=60)


async def test_allowed_channels_cover_their_threads_and_hold_on_buttons_and_menus(world):
    home, member = world.home, world.home.member
    poem, message = await home.ask("poem", text="春"), await member.send(home.channel, "A door.")
    story = await home.ask("continue", text="Alice", words=3)
    verse = home.guild.create_text_channel("verse")
    assert await configure(home, channels=f"<#{verse.id}>") == f"`channels` is now <#{verse.id}>."
    refusals = [
        await home.ask("continue", text="Alice"),
        await home.ask("check", text=TOWER),
        (await member.context_menu(home.channel, "Continue this", message)).response,
        await fill_in(member, story, "Add my line", line="More."),
        *[await press(member, poem, label) for label in ("Try again", "Picture", "Tones")],
    ]
    assert all(each.ephemeral and "not used in this channel" in each.content for each in refusals)
    assert f"<#{verse.id}>" in (await home.ask("help")).content
    channel = world.env.bot.get_channel(verse.id)
    await channel.create_thread(name="drafts", type=discord.ChannelType.public_thread)
    for place in (verse, verse.threads[0]):
        assert "春" in (await member.slash(place, "poem", text="春")).response.content


async def test_a_channel_is_given_by_name_suggestion_or_mention_and_a_hidden_one_by_mention(world):
    home, general = world.home, f"<#{world.home.channel.id}>"
    assert "not one channel" in await configure(home, channels=world.away.channel.id)
    twin = home.guild.create_text_channel("general")
    verse, hidden = map(home.guild.create_text_channel, ["verse", "___hidden___"])
    offered = await home.admin.autocomplete(
        home.channel, "settings set", "value", "verse,", key="channels"
    )
    assert len(offered) == 3 and "hidden" not in str(offered)
    for sent in (offered[0]["value"], offered[0]["name"]):
        assert (
            await configure(home, channels=sent) == f"`channels` is now <#{verse.id}>, {general}."
        )
    assert "not one channel" in await configure(home, channels="general")
    await configure(home, channels=f"<#{hidden.id}> <#{twin.id}>")
    for command in ("settings show", "settings log"):
        shown = (await home.administer(command)).content
        assert f"<#{hidden.id}>" in shown and "hidden" not in shown

    await world.env.bot.get_channel(twin.id).delete()
    await world.env.settle()
    left = await home.administer("settings remove", key="channels", value=str(twin.id))
    assert left.content == f"`channels` is now <#{hidden.id}>."


async def test_lists_are_added_to_and_taken_from_and_the_log_shows_the_difference(world):
    home = world.home

    async def edit(how, value):
        return (await home.administer(f"settings {how}", key="blocked_words", value=value)).content

    await edit("add", "dragon, *orc*")
    assert await edit("add", "troll，Dragon") == r"`blocked_words` is now Dragon, \*orc\*, troll."
    offered = await home.admin.autocomplete(
        home.channel, "settings remove", "value", "r", key="blocked_words"
    )
    assert [each["value"] for each in offered] == ["Dragon", "*orc*", "troll"]
    assert "elf is not on" in await edit("remove", "troll, elf")
    assert await edit("remove", "*ORC*, dragon") == "`blocked_words` is now troll."
    assert not (await home.ask("continue", text="A dragon came", words=3)).ephemeral
    assert (await home.ask("continue", text="A troll came")).ephemeral
    latest = (await home.administer("settings log")).content.splitlines()[0]
    assert latest.endswith(rf"<@{home.admin.id}> `blocked_words` − Dragon, \*orc\*")
    assert last_payload(world.env)["allowed_mentions"] == {"parse": []}


async def test_a_server_can_allow_a_word_that_is_blocked_by_default(world):
    async def is_refused(server):
        return (await server.ask("continue", text="The porn shop had closed.", words=3)).ephemeral

    assert await is_refused(world.home)
    await world.home.administer("settings add", key="allowed_words", value="porn")
    assert not await is_refused(world.home) and await is_refused(world.away)


async def test_a_cooldown_is_for_one_member_and_a_refusal_does_not_start_it(world, monkeypatch):
    home = world.home
    await configure(home, cooldown_seconds=60)
    assert (await home.ask("continue", text="...")).ephemeral
    story = await home.ask("continue", text="Alice")
    assert "Not so fast" in (await home.member.click(story, label="Go on")).response.content
    assert not (await home.administer("continue", text="Alice")).ephemeral
    monkeypatch.setattr(time, "time", lambda now=time.time: now() + 61)
    assert not (await home.ask("continue", text="Alice")).ephemeral


async def test_a_quota_outlasts_a_restart_and_forgetting_but_not_the_day(world, monkeypatch, sql):
    home = world.home
    await configure(home, daily_quota=2)
    story = await home.ask("continue", text="Alice")
    await world.restart()
    assert not (await home.member.click(story, label="Try again")).response.ephemeral
    await forget(home.member, home.channel)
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
    reset, change = (await home.administer("settings log")).content.splitlines()
    assert change.endswith(f"<@{home.admin.id}> `retrain_role` → <@&{role.id}>")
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
    speak(monkeypatch, "zh-TW")
    home = world.home
    assert "沒有你的記錄" in (await home.ask("history")).content
    report = await home.administer("retrain", engine="poem", corpus=("a.txt", b""))
    assert "a.txt 是空的" in report.content  # From the training process.
    await configure(home, language="zh-CN")
    assert "应为平声" in (await home.ask("check", text=TOWER.replace("河", "水"))).content
    poem = await home.ask("poem", text="春")
    assert "平" in (await press(home.member, poem, "平仄")).content
    await configure(home, language="en")
    assert "Chinese characters" in (await home.ask("check", text="spring")).content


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


async def test_a_picture_is_inscribed_with_words_that_are_not_blocked(world):
    home, member = world.home, world.home.member
    await configure(home, blocked_words="笨蛋")
    plain = await press(member, await home.ask("poem", text="春", form="五绝"), "Picture")
    inscribed = await fill_in(home.admin, plain, "Inscribe", dedication="小明", signature="李华")
    assert await inscribed.attachments[0].read() != await plain.attachments[0].read()
    assert f"<@{home.admin.id}>" in inscribed.content and labels(inscribed) == ["Delete"]
    refusal = await fill_in(member, plain, "Inscribe", dedication="笨 蛋")
    assert refusal.ephemeral and "blocked" in refusal.content
    refusal = await fill_in(member, plain, "Inscribe", dedication="sexy child")
    assert refusal.ephemeral and "with a child in it" in refusal.content


@pytest.mark.parametrize(
    ("locale", "first"), [("en-US", "`/continue text:"), ("zh-TW", "`/作詩 內容:")]
)
async def test_help_begins_with_what_writes_the_readers_language(world, monkeypatch, locale, first):
    speak(monkeypatch, locale)
    result = await world.home.admin.slash(world.home.channel, "help")
    assert result.response.content.startswith(first) and not result.followups


async def test_help_shows_only_what_the_reader_can_use(world):
    home = world.home
    shown = await home.ask("help")
    assert shown.ephemeral and "Apps → Continue this" in shown.content
    assert "/settings" not in shown.content and "/retrain" not in shown.content
    await configure(home, **{"continue.enabled": "false", "couplet.enabled": "false"})
    shown = (await home.administer("help")).content
    assert all(name in shown for name in ("/poem", "/check", "/settings", "/retrain"))
    assert "ontinue" not in shown and "/couplet" not in shown


async def test_a_typed_value_is_not_taken_for_a_suggestion_with_a_hint(world):
    said = await configure(world.home, blocked_words="哈利 · 波特, troll")
    assert said == "`blocked_words` is now 哈利 · 波特, troll."
