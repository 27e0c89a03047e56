"""Which characters are Chinese."""

import re

# For use within a regular expression's brackets.
HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
HAN_RUN = re.compile(f"[{HAN}]+")


def is_in_main_block(character: str) -> bool:
    """Readers know these, and fonts have them all."""
    return "\u4e00" <= character <= "\u9fff"
