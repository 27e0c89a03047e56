"""A result as a Discord message, with its buttons."""

from collections.abc import Sequence
from typing import NamedTuple

import discord

from inkwright.bot.chat.controls import Control, button, menu
from inkwright.bot.chat.markup import (
    MAX_CONTENT,
    MAX_EMBED,
    bold,
    ending,
    length,
    literal,
    pages,
    runs,
    small_print,
)
from inkwright.bot.chat.replies import as_file
from inkwright.bot.store.log import Entry
from inkwright.engines.protocol import AnyEngine, Illustrator
from inkwright.engines.traits import heading_of, only_judges, traits_of
from inkwright.language import say

_QUOTE_SHOWN = 100  # Of a lead that stands in the channel already.
_SMALL_PRINT_ROOM = 700


class Shown(NamedTuple):
    content: str
    embeds: Sequence[discord.Embed] = ()
    files: Sequence[discord.File] = ()


def shown(
    interaction: discord.Interaction,
    engine: AnyEngine,
    entry: Entry,
    remarks: Sequence[str] = (),
    is_private: bool = False,
) -> Shown:
    """The user's own text is bold, and what carries on from it is plain. `remarks` are Markdown."""
    result = entry.result
    assert result
    lead = result.lead
    if entry.author_id and lead.strip() and not is_private:
        lead = ending(lead, _QUOTE_SHOWN) + lead[len(lead.rstrip()) :]
    heading = [f"{bold(heading_of(engine, result))}\n"] if result.title else []
    text = result.text if lead else result.text.lstrip()
    body = [*heading, *runs(lead, is_bold=True), *runs(text)]
    last_line = " · ".join(filter(None, [literal(result.summary), *_credits(engine, entry)]))
    footer = small_print([*map(literal, result.notes), *remarks, last_line])
    whole = "".join(body).rstrip() + footer

    held = interaction.app_permissions if interaction.guild_id else discord.Permissions.all()
    room = MAX_EMBED if held.embed_links else MAX_CONTENT
    files = []
    if length(whole) > room:
        if held.attach_files or is_private:
            files = [as_file("\n".join([result.lead + result.text, *result.notes]))]
        where = say("The whole text is attached.") if files else say("/history has the whole text.")
        # What is new matters more than what was typed.
        body = [*heading, bold(ending(lead, _QUOTE_SHOWN)) + " " * lead.endswith(" "), *runs(text)]
        start, *rest = pages(body, room - _SMALL_PRINT_ROOM) or [""]
        whole = start + " …" * bool(rest) + small_print([*remarks, where, last_line[:300]])
    if length(whole) > MAX_CONTENT:
        return Shown("", [discord.Embed(description=whole)], files)
    return Shown(whole, files=files)


def controls_for(engine: AnyEngine, entry: Entry) -> list[Control]:
    """For a new reply, public or a draft."""
    result = entry.result
    assert result
    is_draft, labels = entry.state == "private", list(result.follow_ups)
    primary = discord.ButtonStyle.primary
    row = [post_button(entry)] if is_draft else []
    if traits_of(engine).tells_stories:
        labels = []
        if not is_draft:
            row.append(button(say("Go on"), "follow", entry.id, primary))
            row.append(button(say("Add my line"), "line", entry.id, primary))
    if len(labels) == 1:
        row.append(button(labels[0], "follow", entry.id))
    if not only_judges(engine):
        row.append(button(say("Try again"), "again", entry.id))
    row += read_only_buttons(engine, entry)
    if not is_draft:
        row.append(delete_button(entry.id))
    if len(labels) > 1:
        row.append(menu(say("Revise…"), dict(enumerate(labels)), "follow", entry.id))
    return row


def read_only_buttons(engine: AnyEngine, entry: Entry) -> list[Control]:
    traits, row = traits_of(engine), []
    if traits.tells_stories and entry.state == "posted":
        row.append(button(say("Read it all"), "read", entry.id))
    if entry.result and entry.result.chart:
        row.append(button(say(traits.chart_label), "chart", entry.id))
    row += [button(say(label), "view", f"{entry.id}.{n}") for n, label in enumerate(traits.views)]
    if isinstance(engine, Illustrator):
        row.append(button(say("Picture"), "picture", entry.id))
    return row


def post_button(entry: Entry) -> Control:
    return button(say("Post it"), "post", entry.id, discord.ButtonStyle.success)


def delete_button(entry_id: int = 0) -> Control:
    """With no entry, it deletes only the message."""
    return button(say("Delete"), "delete", entry_id)


def posted_by(interaction: discord.Interaction) -> str:
    """Discord names whoever gave a command, but not whoever pressed a button."""
    return say("Posted by {member}", member=interaction.user.mention)


def _credits(engine: AnyEngine, entry: Entry) -> list[str]:
    credits = []
    if traits_of(engine).tells_stories and entry.prompt and not entry.author_id:
        credits.append(say("line by {member}", member=f"<@{entry.user_id}>"))
    if not only_judges(engine):
        credits.append(say("seed {seed}", seed=entry.seed))
    return credits
