"""The language of what Inkwright says. Messages are written in English and looked up by that."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.resources import files
from string import Formatter
from typing import Any, Literal

Language = Literal["en", "zh-CN", "zh-TW"]

# Where OpenCC errs, or its wording is not that of Discord's own Traditional Chinese.
_CORRECTIONS = {
    "許可權": "權限",
    "身份組": "身分組",
    "子區": "討論串",
    "停用的詞": "禁用的詞",
    "頻道里": "頻道裡",
    "下回復": "下回覆",
    "隻有": "只有",
    "釋出": "發布",
    "檢視": "查看",
    "私信": "私訊",
    "遮蔽": "封鎖",
    "型別": "類型",
    "響應": "回應",
    "“": "「",
    "”": "」",
}

_current: ContextVar[Language] = ContextVar("language", default="en")


class _Plurals(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        one, is_choice, many = format_spec.partition("|")
        return (one if value == 1 else many) if is_choice else format(value, format_spec)


def current_language() -> Language:
    return _current.get()


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    token = _current.set(language)
    try:
        yield
    finally:
        _current.reset(token)


def say(message: str, /, **values: object) -> str:
    """`message` in the current language, with `values` put into its braces.

    A number chooses between two forms: "{count:,} {count:poem|poems}". A message that has no
    translation, as a third-party engine's may not, stays as it is.
    """
    template = translation(message, _current.get()) or message
    return _Plurals().format(template, **values) if values else template


def translation(message: str, language: Language) -> str | None:
    return None if language == "en" else _catalogue(language).get(message)


@cache
def _catalogue(language: Language) -> dict[str, str]:
    """Traditional Chinese is converted from Simplified, so that the two cannot drift apart."""
    catalogue: dict[str, str] = {}
    for part in files(__package__).joinpath("chinese").iterdir():
        catalogue |= tomllib.loads(part.read_text("utf-8"))
    if language == "zh-CN":
        return catalogue
    from opencc import OpenCC  # English need not wait for this.

    converted = OpenCC("s2twp").convert("\t".join(catalogue.values()))
    for usual, wanted in _CORRECTIONS.items():
        converted = converted.replace(usual, wanted)
    return dict(zip(catalogue, converted.split("\t"), strict=True))
