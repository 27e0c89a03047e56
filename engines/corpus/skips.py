"""The account of what reading leaves out."""

import re
from collections import Counter
from dataclasses import dataclass, field

_EXAMPLE_CHARACTERS = 60


@dataclass
class Skips:
    """By reason ("repeated"): how many things were left out, and the first of them."""

    counts: Counter[str] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)
    lost: Counter[str] = field(default_factory=Counter)  # Characters.

    def add(self, reason: str, text: str) -> None:
        """For what is known not to be the writing itself, such as markup or a licence."""
        self.counts[reason] += 1
        if reason not in self.examples:
            start = " ".join(text.lstrip()[: 4 * _EXAMPLE_CHARACTERS].split())
            shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in start)
            self.examples[reason] = shown[:_EXAMPLE_CHARACTERS]

    def lose(self, reason: str, text: str) -> None:
        """For what the user may have meant to be learned. Too much of this stops the reading."""
        self.add(reason, text)
        self.lost[reason] += len(text)

    def remove(self, reason: str, pattern: re.Pattern[str], text: str, gap: str = "") -> str:
        """`text` with `gap` in place of each match. As in `re.sub`, it may name a group."""

        def noted(found: re.Match[str]) -> str:
            self.add(reason, found[0])
            return gap and found.expand(gap)

        return pattern.sub(noted, text)
