"""Carrying a text on a token at a time, and taking back any word that breaks a rule."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from inkwright.engines.prose.prompts import in_sentence_case, is_cut_short, to_heal
from inkwright.engines.prose.quotes import adds_stray_quote, closing_quotes
from inkwright.engines.prose.storyteller import Storyteller
from inkwright.engines.prose.words import WordRules, spaced, split_unfinished, words_of
from inkwright.models.arrays import Floats, Ids, Mask
from inkwright.models.prose.model import Reading
from inkwright.models.prose.tokenizers import straighten
from inkwright.models.sampler import check_deadline

_EARLIEST_END, _LATEST_END = 0.85, 1.3  # As shares of the length asked for.
_GRACE_WORDS = 12  # Beyond that, so that even a short text has room to finish its sentence.
_LONGEST_WORD = 40
_BEFORE_A_WORD = "\"'([-—/"  # A word may follow these with no space.
_HASTE = 0.3  # Added to the logits of full stops, for each word past the length asked for.
# For the pointer: it should return to the prompt's names, and not echo what it has written.
_NAME_EMPHASIS, _ECHO_EMPHASIS = 3.0, -1.5
_WEARINESS, _WEARY_TOKENS = 0.4, 48  # Off a word's logit, for each use within so many tokens.
_NAME_REST = 60  # Characters after a name, in which it loses its emphasis.

_SENTENCE_END = re.compile(
    r"""(?<!\bMr)(?<!\bMrs)(?<!\bDr)(?<!\bSt)(?<!\b[A-Z])[.!?。！？]["'」』)]*$"""
)


@dataclass
class _Step:
    """The draft after some token: all that is needed to go back to it."""

    reading: Reading
    text: str  # The prompt and everything since.
    finished_words: str  # As `spaced` gives them.
    unfinished_word: str
    allowed: Mask
    word_count: int  # Finished words, not counting the prompt's.
    token: int = -1  # The one that led here.
    vetoed: list[int] = field(default_factory=list)


