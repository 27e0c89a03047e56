"""What the decoder is asked for, and what it gives back."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from inkwright.engines.poem.options import Phrase
from inkwright.engines.poem.prosody.book import Group, RhymeBook
from inkwright.engines.poem.prosody.template import Template
from inkwright.engines.poem.script import to_model_script


@dataclass(frozen=True)
class PoemSpec:
    """`placed` and `keywords` are as the user typed them; all else is in the model's script."""

    template: Template | None  # None is free form.
    book: RhymeBook
    rhyme: Group | None = None  # For the template's first rhyme.
    placed: Sequence[Phrase] = ()  # An opening, acrostic heads, 次韵's rhymes, the lines to keep.
    keywords: Sequence[str] = ()  # Each must appear, wherever the meter has room.
    theme: Sequence[str] = ()  # Titles and imagery that the network is told. None need appear.
    avoided: Collection[str] = ()  # Characters and words that the decoder never writes itself.
    discarded: str = ""  # A line that is being replaced, and must not come back.
    is_traditional: bool = False  # Whether the user's 发 cannot be 髮, as the checker will read it.
    is_opening: bool = False  # In free form: whether `placed` holds whole lines, but for the last.
    is_blocked: Callable[[str], bool] = lambda line: False

    @cached_property
    def told(self) -> list[str]:
        """The words that the network is told. It would use the 故 of 故鄉 alone, after 鄉愁."""
        words = list(map(to_model_script, self.keywords))
        for word in self.theme:
            words += [word] * set(word).isdisjoint("".join(words))
        return words


@dataclass(frozen=True)
class Poem:
    text: str  # In the model's script, with one mark after each line and none inside it.
    phrases: Sequence[Phrase]  # Where `placed` and `keywords` stand.
