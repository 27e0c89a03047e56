"""`/forget`: saying what will go, and then deleting it."""

from collections.abc import Iterator

import discord

from inkwright.bot.chat.controls import button
from inkwright.bot.chat.features import Command, Feature, Offer, Presses
from inkwright.bot.chat.replies import in_time, reply
from inkwright.bot.store.erasure import RowCounts
from inkwright.language import say


class Forgetting(Feature):
    def commands(self) -> Iterator[Offer]:
        yield Command("forget", "Delete all of your data, in every server", self._ask)

    def presses(self) -> Presses:
        return {"forget": self._answer}

    async def _ask(self, interaction: discord.Interaction) -> None:
        counting = self.app.privacy.row_counts(interaction.user.id)
        counts = await in_time(interaction, counting, private=True)
        row = [
            button(say("Delete my data"), "forget", "yes", discord.ButtonStyle.danger),
            button(say("Keep it"), "forget", "no"),
        ]
        await reply(interaction, "\n".join(_what_will_go(counts)), private=True, controls=row)

    async def _answer(self, interaction: discord.Interaction, answer: str) -> None:
        await interaction.response.defer()
        if answer != "yes":
            await reply(interaction, say("Nothing was deleted."))
            return
        records = await self.app.privacy.forget(interaction.user.id)
        done = say("Your data is deleted: {count:,} {count:record|records}.", count=records)
        await reply(interaction, done)


def _what_will_go(counts: RowCounts) -> Iterator[str]:
    yield say("**Delete your data, in every server and in DMs? This cannot be undone.**")
    yield say(
        "- {count:,} {count:request|requests} of yours will go, with what Inkwright wrote for you.",
        count=counts.requests,
    )
    if counts.derived:
        yield say(
            "- So will {count:,} {count:result|results} that others had it write from your words.",
            count=counts.derived,
        )
    yield say("- In stories, other members' own lines stay.")
    yield say(
        "- Replies in channels stay on Discord. You can remove yours with their Delete button."
    )
