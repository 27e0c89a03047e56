"""Who a request is from."""

from dataclasses import dataclass

INSTALLATION = 0  # The scope of DMs, and of the command line without --guild.


@dataclass(frozen=True)
class Caller:
    guild_id: int = INSTALLATION
    user_id: int | None = None  # None is the operator, at the command line.
    channel_id: int | None = None
    parent_ids: tuple[int, ...] = ()  # A thread's channel, and a channel's category.
    author_id: int | None = None  # Of the prompt, if it is not the user's own.

    @property
    def queue(self) -> int:
        """Which it waits in: its server's, or in a DM its user's."""
        return self.guild_id or self.user_id or INSTALLATION
