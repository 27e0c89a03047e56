"""One thing that a request names."""

from dataclasses import dataclass
from typing import Literal

from inkwright.engines.poem.understanding.glossary import Entry

# 不想上班 and "I hate Mondays"; 没有朋友 and "not happy"; 不要写花 and "without flowers".
Negation = Literal["disliked", "lacking", "excluded"]


@dataclass(frozen=True)
class Subject:
    typed: str  # With its negation.
    word: str  # The Chinese for it: as typed, or the glossary's. A name stays as it is.
    entry: Entry | None = None
    negation: Negation | None = None
    is_name: bool = False
    is_listed: bool = False  # Typed as a keyword of its own, and not found within a sentence.

    @property
    def tags(self) -> frozenset[str]:
        return self.entry.tags if self.entry else frozenset()
