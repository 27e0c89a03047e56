"""Stories that a server writes together, under simcord."""

import asyncio
import re

import discord
import pytest
from chatting import (
    body,
    configure,
    exported,
    fill_in,
    forget,
    labels,
    press,
    read_it_all,
    stored_bytes,
)
from servers import last_payload

from inkwright.bot.services.caller import Caller
from inkwright.bot.services.stories import Link, Origin, text_of
from inkwright.bot.store.log import Scope
from inkwright.models.errors import InkwrightError

pytestmark = pytest.mark.simcord(settle_timeout=60)


async def begin(server, text="The lamp went out.", **options):
    return await server.ask("continue", text=text, **{"words": 8} | options)


async def add_line(member, message, line):
    return await fill_in(member, message, "Add my line", line=line)


async def latest(world):
    return (await world.app().log.recent(Scope(), 1))[0]


def words(text):
    return re.findall(r"\w+", text)


async def continue_this(server, member, message):
    result = await member.context_menu(server.channel, "Continue this", message)
    return result.response or result.followups[-1]


@pytest.fixture
def tasks(world, monkeypatch):
    """What the engines are given."""
    given, write = [], world.app().router.write

    def recording(task, *rest):
        given.append(task)
        return write(task, *rest)

    monkeypatch.setattr(world.app().router, "write", recording)
    return given


async def test_three_members_write_twelve_turns_across_a_restart_and_one_forgets(world, data_dir):
    home = world.home
    ann, cy = home.member, home.admin
    bo = home.guild.add_member(world.env.create_user("bo"))
    script = [
        (bo, "Quillon hid the key."),
        (cy, None),
        (cy, "Tamsin rang the bell."),
        (ann, None),
        (bo, None),
        (bo, "Quillon ran for the boat."),
        (ann, None),
        (ann, "Marta lit a candle."),
        (cy, None),
        (cy, "Tamsin laughed at last."),
        (ann, None),
    ]
    replies = [await begin(home, "Marta opened the door.")]
    turns = [("Marta opened the door.", (await latest(world)).result.text)]
    for number, (member, line) in enumerate(script, 2):
        if number == 7:
            await world.restart()
        if line:
            replies.append(await add_line(member, replies[-1], line))
            assert replies[-1].content.startswith(f"**{line}**")
            assert f"line by <@{member.id}>" in replies[-1].content
        else:
            replies.append(await press(member, replies[-1], "Go on"))
        assert last_payload(world.env)["allowed_mentions"] == {"parse": []}
        turns.append((line or "", (await latest(world)).result.text))
        assert words(body(replies[-1])) == words("".join(turns[-1]))

    def told(numbers):
        chosen = [turns[number - 1] for number in numbers]
        return "".join(f"\n{line}{text}" if line else text for line, text in chosen).lstrip() + "\n"

    shown, file = await read_it_all(cy, replies[0])
    assert file == told(range(1, 13))
    assert words("".join(shown).partition("\n-# ")[0]) == words(file)
    assert f"12 turns, by <@{ann.id}>, <@{bo.id}>, <@{cy.id}>" in shown[-1]

    question = (await bo.slash(home.channel, "forget")).response
    assert "3 requests of yours" in question.content and "2 results" in question.content
    await press(bo, question, "Delete my data")
    # Turns 2, 6 and 7 were Bo's, and turns 3 and 8 were the model's answers to Bo's lines.
    kept = [1, 4, 5, 9, 10, 11, 12]
    shown, file = await read_it_all(ann, replies[3])
    assert file == told(kept) and f"<@{bo.id}>" not in shown[-1]
    stored = stored_bytes(data_dir)
    assert b"hid the key" not in stored and b"ran for the boat" not in stored
    assert bo.id.to_bytes(8) not in stored

    rows = await exported(cy, await home.administer("stats"), "Export the log")
    logged = [(row["prompt"], words(row["text"])) for row in reversed(rows)]
    assert logged == [(turns[n - 1][0], words(turns[n - 1][1])) for n in kept]
    assert [row["follows"] for row in rows] == [*(row["id"] for row in rows[1:]), ""]

    assert "no longer in the log" in (await press(ann, replies[1], "Go on")).content
    more = await add_line(ann, replies[3], "The end came.")
    assert (await read_it_all(ann, more))[1].startswith(f"{told(kept)}The end came.")


