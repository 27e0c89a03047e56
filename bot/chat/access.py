"""Who may do what. A command's default permissions can be overridden, so these are the checks."""

from enum import Enum, auto

import discord

from inkwright.bot.services.known_settings import RETRAIN_ROLE
from inkwright.bot.services.settings import Settings
from inkwright.language import say
from inkwright.models.errors import InkwrightError

# Besides files and long replies, these are for a training job that outlasts its interaction.
INVITE_PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    attach_files=True,
    embed_links=True,
)


class Audience(Enum):
    EVERYONE = auto()  # In DMs too.
    TRAINERS = auto()
    ADMINS = auto()


def require(audience: Audience, interaction: discord.Interaction, settings: Settings) -> None:
    if audience is Audience.ADMINS:
        admin_guild(interaction)
    elif audience is Audience.TRAINERS:
        trainer_guild(interaction, settings)


def admin_guild(interaction: discord.Interaction) -> int:
    """The server's id, if the user is one of its admins."""
    if interaction.guild_id is None or not is_admin(interaction):
        raise InkwrightError(
            "That is for a server's admins: it needs the Manage Server permission."
        )
    return interaction.guild_id


def trainer_guild(interaction: discord.Interaction, settings: Settings) -> int:
    """The server's id, if the user may train and choose its models."""
    if interaction.guild_id is None or not is_trainer(interaction, settings):
        raise InkwrightError(
            "That needs the Manage Server permission, or the role in the retrain_role setting."
        )
    return interaction.guild_id


def is_trainer(interaction: discord.Interaction, settings: Settings) -> bool:
    if not (interaction.guild_id and isinstance(member := interaction.user, discord.Member)):
        return False
    role = settings.of(interaction.guild_id)[RETRAIN_ROLE]
    has_role = role == interaction.guild_id or bool(role and member.get_role(role))
    return has_role or is_admin(interaction)


def is_admin(interaction: discord.Interaction) -> bool:
    return interaction.permissions.manage_guild or interaction.permissions.administrator


def is_moderator(interaction: discord.Interaction) -> bool:
    return interaction.permissions.manage_messages or is_admin(interaction)


def is_asker(interaction: discord.Interaction) -> bool:
    """Whether the button is on a reply that this user asked for."""
    origin = interaction.message and interaction.message.interaction_metadata
    return bool(origin and origin.user.id == interaction.user.id)


def require_can_send(interaction: discord.Interaction) -> None:
    """Buttons work in a read-only channel too, and must not be a way to post one's words there."""
    held, is_thread = interaction.permissions, isinstance(interaction.channel, discord.Thread)
    may_speak = held.send_messages_in_threads if is_thread else held.send_messages
    if interaction.guild_id and not (may_speak or is_admin(interaction)):
        raise InkwrightError("That needs permission to send messages in this channel.")


def require_files(interaction: discord.Interaction) -> None:
    if interaction.guild_id and not interaction.app_permissions.attach_files:
        raise _lacking([say("Attach Files")])


def missing_permissions(held: discord.Permissions) -> InkwrightError | None:
    names = {
        say("View Channel"): held.view_channel,
        say("Send Messages"): held.send_messages,
        say("Send Messages in Threads"): held.send_messages_in_threads,
        say("Attach Files"): held.attach_files,
    }
    missing = [name for name, is_held in names.items() if not is_held]
    return _lacking(missing) if missing else None


def _lacking(names: list[str]) -> InkwrightError:
    return InkwrightError(
        "Inkwright lacks {permissions} in this channel: ask an admin to allow it.",
        permissions=", ".join(names),
    )
