"""Drawing a result. Each of an engine's picture options is a button, or an input in a box."""

import io
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import discord
from pydantic.fields import FieldInfo

from inkwright.bot.chat.access import require_files, require_voice
from inkwright.bot.chat.controls import box, button, filled_in, view_of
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
        switches = {name for engine in self.app.engines.values() for name in _fields(engine, bool)}
        presses: Presses = {name: partial(self._switch_on, name) for name in switches}
        own: Presses = {
            "picture": self._draw,
            "inscribe": self._open_box,
            "inscribed": self._inscribe,
        }
        return presses | own

    async def _switch_on(self, name: str, interaction: discord.Interaction, subject: str) -> None:
        await self._draw(interaction, f"{subject}.{name}")

    async def _open_box(self, interaction: discord.Interaction, subject: str) -> None:
        """This subject starts with the engine's name, since a box cannot wait for the log."""
        require_voice(interaction)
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
        await interaction.response.send_modal(box(say("Inscribe"), inputs, "inscribed", subject))

    async def _inscribe(self, interaction: discord.Interaction, subject: str) -> None:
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
        content, view = f"-# {credit}" * is_inscribed, view_of(*row) if row else None
        await reply(interaction, content, private=private, view=view, files=[file])


def _further(
    engine: AnyEngine, subject: str, switches: list[str]
) -> Iterator[discord.ui.Item[Any]]:
    for name, field in _fields(engine, bool).items():
        if name not in switches:
            yield button(_label(name, field), name, subject)
    if _fields(engine, str):
        yield button(say("Inscribe"), "inscribe", f"{engine.name}.{subject}")


def _fields(engine: AnyEngine, kind: type) -> dict[str, FieldInfo]:
    fields = traits_of(engine).picture_options.model_fields
    return {name: field for name, field in fields.items() if field.annotation is kind}


def _label(name: str, field: FieldInfo) -> str:
    return say(field.title or name)