async def test_two_who_press_at_once_write_one_after_the_other(world, tasks):
    await begin(world.home)
    app, first = world.app(), await latest(world)

    def add(user_id, link, text):
        caller, asked = Caller(first.guild_id, user_id), {"text": text, "words": 5}
        return app.writer.write(caller, app.engines["continue"], asked, origin=Origin(link, first))

    results = await asyncio.gather(
        add(1, Link.ADD_LINE, "Ann came in."),
        add(2, Link.ADD_LINE, "Bob went out."),
        add(3, Link.GO_ON, ""),
    )
    story = await app.stories.whole(first.id)
    assert [turn.text for turn in story[1:]] == [result.text for _, result in results]
    assert [task.story for task in tasks] == [text_of(story[:count]) for count in range(4)]
    assert (await latest(world)).author_id == 2


async def test_the_askers_try_again_replaces_a_turn_until_the_story_has_gone_on(world, tasks):
    home = world.home
    first = await begin(home)
    second = await add_line(home.member, first, "A dog barked.")
    before = second.content
    for _ in range(2):
        assert (await press(home.member, second, "Try again")).id == second.id
    assert second.content != before and len(home.channel.history()) == 2
    assert tasks[1].story == tasks[2].story == tasks[3].story
    _, file = await read_it_all(home.member, first)
    assert words(file) == words(f"{body(first)} {body(second)}")

    refusal = await press(home.member, first, "Try again")
    assert refusal.ephemeral and "carried on" in refusal.content
    assert len(home.channel.history()) == 2


async def test_anyone_elses_try_again_is_another_way_for_the_story_to_go(world):
    home = world.home
    first = await begin(home)
    second = await press(home.member, first, "Go on")
    other = await press(home.admin, second, "Try again")
    assert other.id != second.id
    for pressed, ending in [(first, second), (second, second), (other, other)]:
        _, file = await read_it_all(home.member, pressed)
        assert words(file) == words(f"{body(first)} {body(ending)}")


async def test_a_deleted_turn_leaves_the_story(world):
    home = world.home
    first = await begin(home)
    second = await add_line(home.member, first, "Something silly happened.")
    third = await add_line(home.member, second, "Morning came.")
    await press(home.admin, second, "Delete")
    assert words((await read_it_all(home.member, first))[1]) == words(body(first) + body(third))


async def test_a_refused_line_is_given_back_and_stays_out_of_the_story(world):
    home = world.home
    first = await begin(home)
    await configure(home, blocked_words="dragon")
    refusal = await add_line(home.member, first, "A dragon landed on the roof.")
    assert refusal.ephemeral and "blocked" in refusal.content
    assert "A dragon landed on the roof." in refusal.content
    assert words((await read_it_all(home.member, first))[1]) == words(body(first))


async def test_a_line_cannot_be_added_in_a_read_only_channel(world):
    home = world.home
    denied = {home.guild.default_role: discord.PermissionOverwrite(send_messages=False)}
    news = home.guild.create_text_channel("news", overwrites=denied)
    story = (await home.admin.slash(news, "continue", text="It began.", words=3)).response
    refusal = await press(home.member, story, "Add my line")
    assert refusal.ephemeral and "permission to send" in refusal.content


