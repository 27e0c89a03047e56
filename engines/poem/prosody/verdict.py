"""What the checker finds."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from inkwright.engines.poem.prosody.book import Group, Reading, RhymeBook
from inkwright.engines.poem.prosody.template import Scheme, Template

FaultName = Literal[
    "出律", "孤平", "三平尾", "失粘", "失對", "出韻", "重韻", "仄韻", "失疊", "重字", "脫字", "衍字"
]


@dataclass(frozen=True, order=True)
class Fault:
    line: int  # From 1.
    position: int  # From 1.
    name: FaultName
    explanation: str


@dataclass(frozen=True, order=True)
class Advice:
    """What a teacher would remark on, though it breaks no rule; or how to mend what does."""

    line: int  # From 1.
    position: int  # From 1.
    name: str
    explanation: str
    replacements: list[str] = field(default_factory=list)  # For that character, the best first.


class Mend(NamedTuple):
    """A cell in which another character would remove a fault, and what that character needs."""

    line: int  # From 0.
    column: int
    tone: int
    rhymes: int = 0  # The families that it may rhyme in, as a mask; or 0 if it need not rhyme.


@dataclass(frozen=True)
class Verdict:
    lines: list[str]
    readings: list[list[list[Reading]]]  # By line, then by character: those that it can have there.
    book: RhymeBook
    form: Template | None = None  # None if it has the shape of no form, or not of the one named.
    scheme: Scheme | None = None
    wanted: list[list[int]] = field(default_factory=list)  # The tones that each cell may have.
    rhymes: dict[int, Group] = field(default_factory=dict)  # By the scheme's rhyme numbers.
    faults: list[Fault] = field(default_factory=list)
    advice: list[Advice] = field(default_factory=list)
    mends: list[Mend] = field(default_factory=list)
    named: Template | None = None  # The form that it was said to be, if it is far from that shape.
    rest: list["Verdict"] = field(default_factory=list)  # The further poems of a set.

    @property
    def regulated(self) -> bool:
        """Of a set, whether every poem is."""
        return self.form is not None and not self.faults and all(v.regulated for v in self.rest)

    @property
    def rhyme(self) -> Group | None:
        return next(iter(self.rhymes.values()), None)

    @property
    def rhyme_places(self) -> list[int]:
        """The lines, from 0, that end on a rhyme."""
        if self.scheme is None:
            return list(range(1, len(self.lines), 2))
        return [line for line, rhyme in enumerate(self.scheme.rhymes) if rhyme]
