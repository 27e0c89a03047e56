"""A loaded continuation model, with what writing needs to know about each token."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np

from inkwright.engines.prose.context_cache import ContextCache
from inkwright.engines.prose.language import Lexicon
from inkwright.engines.prose.token_kinds import TokenKinds
from inkwright.engines.prose.voice import in_the_present
from inkwright.models.arrays import Ids
from inkwright.models.fingerprints import Fingerprints
from inkwright.models.prose.model import ProseModel

_PAUSES = tuple(",;:，。、；：！？")
_NO_WORD = re.compile(r"\W{5}")


class Storyteller:
    def __init__(self, folder: Path) -> None:
        self.model = ProseModel(folder)
        self.contexts = ContextCache(self.model)
        self.fingerprints = Fingerprints.load(folder)
        self.lexicon = Lexicon.load(folder)
        pieces = self.model.tokenizer.pieces
        # What each token would add after a letter.
        additions = [self.model.tokenizer.addition("a", token) for token in range(len(pieces))]
        self.kinds = TokenKinds(additions)
        self.to_present = self._present_tenses()

        def barring(is_barred: Callable[[str], bool]) -> Ids:
            """With the tokens that are never written."""
            pairs = zip(pieces, additions, strict=True)
            return np.flatnonzero([not piece or is_barred(text) for piece, text in pairs])

        self._barred = barring(lambda _: False)
        self._after_marks = barring(lambda text: not text.lstrip()[:1].isalnum())
        self._after_apostrophe = barring(lambda text: text[:1] == "'")
        self._after_space = barring(lambda text: text[:1] in " \n.,")
        self._after_pause = barring(lambda text: text.startswith(_PAUSES))
        self._after_break = np.union1d(self._after_pause, self.kinds.line_breaks)

    def barred_after(self, text: str) -> Ids:
        """The tokens that may not follow `text`. A weak model would run marks together."""
        if _NO_WORD.search(text[-5:]):
            return self._after_marks
        if text.endswith("'"):
            return self._after_apostrophe
        if text.endswith(" "):
            return self._after_space
        if text.endswith("\n"):
            return self._after_break
        return self._after_pause if text.endswith(_PAUSES) else self._barred

    def is_name(self, word: str) -> bool:
        """One that the books lack, or mostly have with a capital: it then takes fewer tokens so."""
        as_small, as_capital = (
            len(self.model.tokenizer.encode(form)) for form in (word.lower(), word.capitalize())
        )
        return word.lower() not in self.lexicon or as_capital < as_small

    def _present_tenses(self) -> Ids:
        """(3, verbs): a past tense's token, and what begins its present after "I" and "she"."""
        tokenizer, rows = self.model.tokenizer, []
        for token in self.kinds.without_capitals(self.kinds.past_tenses).tolist():
            if forms := in_the_present(tokenizer.pieces[token].strip(), self.lexicon.__contains__):
                rows.append([token, *(tokenizer.encode(form)[0] for form in forms)])
        return np.array(rows, np.intp).reshape(-1, 3).T
