"""Private drafts, and replacing or deleting a reply, for poems and stories alike."""

import discord
import pytest
from chatting import body, choose, configure, forget, labels, press
from servers import last_payload

pytestmark = pytest.mark.simcord(settle_timeout=60)

REQUESTS = {
    "poem": {"text": "秋", "form": "五绝"},
    "continue": {"text": "It was late.", "words": 20},
}


@pytest.fixture(params=REQUESTS)
def ask(request, world):
    return lambda **options: world.home.ask(request.param, **REQUESTS[request.param], **options)


def in_channel(server):
    return [message.id for message in server.channel.history()]


async def test_a_draft_is_tried_again_in_private_and_posted_as_it_stands(world, ask):
    home = world.home
    draft = await ask(private=True)
    first = draft.content
    assert draft.ephemeral and not {"Go on", "Delete"} & set(labels(draft))
    assert (await press(home.member, draft, "Try again")).id == draft.id
    assert draft.content != first and in_channel(home) == []
    wanted = body(draft)
    await world.restart()

    posted = await press(home.member, draft, "Post it")
    assert not posted.ephemeral and in_channel(home) == [posted.id]
    assert body(posted) == wanted and f"Posted by <@{home.member.id}>" in posted.content
    sent = next(r.json for r in reversed(world.env.http_requests) if r.method == "POST")
    assert sent["allowed_mentions"] == {"parse": []}
    assert (await press(home.member, posted, "Try again")).id == posted.id
    assert f"Posted by <@{home.member.id}>" in posted.content


async def test_a_draft_that_discord_did_not_take_can_be_posted_again(world, ask):
    draft = await ask(private=True)
    world.env.inject_error("POST", "/webhooks/*", status=400, code=50035)
    assert "did not take" in (await press(world.home.member, draft, "Post it")).content
    assert not (await press(world.home.member, draft, "Post it")).ephemeral


async def test_a_draft_is_revised_and_drawn_in_private(world):
    draft = await world.home.ask("poem", **REQUESTS["poem"], private=True)
    before = body(draft)
    assert (await choose(world.home.member, draft, 3)).id == draft.id and body(draft) != before
    assert (await press(world.home.member, draft, "Picture")).ephemeral
    assert in_channel(world.home) == []


async def test_try_again_replaces_the_askers_reply_and_history_keeps_both(world, ask):
    home = world.home
    reply = await ask()
    first = reply.content
    await press(home.member, reply, "Try again")
    assert reply.content != first and in_channel(home) == [reply.id]
    assert last_payload(world.env)["allowed_mentions"] == {"parse": []}
    assert (await home.ask("history")).content.count("\n> ") == 2

    second = reply.content
    other = await press(home.admin, reply, "Try again")
    assert reply.content == second and in_channel(home) == [reply.id, other.id]


async def test_a_try_again_that_is_refused_leaves_the_reply_alone(world, ask):
    await configure(world.home, daily_quota=1)
    reply = await ask()
    before = reply.content
    assert "today's 1 result here" in (await press(world.home.member, reply, "Try again")).content
    assert reply.content == before and in_channel(world.home) == [reply.id]


async def test_the_asker_or_a_moderator_deletes_a_reply_and_no_one_else(world, ask):
    home = world.home
    role = home.guild.create_role("mods", permissions=discord.Permissions(manage_messages=True))
    moderator = home.guild.add_member(world.env.create_user("mod"), roles=[role])
    stranger = home.guild.add_member(world.env.create_user("stranger"))
    first, second = await ask(), await ask()
    refusal = await press(stranger, first, "Delete")
    assert refusal.ephemeral and in_channel(home) == [first.id, second.id]
    await press(moderator, first, "Delete")
    await forget(home.member, home.channel)
    await press(home.member, second, "Delete")
    assert in_channel(home) == []


async def test_a_draft_that_was_posted_from_history_is_not_replaced_by_another_draft(world, sql):
    home = world.home
    draft = await home.ask("continue", text="It was late.", private=True)
    opened = await choose(home.member, await home.ask("history"), 0)
    await press(home.member, opened, "Post it")
    assert "already been posted" in (await press(home.member, draft, "Try again")).content
    assert sql("SELECT state FROM generations") == [("posted",)]


async def test_a_story_never_runs_on_into_a_draft(world, sql):
    """As when a draft is posted while its Try again is still being written."""
    home = world.home
    story = await home.ask("continue", text="It was late.")
    await home.ask("continue", text="A secret walrus", private=True)
    sql("UPDATE generations SET parent_id = id - 1 WHERE state = 'private'")
    whole = await press(home.admin, story, "Read it all")
    text = (await whole.attachments[0].read()).decode()
    assert "It was late." in text and "walrus" not in text


async def test_a_draft_is_not_posted_with_a_word_that_was_blocked_since(world):
    draft = await world.home.ask("continue", text="The dragon slept.", private=True)
    await configure(world.home, blocked_words="dragon")
    assert "blocked here" in (await press(world.home.member, draft, "Post it")).content
    assert in_channel(world.home) == []
