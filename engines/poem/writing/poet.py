"""A loaded poem model, with the tables that writing needs worked out once."""

from collections import defaultdict
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inkwright.engines.poem.prosody.book import RhymeBook, tones
from inkwright.engines.poem.prosody.template import Template
from inkwright.engines.poem.prosody.tones import EITHER, LEVEL, OBLIQUE
from inkwright.engines.poem.script import to_script
from inkwright.engines.poem.writing.spec import PoemSpec
from inkwright.models.arrays import Floats, Ids, Mask
from inkwright.models.fingerprints import Fingerprints
from inkwright.models.verse.beam import Predictor
from inkwright.models.verse.critic import Critic
from inkwright.models.verse.cues import Theme
from inkwright.models.verse.layout import shape_with
from inkwright.models.verse.lexicon import Lexicon, code_points
from inkwright.models.verse.model import VerseModel
from inkwright.models.verse.themes import Themes
from inkwright.models.verse.vocabulary import END, UNKNOWN

_MOST_CHOICES = 4_096  # Rarer characters are obscure to readers, and ill learned by the model.
ANY_SOUND = 0  # In place of a cell's tones, where there is no meter.


class Sounds(NamedTuple):
    """The usual readings of every choice, in one rhyme book."""

    tone_bars: Floats  # (tones, choices): what to add to the logits to keep to a cell's tones
    rhymes: dict[int, NDArray[np.uint64]]  # By tone: each choice's rhyme families, as bits.
    family_sizes: dict[int, Ids]  # By tone: how many choices each family has.


class Poet:
    """Its arrays are indexed by choice: a position in `choices`, which is not a token."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.model = VerseModel.load(folder, for_writing=True)
        self.themes = Themes.load(folder)
        self.critic = Critic.load(folder)
        self._lexicon = Lexicon.load(folder)
        self.fingerprints = Fingerprints.load(folder)

        vocabulary = self.model.vocabulary
        shares = self.themes.share(list(vocabulary.symbols))
        shares[vocabulary.breaks] = shares[END] = 1  # Every poem has its marks.
        commonest = np.argsort(-shares, kind="stable")
        self.tokens = commonest[commonest >= END][:_MOST_CHOICES]
        self.choices = "".join(vocabulary.symbols[token] for token in self.tokens.tolist())
        self.choice_of = {symbol: choice for choice, symbol in enumerate(self.choices)}
        self.predictor = Predictor(self.model, self.tokens)
        doubled = self.themes.share([2 * symbol for symbol in self.choices])
        self.doubles = set(compress(self.choices, doubled))  # Those that poets double (叠字).

        # 鐘 and 鍾 are both 钟: to a reader of simplified text, using both is a repeat.
        merged = to_script("\n".join(self.choices), "simplified")[::2]
        groups: defaultdict[str, list[int]] = defaultdict(list)
        for choice, plain in enumerate(merged):
            groups[plain].append(choice)
        self._twins = dict(zip(self.choices, map(groups.__getitem__, merged), strict=True))
        self._centre = self.model.network.output_layer().matrix.mean(axis=1)
        self._sounds: dict[RhymeBook, Sounds] = {}

    def knows(self, template: Template) -> bool:
        """Whether the model has learned to write such a form."""
        if not self.model.network.reads_all_cues:
            return template.genre == "shi" and bool(shape_with(list(template.lengths)))
        return template.genre != "ci" or self.model.knows_uneven_lines

    def theme(self, spec: PoemSpec) -> Theme:
        words = "".join(spec.told)
        tokens = self.model.vocabulary.encode("".join(dict.fromkeys(words)))
        return Theme(tokens[tokens != UNKNOWN], is_subject=bool(words))

    def twins(self, characters: str) -> list[int]:
        """The choices that would look like a repeat of any of these."""
        return [twin for character in characters for twin in self._twins.get(character, [])]

    def makes_a_word(self, character: str, is_first: bool) -> Mask:
        """Which choices make a known word after a character that `is_first`, or else before it."""
        own, others = code_points(character), code_points(self.choices)
        return self._lexicon.has(own, others) if is_first else self._lexicon.has(others, own)

    def likeness(self, upper: str, lower: str) -> Floats:
        """Cosines, column by column. Things of a kind (colours, birds) lie close in the table."""
        cosines: Floats = (self._directions(upper) * self._directions(lower)).sum(axis=1)
        return cosines

    def kinship(self, character: str) -> Floats:
        """The likeness of every choice to one character."""
        cosines: Floats = self._choice_directions @ self._directions(character)[0]
        return cosines

    @cached_property
    def _choice_directions(self) -> Floats:
        return self._directions(self.choices)

    def _directions(self, characters: str) -> Floats:
        tokens = self.model.vocabulary.encode(characters)
        rows: Floats = self.model.network.output_layer(tokens).matrix.T - self._centre
        rows /= np.linalg.norm(rows, axis=1, keepdims=True)
        return rows

    def sounds(self, book: RhymeBook) -> Sounds:
        if book not in self._sounds:
            self._sounds[book] = self._sounds_in(book)
        return self._sounds[book]

    def _sounds_in(self, book: RhymeBook) -> Sounds:
        readings = [book.usual_readings(symbol) for symbol in self.choices]
        own = np.array([tones(usual) if usual else 0 for usual in readings])
        fits = own & np.arange(EITHER + 1)[:, None] != 0
        fits[ANY_SOUND] = [symbol.isalpha() for symbol in self.choices]
        rhymes = {
            tone: np.array([book.rhyme_mask(usual, tone) for usual in readings], np.uint64)
            for tone in (LEVEL, OBLIQUE)
        }
        rhymes[EITHER] = rhymes[LEVEL] | rhymes[OBLIQUE]
        bits = np.arange(len(book.families), dtype=np.uint64)[:, None]
        sizes = {
            tone: np.count_nonzero(masks >> bits & 1, axis=1) for tone, masks in rhymes.items()
        }
        return Sounds(np.where(fits, 0, -np.inf).astype(np.float32), rhymes, sizes)
