"""Simplified and traditional characters, and the one script that the model reads.

The model reads traditional characters with variants (异体字) folded: simplifying is nearly
lossless and the reverse is not, and 平水韵 tells apart characters that simplifying merges.
"""

import re
from functools import cache
from typing import Literal

from opencc import OpenCC

from inkwright.engines.text.variants import AS_PRINTED, standard_forms
from inkwright.han import is_in_main_block

Script = Literal["simplified", "traditional"]

# Big5 has these as rare words of their own, but in practice they stand for 萬, 與 and so on.
_SIMPLIFIED_IN_BIG5 = "万与么机听怜异愿坏种腊党适极优触价离洁泪怀"
# OpenCC chooses for modern prose. In classical verse, each of these is more often the other.
_IN_VERSE = str.maketrans(
    "佔幹鍾徵樑悽菸燻週諮慾鹹兇籲瀋緻揹懞矇", "占乾鐘征梁淒煙熏周咨欲咸凶吁沈致背蒙蒙"
)
# The corpus spells these both ways, and a reader of either script expects the second.
_AS_READ = str.maketrans(
    "遰秪秖俛敧蔕輙餽讌瓌荅藂讙倐揜羇廐澣呪啣琖厓巌箒効碪輭嚢廼椶搥艣嚬褭笻虀睠譍灔穟槖",
    "遞只只俯欹蒂輒饋宴瑰答叢歡倏掩羈廄浣咒銜盞崖巖帚效砧軟囊乃棕捶櫓顰裊筇齏眷應灩穗橐",
)
# These are old spellings only in some words: 沈 is also a surname, and 祇 a god of the earth.
_AS_READ_IN_WORDS = {
    "只": re.compile("(?<![神地靈])祇(?![園樹])"),
    "沉": re.compile("沈(?=[沈香吟醉水思煙])|(?<=[沈浮消銷深升])沈"),
    "置": re.compile("(?<!四)寘"),  # 四寘 is a rhyme group.
    "仿": re.compile("彷(?=彿)"),
    "蝴": re.compile("胡(?=蝶)"),
}
# Simplified editions keep these: the water plant is not the apple's 苹, nor the note 征.
_NEVER_SIMPLIFIED = re.compile("蘋(?!果)|(?<=[宮角商])徵")


def script_of(text: str) -> Script | None:
    """The script that most of the telling characters are in, if any tells."""
    balance = sum(map(_leaning, text))
    return None if balance == 0 else "traditional" if balance > 0 else "simplified"


def to_model_script(text: str, presumed: Script | None = None) -> str:
    """Character for character. `presumed` settles a text that could be in either, like 白云."""
    if (script_of(text) or presumed) == "simplified":
        traditional = _convert("s2t", text)
        if len(traditional) == len(text):
            text = "".join(map(_as_in_verse, text, traditional))
    return "".join(map(standard_form, text))


def to_script(text: str, script: Script) -> str:
    """From the model's script, character for character."""
    if script == "traditional":
        return text
    text = as_read(text)
    kept = {found.start() for found in _NEVER_SIMPLIFIED.finditer(text)}
    pairs = enumerate(zip(text, _convert("t2s", text), strict=True))
    plain = (new if is_in_main_block(new) and at not in kept else old for at, (old, new) in pairs)
    return "".join(plain).translate(AS_PRINTED)


def converted(text: str, script: Script) -> str:
    """From whichever script it was typed in."""
    if script == "simplified" and script_of(text) != "traditional":
        return to_script(text, script)
    return to_script(to_model_script(text, "simplified"), script)


def as_read(text: str) -> str:
    """Text in the model's script, with the spellings that today's readers know."""
    for usual, old in _AS_READ_IN_WORDS.items():
        text = old.sub(usual, text)
    return text.translate(_AS_READ)


@cache
def left_traditional(characters: str) -> frozenset[str]:
    """Those that would stand out in a simplified poem, having no familiar simplified form."""
    plain = _convert("t2s", "\n".join(characters))[::2]
    pairs = zip(characters, plain, strict=True)
    return frozenset(old for old, new in pairs if new != old and not is_in_main_block(new))


@cache
def _simplified(character: str) -> str:
    return _convert("t2s", character)


@cache
def standard_form(character: str) -> str:
    """One character with no context. Those that are traditional as they stand (里, 云) stay."""
    if character not in standard_forms() and _is_only_simplified(character):
        character = _convert("s2t", character)
    return standard_forms().get(character, character)


def _as_in_verse(typed: str, traditional: str) -> str:
    return traditional if traditional == typed else traditional.translate(_IN_VERSE)


@cache
def _leaning(character: str) -> int:
    if _simplified(character) != character:
        return 0 if _NEVER_SIMPLIFIED.match(character) else 1
    return -1 if _is_only_simplified(character) or character in _SIMPLIFIED_IN_BIG5 else 0


def _is_only_simplified(character: str) -> bool:
    if character.encode("big5", "ignore"):
        return False
    traditional = _convert("s2t", character)
    return traditional != character and _simplified(traditional) == character


@cache
def _converter(name: str) -> OpenCC:
    return OpenCC(name)


def _convert(name: str, text: str) -> str:
    return str(_converter(name).convert(text))