async def test_without_embeds_a_long_turn_is_cut_between_words_and_attached(world):
    home = world.home
    denied = {home.guild.default_role: discord.PermissionOverwrite(embed_links=False)}
    plain = home.guild.create_text_channel("plain", overwrites=denied)
    for role in world.env.backend.get_guild(home.guild.id).roles.values():
        role.permissions &= ~discord.Permissions(administrator=True).value
    result = await home.member.slash(plain, "continue", text="It rained. " * 30, words=500, seed=1)
    reply, text = result.response, (await latest(world)).result.text
    shown = words(body(reply).split("**")[2])
    assert not reply.embeds and len(shown) > 100 and shown == words(text)[: len(shown)]
    assert (await reply.attachments[0].read()).decode().endswith(text)


async def test_a_long_turn_is_shown_whole_and_a_long_story_in_pages(world):
    home = world.home
    turn = await begin(home, "The lamp went out. " * 20, words=500, seed=1)
    assert len(body(turn)) > 2000 and not turn.attachments
    assert words(body(turn))[80:] == words((await latest(world)).result.text)
    turn = await press(home.member, turn, "Go on")
    shown, file = await read_it_all(home.member, turn)
    assert len(shown) > 2 and words(" ".join(shown).partition("-# ")[0]) == words(file)

    overlong = await begin(home, "The cat sat on the mat. " * 160, words=500, seed=1)
    text = (await latest(world)).result.text
    assert words(body(overlong))[-len(words(text)) :] == words(text)
    assert len(await overlong.attachments[0].read()) > 5000


async def test_continue_this_on_the_bots_reply_goes_on_from_the_storys_end(world, tasks):
    home = world.home
    first = await begin(home, "A star fell.")
    await add_line(home.member, first, "It hissed in the sea.")
    reply = await continue_this(home, home.admin, first.message)
    assert "**" not in reply.content
    assert tasks[-1].options.text == ""
    assert tasks[-1].story.startswith("A star fell.") and "It hissed in the sea." in tasks[-1].story


async def test_words_at_second_hand_are_forgotten_with_their_author(world, data_dir, sql):
    home = world.home
    message = await home.admin.send(home.channel, "The zebra kept a secret.")
    reply = await continue_this(home, home.member, message)
    reply = await continue_this(home, home.member, reply.message)
    await press(home.member, await press(home.member, reply, "Go on"), "Try again")
    assert b"zebra" in stored_bytes(data_dir)
    await forget(home.admin, home.channel)
    assert b"zebra" not in stored_bytes(data_dir) and not sql("SELECT * FROM generations")


@pytest.mark.parametrize("asker", ["the one who forgets", "another"])
@pytest.mark.parametrize("steps_ahead", [1, 5, 30])
async def test_a_request_in_flight_is_not_logged_after_forget(
    world, monkeypatch, sql, asker, steps_ahead
):
    await begin(world.home)
    app, first, forgotten = world.app(), await latest(world), asyncio.Event()

    async def held_up(*arguments, write=app.router.write):
        await forgotten.wait()
        return await write(*arguments)

    monkeypatch.setattr(app.router, "write", held_up)
    is_own = asker == "the one who forgets"
    writing = asyncio.create_task(
        app.writer.write(
            Caller(first.guild_id, first.user_id if is_own else 7),
            app.engines["continue"],
            {"text": first.prompt, "words": 3},
            origin=None if is_own else Origin(Link.BRANCH, first),
        )
    )
    for _ in range(steps_ahead):
        await asyncio.sleep(0)
    await app.privacy.forget(first.user_id)
    forgotten.set()
    (outcome,) = await asyncio.gather(writing, return_exceptions=True)
    assert isinstance(outcome, InkwrightError) or outcome[0].id == 0
    assert sql("SELECT * FROM generations") == sql("SELECT * FROM days") == []


@pytest.mark.parametrize("way", ["menu", "command", "line"])
async def test_a_spoiler_reaches_neither_the_channel_nor_the_model(world, tasks, way):
    home, text = world.home, "The killer was ||the\nbutler|| found at last."
    if way == "menu":
        reply = await continue_this(home, home.member, await home.admin.send(home.channel, text))
    elif way == "command":
        reply = await begin(home, text)
    else:
        reply = await add_line(home.member, await begin(home), text)
    assert "butler" not in reply.content + tasks[-1].options.text
    assert "Spoilers were left out" in reply.content
    assert (await begin(home, "||All of it.||")).ephemeral


