"""Drawing a result. Each of an engine's picture options is a button, or an input in a modal."""

import io
from collections.abc import Iterator, Mapping
from typing import Any

import discord
from pydantic.fields import FieldInfo

from inkwright.bot.chat.access import require_can_send, require_files
from inkwright.bot.chat.controls import Control, button, filled_in, modal
from inkwright.bot.chat.features import Presses
from inkwright.bot.chat.replies import caller_of, in_time, is_on_private_message, reply
from inkwright.bot.chat.results import ResultFeature
from inkwright.bot.chat.showing import delete_button
from inkwright.bot.parameters import parameters_of
from inkwright.bot.services.pictures import draw
from inkwright.engines.protocol import AnyEngine
from inkwright.engines.running.registry import engine_named
from inkwright.engines.traits import traits_of
from inkwright.language import say


class Pictures(ResultFeature):
    """A subject is the entry's id, then the switches that are on: "12.pinyin"."""

    def presses(self) -> Presses:
        return {
            "picture": self._draw,
            "inscribe": self._open_modal,
            "inscribed": self._inscribe,
            # On pictures that version 0.1 posted.
            "pinyin": lambda interaction, entry_id: self._draw(interaction, f"{entry_id}.pinyin"),
        }

    async def _open_modal(self, interaction: discord.Interaction, subject: str) -> None:
        """This subject starts with the engine's name, since a modal cannot wait for the log."""
        require_can_send(interaction)
        name, _, subject = subject.partition(".")
        engine = engine_named(self.app.engines, name)
        fields = _fields(engine, str)
        inputs: dict[str, discord.ui.TextInput[Any]] = {
            _label(each.name, fields[each.name]): discord.ui.TextInput(
                custom_id=each.name,
                required=False,
                max_length=int(each.maximum or 100),
                placeholder=say(each.description)[:100],
            )
            for each in parameters_of(traits_of(engine).picture_options)
            if each.name in fields
        }
        await interaction.response.send_modal(modal(say("Inscribe"), inputs, "inscribed", subject))

    async def _inscribe(self, interaction: discord.Interaction, subject: str) -> None:
        require_can_send(interaction)
        await self._draw(interaction, subject, filled_in(interaction))

    async def _draw(
        self, interaction: discord.Interaction, subject: str, typed: Mapping[str, str] = {}
    ) -> None:
        require_files(interaction)
        (entry_id, *switches), private = subject.split("."), is_on_private_message(interaction)
        engine, _, result = await self.recall(interaction, entry_id, private)
        asked = {**dict.fromkeys(switches, True), **typed}
        drawing = draw(self.app, caller_of(interaction), engine, result, asked)
        picture = io.BytesIO(await in_time(interaction, drawing, private))
        file = discord.File(picture, f"{engine.name}.png", description=result.text[:500])
        # What was typed is not stored, so an inscribed picture has no buttons to draw it again.
        is_inscribed = any(typed.values())
        row = [] if is_inscribed else list(_further(engine, subject, switches))
        row += [delete_button()] * (not private)
        credit = say("Inscribed by {member}", member=interaction.user.mention)
        content = f"-# {credit}" if is_inscribed else ""
        await reply(interaction, content, private=private, controls=row, files=[file])


def _further(engine: AnyEngine, subject: str, switches: list[str]) -> Iterator[Control]:
    for name, field in _fields(engine, bool).items():
        if name not in switches:
            yield button(_label(name, field), "picture", f"{subject}.{name}")
    if _fields(engine, str):
        yield button(say("Inscribe"), "inscribe", f"{engine.name}.{subject}")


def _fields(engine: AnyEngine, kind: type) -> dict[str, FieldInfo]:
    fields = traits_of(engine).picture_options.model_fields
    return {name: field for name, field in fields.items() if field.annotation is kind}


def _label(name: str, field: FieldInfo) -> str:
    return say(field.title or name)
