"""Posting a draft to the channel, and deleting a reply from it."""

from contextlib import suppress

import discord

from inkwright.bot.chat.access import is_asker, is_moderator, require_can_send
from inkwright.bot.chat.controls import view_of
from inkwright.bot.chat.dispatcher import DISCORD_TROUBLE
from inkwright.bot.chat.features import Presses
from inkwright.bot.chat.replies import NO_PINGS, guild_of
from inkwright.bot.chat.results import ResultFeature
from inkwright.bot.chat.showing import controls_for, posted_by, shown
from inkwright.bot.services.writer import draft_is_gone
from inkwright.models.errors import InkwrightError


class Posting(ResultFeature):
    def presses(self) -> Presses:
        return {"post": self._post, "delete": self._delete}

    async def _post(self, interaction: discord.Interaction, entry_id: str) -> None:
        require_can_send(interaction)
        await interaction.response.defer()
        engine, draft, result = await self.recall(interaction, entry_id)
        # The list may have grown since the draft was written.
        blocklist = self.app.settings.blocklist(draft.guild_id)
        blocklist.require_clean(f"{result.title}\n{result.lead}{result.text}")
        if not await self.app.log.move(draft.id, "private", "posted"):
            raise draft_is_gone()
        entry = draft.model_copy(update={"state": "posted"})
        content, embeds, files = shown(interaction, engine, entry, [posted_by(interaction)])
        view = view_of(controls_for(engine, entry))
        try:
            await interaction.followup.send(
                content, embeds=embeds, files=files, view=view, allowed_mentions=NO_PINGS
            )
        except DISCORD_TROUBLE:
            await self.app.log.move(draft.id, "posted", "private")
            raise
        with suppress(*DISCORD_TROUBLE):
            await interaction.delete_original_response()

    async def _delete(self, interaction: discord.Interaction, entry_id: str) -> None:
        """This works whatever is turned off, and after the entry has been forgotten."""
        await interaction.response.defer()
        entry = await self.app.log.get(guild_of(interaction), int(entry_id))
        is_author = entry and entry.author_id == interaction.user.id and entry.prompt
        if not (is_asker(interaction) or is_author or is_moderator(interaction)):
            raise InkwrightError("Only whoever asked for a reply, or a moderator, can delete it.")
        await interaction.delete_original_response()
        if entry:
            await self.app.log.withdraw(entry.id)
