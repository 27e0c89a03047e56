"""The earlier names of what is in `controls.py` and `features.py`."""

from inkwright.bot.chat.controls import button, view_of
from inkwright.bot.chat.features import Presses

__all__ = ["COG_NAME", "Control", "Presses", "view_of"]

COG_NAME = "Inkwright"


class Control:
    button = staticmethod(button)