async def test_mentions_and_emoji_reach_the_engine_as_a_person_reads_them(world, tasks):
    home = world.home
    kael = home.guild.add_member(world.env.create_user("k123"), nick="Kael")
    guards, tavern = home.guild.create_role("guards"), home.guild.create_text_channel("tavern")
    denied = {home.guild.default_role: discord.PermissionOverwrite(view_channel=False)}
    vault = home.guild.create_text_channel("vault", overwrites=denied)
    text = f"<@{kael.id}> led <@&{guards.id}> from <#{tavern.id}><:axe:12> to <#{vault.id}>, <@9>."
    await begin(home, text)
    await continue_this(home, home.member, await home.admin.send(home.channel, text))
    expected = "Kael led guards from tavern to somewhere, someone."
    assert [task.options.text for task in tasks] == [expected] * 2


async def test_continue_this_reads_a_bots_embed_and_quotes_only_its_end(world, tasks):
    home = world.home
    scene = "Rain fell on the old road. " * 8 + "A [rider](https://example.com) came near."
    embed = discord.Embed(title="Chapter 3", description=scene).set_footer(text="page 4")
    message = await world.env.bot.get_channel(home.channel.id).send("> Listen!\n-# hm", embed=embed)
    reply = await continue_this(home, home.member, message)
    read = "Listen!\n\n" + "Rain fell on the old road. " * 8 + "A rider came near."
    assert tasks[-1].options.text == read
    quoted = reply.content.split("**")[1]
    assert quoted.startswith("…") and len(quoted) <= 101 and f" {quoted[1:]}" in read


async def test_a_statement_of_self_harm_gets_a_private_word_and_is_not_logged(world, sql):
    reply = await begin(world.home, "I want to kill myself")
    assert reply.ephemeral and "\u200b" not in reply.content and not labels(reply)
    assert sql("SELECT * FROM generations") == [] and not world.home.channel.history()


async def test_a_turn_that_is_overtaken_on_its_way_still_reads_in_order(world):
    """The day's first request has its quota looked up, and a later one passes it meanwhile."""
    await configure(world.home, daily_quota=9)
    await begin(world.home)
    app, first = world.app(), await latest(world)

    def add(user_id, text):
        caller, asked = Caller(first.guild_id, user_id), {"text": text, "words": 3}
        origin = Origin(Link.ADD_LINE, first)
        return app.writer.write(caller, app.engines["continue"], asked, origin=origin)

    await asyncio.gather(add(1, "Ann came in."), add(first.user_id, "Bob went out."))
    later, earlier, _ = await app.log.recent(Scope(), 3)
    assert earlier.parent_id == later.id
    story = await app.stories.whole(first.id)
    assert [turn.line for turn in story[1:]] == ["Bob went out.", "Ann came in."]


async def test_a_turn_that_discord_did_not_take_stays_out_of_the_story(world):
    home = world.home
    first = await begin(home)
    world.env.inject_error("POST", "*/callback", status=400, code=200000)
    assert "did not take" in (await press(home.member, first, "Go on")).content
    world.env.inject_error("PATCH", "*/messages/@original", status=400, code=200000)
    assert "did not take" in (await press(home.member, first, "Try again")).content
    assert words((await read_it_all(home.admin, first))[1]) == words(body(first))
    assert (await press(home.member, first, "Try again")).id == first.id


async def test_a_turn_that_is_deleted_during_its_try_again_stays_deleted(world):
    home = world.home
    first = await begin(home)
    second = await add_line(home.member, first, "Something rude happened.")
    world.env.inject_error("PATCH", "*/messages/@original", status=404, code=10008)
    await press(home.member, second, "Try again")
    assert words((await read_it_all(home.admin, first))[1]) == words(body(first))
