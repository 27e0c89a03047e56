"""Simplified and traditional characters, and the one script that the model reads.

The model reads traditional characters with variants (异体字) folded: simplifying is nearly
lossless and the reverse is not, and 平水韵 tells apart characters that simplifying merges.
"""

from functools import cache
from typing import Literal

from opencc import OpenCC

from inkwright.engines.poem.tables import read_table

Script = Literal["simplified", "traditional"]

# Big5 has these as rare words of their own, but in practice they stand for 萬, 與 and so on.
_SIMPLIFIED_IN_BIG5 = "万与么机听怜异愿坏种腊党适极优触价离洁泪怀"
# OpenCC chooses for modern prose. In classical verse, each of these is more often the other.
_IN_VERSE = dict(zip("佔幹鍾徵樑悽菸燻週諮慾鹹兇籲", "占乾鐘征梁淒煙熏周咨欲咸凶吁", strict=True))
# OpenCC leaves these variants as they are, where a simplified edition prints the common form.
_AS_PRINTED = str.maketrans(
    "簷媿僊賸嬾櫂牋隄慇懃彊懽缾燄幙旛醆牓臙蜺螘迺姪偪筦柂筩諠搆怳珮毬髣髴遯櫺歛顦顇驩繖秔鉏",
    "檐愧仙剩懒棹笺堤殷勤强欢瓶焰幕幡盏榜胭霓蚁乃侄逼管舵筒喧构恍佩球仿佛遁棂敛憔悴欢伞粳锄",
)


def script_of(text: str) -> Script | None:
    """The script that most of the telling characters are in, if any tells."""
    balance = sum(map(_leaning, text))
    return None if balance == 0 else "traditional" if balance > 0 else "simplified"


def to_model_script(text: str) -> str:
    """Character for character, so positions in the result are positions in `text`."""
    if script_of(text) == "simplified":
        converted = _convert("s2t", text)
        if len(converted) == len(text):
            text = "".join(map(_as_in_verse, text, converted))
    return "".join(map(standard_form, text))


def to_script(text: str, script: Script) -> str:
    """From the model's script, character for character."""
    if script == "traditional":
        return text
    # Simplified forms outside the main block are strange to readers, and missing from most fonts.
    pairs = zip(text, _convert("t2s", text), strict=True)
    return "".join(new if "\u4e00" <= new <= "\u9fff" else old for old, new in pairs).translate(
        _AS_PRINTED
    )


@cache
def _simplified(character: str) -> str:
    return _convert("t2s", character)


@cache
def standard_form(character: str) -> str:
    """One character with no context. Those that are traditional as they stand (里, 云) stay."""
    if character not in _variants() and _is_only_simplified(character):
        character = _convert("s2t", character)
    return _variants().get(character, character)


def _as_in_verse(typed: str, converted: str) -> str:
    return converted if converted == typed else _IN_VERSE.get(converted, converted)


@cache
def _leaning(character: str) -> int:
    if _simplified(character) != character:
        return 1
    return -1 if _is_only_simplified(character) or character in _SIMPLIFIED_IN_BIG5 else 0


def _is_only_simplified(character: str) -> bool:
    if character.encode("big5", "ignore"):
        return False
    traditional = _convert("s2t", character)
    return traditional != character and _simplified(traditional) == character


@cache
def _variants() -> dict[str, str]:
    pairs = read_table("variants.tsv")
    return {variant: standard for standard, variants in pairs for variant in variants}


@cache
def _converter(name: str) -> OpenCC:
    return OpenCC(name)


def _convert(name: str, text: str) -> str:
    return str(_converter(name).convert(text))
