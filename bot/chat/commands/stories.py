"""The buttons by which members write a story together, and read it."""

import discord

from inkwright.bot.chat.access import require_can_send
from inkwright.bot.chat.controls import filled_in, modal
from inkwright.bot.chat.features import Presses
from inkwright.bot.chat.markup import pages, runs, small_print
from inkwright.bot.chat.replies import as_file, in_time, tell_pages
from inkwright.bot.chat.results import ResultFeature
from inkwright.bot.services.stories import Link, Origin, passages, text_of
from inkwright.bot.services.writer import asked_again
from inkwright.engines.protocol import GentleRefusal
from inkwright.language import say
from inkwright.models.errors import InkwrightError

_LONGEST_LINE = 1000
_MEMBERS_SHOWN = 20


class Storytelling(ResultFeature):
    def presses(self) -> Presses:
        return {"line": self._open_modal, "addline": self._add_line, "read": self._read}

    async def _open_modal(self, interaction: discord.Interaction, entry_id: str) -> None:
        """A modal cannot follow a deferral, so nothing that might be slow comes before it."""
        require_can_send(interaction)
        line: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
            custom_id="line",
            style=discord.TextStyle.paragraph,
            max_length=_LONGEST_LINE,
            placeholder=say("Your words join the story, and Inkwright goes on from them."),
        )
        inputs = {say("What happens next?"): line}
        await interaction.response.send_modal(
            modal(say("Add my line"), inputs, "addline", entry_id)
        )

    async def _add_line(self, interaction: discord.Interaction, entry_id: str) -> None:
        typed = filled_in(interaction)["line"]
        try:
            require_can_send(interaction)
            engine, entry, _ = await self.recall(interaction, entry_id)
            line, remarks = await self.read(interaction, typed)
            origin = Origin(Link.ADD_LINE if line.strip() else Link.GO_ON, entry)
            asked = asked_again(entry) | {"text": line}
            await self.write(interaction, engine, asked, origin=origin, remarks=remarks)
        except GentleRefusal:
            raise
        except InkwrightError as error:  # The modal has closed, and Discord does not keep its text.
            raise InkwrightError(
                "{cause}\nYour line was: {line}", cause=error, line=typed
            ) from None

    async def _read(self, interaction: discord.Interaction, entry_id: str) -> None:
        _, entry, _ = await self.recall(interaction, entry_id, private=True)
        turns = await in_time(interaction, self.app.stories.whole(entry.id), private=True)
        members = [f"<@{each}>" for each in dict.fromkeys(turn.user_id for turn in turns)]
        credit = say(
            "{turns:,} {turns:turn|turns}, by {members} with Inkwright. Members' lines are bold.",
            turns=len(turns),
            members=", ".join(members[:_MEMBERS_SHOWN]),
        )
        story = [run for text, is_own in passages(turns) for run in runs(text, is_bold=is_own)]
        file = as_file(f"{text_of(turns)}\n", "story.txt")
        await tell_pages(interaction, pages([*story, small_print([credit])]), [file])