class StoryDraft:
    def __init__(
        self,
        teller: Storyteller,
        prompt: str,
        is_word_whole: bool,
        words: int,
        rules: WordRules,
        deadline: float,
    ) -> None:
        self._teller, self._words, self._rules = teller, words, rules
        self._prompt, self._deadline = in_sentence_case(teller, straighten(prompt)), deadline
        self._typed = words_of(self._prompt)
        names = teller.lexicon.names_in(self._prompt)
        self._spellings = {name.casefold(): teller.model.tokenizer.encode(name) for name in names}
        self._begin(is_word_whole)

    def _begin(self, is_word_whole: bool) -> None:
        teller, text = self._teller, self._prompt
        tokens, allowed = teller.model.tokenizer.encode(text), teller.fit_after(text)
        if text[-1] not in _BEFORE_A_WORD:
            allowed = allowed & ~teller.joins_word
        may_be_cut = not is_word_whole and split_unfinished(text)[1]
        healed, tail = to_heal(teller, text, tokens) if may_be_cut else (0, "")
        emphasised = list(zip(tokens, _emphases(tokens, self._spellings.values()), strict=True))
        reading, settled = Reading(teller.model), len(tokens) - healed
        for token, emphasis in emphasised[:settled]:
            check_deadline(self._deadline)
            reading.read(token, emphasis)
        if healed and (
            self._typed[-1] not in teller.lexicon
            or is_cut_short(teller, reading, tokens[settled:], tail)
        ):
            allowed = teller.covering(tail)
            text = text.removesuffix(tail if text.endswith(tail) else tail[1:])
        else:
            for token, emphasis in emphasised[settled:]:
                reading.read(token, emphasis)
        before, unfinished = split_unfinished(text)
        finished = words_of(before)
        count = len(finished) - len(self._typed)
        self._steps = [_Step(reading, text, spaced(finished), unfinished, allowed, count)]

    def options(self) -> Floats:
        step = self._steps[-1]
        overrun = max(0, step.word_count - self._words)
        logits: Floats = np.log(step.reading.predict() + 1e-30)
        if overrun:
            logits += _HASTE * overrun * self._teller.ends_sentence
        recent = np.array([each.token for each in self._steps[1:][-_WEARY_TOKENS:]], np.intp)
        np.subtract.at(logits, recent, _WEARINESS * self._teller.starts_plain_word[recent])
        for name in self._spellings.keys() & step.finished_words[-_NAME_REST:].split():
            logits[self._spellings[name][0]] -= _NAME_EMPHASIS
        logits[~step.allowed] = logits[step.vetoed] = -np.inf
        return logits[None]

    def advance(self, choices: Ids) -> bool:
        step, token = self._steps[-1], int(choices[0])
        addition = self._teller.model.tokenizer.addition(step.text, token)
        # At an opening a bare space adds nothing, and could be chosen for ever.
        if not addition or adds_stray_quote(step.text, addition):
            step.vetoed.append(token)
            return False
        text = step.text + addition
        completed, unfinished = split_unfinished(step.unfinished_word + addition)
        finished, count = step.finished_words, step.word_count
        for word in words_of(completed):
            finished, count = f"{finished}{word} ", count + 1
            is_typed = count < 0 or (count == 0 and self._typed[-1:] == [word])
            if not is_typed and (self._is_made_up(word) or self._rules.forbid_last(finished)):
                self._take_back_word(token)
                return False
        if len(unfinished) > _LONGEST_WORD and unfinished.isascii() and count >= 0:
            self._take_back_word(token)
            return False
        reading = step.reading.bookmark()
        reading.read(token, _ECHO_EMPHASIS if self._teller.starts_plain_word[token] else 0)
        allowed = self._teller.fit_after(text)
        self._steps.append(_Step(reading, text, finished, unfinished, allowed, count, token))
        may_end = count >= _EARLIEST_END * self._words and _SENTENCE_END.search(text[-12:])
        return bool(may_end) or count >= _LATEST_END * self._words + _GRACE_WORDS

    def result(self) -> str:
        """The new text alone, to the end of a sentence and with its quotation closed."""
        long_enough = [step for step in self._steps[1:] if 2 * step.word_count >= self._words]
        ends = [step.text for step in long_enough if _SENTENCE_END.search(step.text[-12:])]
        if ends:
            text = ends[-1]
        else:
            text = split_unfinished(self._steps[-1].text)[0].rstrip(" \n,;:—\"'，、") + "…"
        return text[len(self._prompt) :] + closing_quotes(text)

    def _is_made_up(self, word: str) -> bool:
        """Subwords can spell what is no word, or garble a name. Only cased scripts are judged."""
        is_spelled = word.isalpha() and word.islower()
        return is_spelled and word not in self._teller.lexicon and word not in self._typed

    def _take_back_word(self, token: int) -> None:
        """Go back to where the offending word began, and rule out the token that began it."""
        count = self._steps[-1].word_count
        while self._is_within_word(count) and self._steps[-1].text[len(self._prompt) :]:
            token = self._steps.pop().token
        step = self._steps[-1]
        step.vetoed.append(token)
        if len(self._steps) == 1 and len(step.vetoed) >= step.allowed.sum():
            self._begin(is_word_whole=True)  # The prompt's last word has no ending that will do.

    def _is_within_word(self, count: int) -> bool:
        return self._steps[-1].word_count == count and bool(self._steps[-1].unfinished_word)


def _emphases(tokens: list[int], names: Iterable[list[int]]) -> list[float]:
    """For each of the prompt's tokens: some for those that begin its names."""
    emphases = [0.0] * len(tokens)
    packed = "".join(map(chr, tokens))  # So that runs of tokens can be searched for.
    for name in names:
        for found in re.finditer(re.escape("".join(map(chr, name))), packed):
            emphases[found.start()] = _NAME_EMPHASIS
    return emphases
