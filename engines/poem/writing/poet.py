"""A loaded poem model, with the tables that writing needs worked out once."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from itertools import compress
from pathlib import Path

import numpy as np

from inkwright.engines.poem.prosody.rhymes import (
    EITHER,
    Reading,
    level_groups,
    rhyme_groups,
    rhyme_mask,
    tones,
    usual_readings,
)
from inkwright.engines.poem.script import to_script
from inkwright.models.arrays import Floats, Ids
from inkwright.models.fingerprints import Fingerprints
from inkwright.models.verse.model import VerseModel
from inkwright.models.verse.sheet import Pen
from inkwright.models.verse.themes import Themes
from inkwright.models.verse.vocabulary import END

# Rarer ones are obscure to readers, and ill learned by the model.
_REGULATED_CHARACTERS, _FREE_CHARACTERS = 4_000, 4_500


class Palette:
    """The tokens that a draft chooses among. Its arrays are indexed by choice, not by token."""

    def __init__(self, model: VerseModel, tokens: Ids, shares: Floats, themes: Themes) -> None:
        self.tokens = tokens
        self.symbols = "".join(model.vocabulary.symbols[token] for token in tokens.tolist())
        self.choice_of = {symbol: choice for choice, symbol in enumerate(self.symbols)}
        self.pen = Pen(model, tokens)
        self.log_shares = np.log(shares[tokens] + 1e-3).astype(np.float32)
        doubled = themes.share([2 * symbol for symbol in self.symbols])
        self.doubles = set(compress(self.symbols, doubled))
        # 鐘 and 鍾 are both 钟: to a reader of simplified text, using both is a repeat.
        merged = to_script("\n".join(self.symbols), "simplified")[::2]
        groups: defaultdict[str, list[int]] = defaultdict(list)
        for choice, plain in enumerate(merged):
            if plain.isalpha():  # Punctuation is never a repeat.
                groups[plain].append(choice)
        self.twins = dict(zip(self.symbols, map(groups.__getitem__, merged), strict=True))

    def spread(self, by_character: Mapping[str, float]) -> Floats:
        values = np.zeros(len(self.tokens), np.float32)
        for character, value in by_character.items():
            if character in self.choice_of:
                values[self.choice_of[character]] = value
        return values


class Poet:
    def __init__(self, folder: Path) -> None:
        self.model = VerseModel.load(folder)
        self.themes = Themes.load(folder)
        self.fingerprints = Fingerprints.load(folder)

        symbols = self.model.vocabulary.symbols
        shares = self.themes.share(list(symbols))
        shares[self.model.vocabulary.breaks] = shares[END] = 1  # Every poem has its marks.
        self._shares, self._commonest = shares, np.argsort(-shares, kind="stable")
        readings: dict[int, list[Reading]] = {}
        for token in self._commonest.tolist():
            if len(readings) < _REGULATED_CHARACTERS and (usual := usual_readings(symbols[token])):
                readings[token] = usual
        self.palette = Palette(self.model, np.array(list(readings), np.intp), shares, self.themes)
        self.centre = self.model.network.output_layer().matrix.mean(axis=1)
        self.tones = np.array([tones(usual) for usual in readings.values()], np.uint8)
        # For each set of tones that a cell may have: what to add to the logits to keep to it.
        fits = self.tones & np.arange(EITHER + 1)[:, None] != 0
        self.tone_bars = np.where(fits, 0, -np.inf).astype(np.float32)
        masks = [rhyme_mask(frozenset(rhyme_groups(usual))) for usual in readings.values()]
        self.rhymes = np.array(masks, np.uint32)

    @cached_property
    def free_palette(self) -> Palette:
        writable = self._commonest[self._commonest >= END]
        return Palette(self.model, writable[:_FREE_CHARACTERS], self._shares, self.themes)

    def rhymable(self, rhymes_needed: int) -> int:
        """The groups in which the model knows enough characters to finish a poem."""
        bits = (1 << index for index in range(len(level_groups())))
        return sum(bit for bit in bits if np.count_nonzero(self.rhymes & bit) > rhymes_needed)
