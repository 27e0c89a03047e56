"""Buttons, menus and modals that work after a restart, because their ids say all that they do."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import discord

_ID = re.compile(r"inkwright:(?P<action>\w+):(?P<subject>[\w.-]+)")

Control = discord.ui.Item[Any]


def button(
    label: str,
    action: str,
    subject: str | int,
    style: discord.ButtonStyle = discord.ButtonStyle.secondary,
) -> Control:
    return discord.ui.Button(label=label[:80], custom_id=_id(action, subject), style=style)


def menu(placeholder: str, labels: Mapping[int, str], action: str, subject: str | int) -> Control:
    options = [discord.SelectOption(label=text[:100], value=str(n)) for n, text in labels.items()]
    custom_id = _id(action, subject)
    return discord.ui.Select(custom_id=custom_id, placeholder=placeholder, options=options[:25])


def view_of(controls: Iterable[Control]) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for control in controls:
        view.add_item(control)
    view.stop()  # Presses are dispatched by id, so discord.py need not keep the view in memory.
    return view


def modal(
    title: str, inputs: Mapping[str, discord.ui.TextInput[Any]], action: str, subject: str | int
) -> discord.ui.Modal:
    """`inputs` are by their labels."""
    built = discord.ui.Modal(title=title[:45], custom_id=_id(action, subject))
    for label, text_input in inputs.items():
        built.add_item(discord.ui.Label(text=label[:45], component=text_input))
    built.stop()
    return built


def pressed(interaction: discord.Interaction) -> tuple[str, str] | None:
    """The action and the subject, if it comes from one of these controls."""
    data: Any = interaction.data or {}
    found = _ID.fullmatch(data.get("custom_id", ""))
    return (found["action"], found["subject"]) if found else None


def chosen(interaction: discord.Interaction) -> int:
    """The number of a menu's option. A button has only the one."""
    data: Any = interaction.data
    return int(data.get("values", [0])[0])


def filled_in(interaction: discord.Interaction) -> dict[str, str]:
    """What was typed into a modal, by the id of each input."""
    data: Any = interaction.data
    inputs = (label["component"] for label in data["components"])
    return {each["custom_id"]: each.get("value") or "" for each in inputs}


def subjects_on(message: discord.Message, action: str) -> Iterator[str]:
    for row in message.components:
        for control in getattr(row, "children", ()):
            found = _ID.fullmatch(getattr(control, "custom_id", None) or "")
            if found and found["action"] == action:
                yield found["subject"]


def _id(action: str, subject: str | int) -> str:
    return f"inkwright:{action}:{subject}"
