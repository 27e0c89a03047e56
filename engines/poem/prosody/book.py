"""A rhyme book (韵书) as a value: each character's readings, each with a tone and a group."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from typing import Literal, NamedTuple, get_args

from inkwright.engines.poem.prosody.tones import EITHER, LEVEL, OBLIQUE
from inkwright.engines.poem.script import standard_form, to_script
from inkwright.models.errors import InkwrightError

Usage = Literal["usual", "occasional", "rare"]
Source = Literal["book", "poets", "today"]  # Listed, shown by old verse, or by today's sound.
USAGES: tuple[Usage, ...] = get_args(Usage)

# Simplified editions print these too, though no converter does.
_ALSO_MERGED = {"苹": "蘋", "扬": "颺"}


class Group(NamedTuple):
    """A rhyme group (韵部) in one tone. One without a name gives the tone alone."""

    tone_name: str  # 平, 上, 去, 入, or 仄 for any of the last three
    name: str  # 一董
    family: str  # 一東: groups that differ only in tone share it, and a 词 may rhyme them.

    @property
    def tone(self) -> int:
        return LEVEL if self.tone_name == "平" else OBLIQUE

    @property
    def label(self) -> str:
        return f"{self.tone_name}聲{self.name}"


class Reading(NamedTuple):
    group: Group
    usage: Usage = "usual"  # The writer keeps to usual ones, and a rare one needs its word.
    source: Source = "book"


# Which of a character's readings can be meant, given its line in simplified script and its column.
Narrowing = Callable[[Sequence[Reading], str, int], list[Reading]]


def unless_rare(found: Sequence[Reading], line: str, column: int) -> list[Reading]:
    return [reading for reading in found if reading.usage != "rare"]


class RhymeBook:
    def __init__(
        self,
        name: str,
        entries: Iterable[tuple[Reading, str]],
        neighbours: Sequence[Sequence[str]] = (),
        narrow: Narrowing = unless_rare,
    ) -> None:
        """`entries` are readings with the traditional characters that have them.

        `neighbours` are sets of families from which a first line may borrow its rhyme (邻韵).
        """
        self.name, self._neighbours, self._narrow = name, neighbours, narrow
        self._table: dict[str, list[Reading]] = {}
        named = []
        for reading, characters in entries:
            if reading.group.name:
                named.append(reading)
            for character in characters:
                self._table.setdefault(character, []).append(reading)
        self.groups = list(dict.fromkeys(r.group for r in named if r.usage == "usual"))
        self.families = list(dict.fromkeys(reading.group.family for reading in named))
        self._bits = {family: 1 << index for index, family in enumerate(self.families)}

    def readings(self, character: str, traditional: bool = True) -> list[Reading]:
        """All of them. Unless the text is known to be `traditional`, 发 may be either 發 or 髮."""
        found = self._table.get(standard_form(character)) or self._table.get(character, [])
        if traditional or character not in self._merged:
            return found
        others = (reading for source in self._merged[character] for reading in self._table[source])
        return list(dict.fromkeys([*found, *others]))

    def usual_readings(self, standard: str) -> list[Reading]:
        """For a character that is in the model's script already."""
        return [reading for reading in self._table.get(standard, []) if reading.usage == "usual"]

    def read(self, line: str, traditional: bool = True) -> list[list[Reading]]:
        """The readings that each character can have among these neighbours."""
        plain = "".join(map(simplified, line))
        every = [self.readings(character, traditional) for character in line]
        return [
            (len(found) > 1 and self._narrow(found, plain, column)) or found
            for column, found in enumerate(every)
        ]

    def rhyme_mask(self, found: Iterable[Reading], tone: int = EITHER) -> int:
        """The families in which these readings rhyme in that tone, as bits by `families`."""
        return sum({self.bit(reading.group) for reading in found if reading.group.tone & tone})

    def bit(self, group: Group) -> int:
        return self._bits.get(group.family, 0)

    def borrowable(self, mask: int) -> int:
        """The families of `mask` and their neighbours."""
        wider = mask
        for families in self._neighbours:
            bits = sum(self._bits[family] for family in families)
            wider |= bits if bits & mask else 0
        return wider

    def find_group(self, wanted: str, tone: int = LEVEL) -> Group:
        """From a group's name (十一真, 上平一东, 阳韵) or any character that rhymes in it."""
        name = "".join(wanted.split())
        if len(name) > 1:
            name = name.removesuffix("韵").removesuffix("韻").lstrip("上下去入平声聲")
        plain = to_script(name, "simplified")
        for group in self.groups:
            own = to_script(group.name, "simplified")
            short = own.removeprefix("第") if own.endswith("部") else own[-1]
            if group.tone & tone and plain in (own, short):
                return group
        found = self.read(name, traditional=False)[0] if len(name) == 1 else []
        fitting = [reading for reading in found if self.rhyme_mask([reading], tone)]
        if fitting:
            return max(fitting, key=lambda reading: reading.usage == "usual").group
        if found and tones(found) == OBLIQUE and tone == LEVEL:
            raise InkwrightError(
                "{name} has an oblique tone, and this form rhymes on a level one.", name=name
            )
        if found and tones(found) == LEVEL and tone == OBLIQUE:
            raise InkwrightError(
                "{name} has a level tone, and this form rhymes on an oblique one.", name=name
            )
        example = next(group.name for group in self.groups if group.tone & tone)
        raise InkwrightError(
            "Give rhyme as a group of {book}, like {group}, or as a character to rhyme with.",
            book=self.name,
            group=to_script(example, "simplified"),
        )

    @cached_property
    def _merged(self) -> dict[str, str]:
        """The traditional characters behind each simplified one."""
        merged: dict[str, str] = defaultdict(str)
        characters = "\n".join(self._table)  # Kept apart, or they would be converted as words.
        for character, plain in zip(characters, to_script(characters, "simplified"), strict=True):
            if plain != character:
                merged[plain] += character
        for plain, source in _ALSO_MERGED.items():
            if source in self._table:
                merged[plain] += source
        return dict(merged)


@cache
def simplified(character: str) -> str:
    """One spelling for both scripts and all variants, by which words are looked up."""
    return to_script(standard_form(character), "simplified")


def tones(found: Iterable[Reading]) -> int:
    """A character that the book lacks cannot be faulted, so it counts as either tone."""
    return sum({reading.group.tone for reading in found}) or EITHER
