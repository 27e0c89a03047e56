"""Carrying a text on a token at a time, and taking back any word that breaks a rule."""

import re
from dataclasses import dataclass

import numpy as np

from inkwright.engines.prose.capitals import in_sentence_case
from inkwright.engines.prose.cast import people_named
from inkwright.engines.prose.context_cache import remembered_part, shared_length
from inkwright.engines.prose.endings import finished, may_stop
from inkwright.engines.prose.quotes import adds_stray_quote, leaves_quote_open
from inkwright.engines.prose.rules import Rules
from inkwright.engines.prose.scene import Scene
from inkwright.engines.prose.steering import Steering
from inkwright.engines.prose.storyteller import Storyteller
from inkwright.engines.prose.trail import Trail
from inkwright.engines.prose.words import unfinished_word, words_of
from inkwright.models.arrays import Floats, Ids

_LONGEST_WORD = 40
_LONGEST_NUMBER = 4  # Digits. A longer one may be somebody's, out of the training text.
_AFTER_AN_APOSTROPHE = re.compile(r"\w'")
_NAME_START = re.compile("[A-Z][a-z]{2}")
_BEFORE_A_WORD = "\"'([-—/"  # A word may follow these with no space.


@dataclass
class _Step:
    """The draft after some token."""

    barred: Ids
    tokens: list[int]  # Those that were written.
    written: str = ""
    unfinished_word: str = ""
    word_count: int = 0  # Of finished words.

    def bar(self, token: int) -> None:
        self.barred = np.append(self.barred, token)

    @property
    def settled(self) -> str:
        return self.written.removesuffix(self.unfinished_word)


class StoryDraft:
    def __init__(self, teller: Storyteller, scene: Scene, deadline: float) -> None:
        self._teller, self._scene = teller, scene
        self._rules = Rules(scene, teller.fingerprints)
        self._story = in_sentence_case(teller, remembered_part(scene.story))
        self._paragraph = self._story.rpartition("\n")[2]
        self._tokens = teller.model.tokenizer.encode(self._story)
        self._name_starts = tuple(set(_NAME_START.findall(self._story)))
        self._steering = Steering(teller, scene, self._story, self._tokens)
        barred = teller.barred_after(self._story)
        if self._story[-1] not in _BEFORE_A_WORD:
            barred = np.append(barred, np.flatnonzero(teller.kinds.joins_word))
        self._steps = [_Step(barred, tokens=[])]
        self._trail = Trail(teller.contexts.read(self._tokens, scene.genre, deadline))

    def options(self) -> Floats:
        step = self._steps[-1]
        logits: Floats = np.log(self._trail.context_after(step.tokens).predict() + 1e-30)
        self._steering.steer(logits, step.tokens, step.written, step.word_count)
        logits[step.barred] = -np.inf
        return logits[None]

    def advance(self, choices: Ids) -> bool:
        step, token = self._steps[-1], int(choices[0])
        text = self._paragraph + step.written
        addition = self._teller.model.tokenizer.addition(text, token)
        # At an opening a bare space adds nothing, and could be chosen for ever.
        if not addition or adds_stray_quote(text, addition) or leaves_quote_open(text, addition):
            step.bar(token)
            return False
        unfinished = unfinished_word(step.unfinished_word + addition)
        written, start = step.written + addition, len(step.settled)
        settled = written.removesuffix(unfinished)
        words = words_of(settled[start:])
        if (
            any(map(self._is_made_up, words))
            or self._garbles_name(settled[start:])
            or (len(unfinished) > _LONGEST_WORD and unfinished.isascii())
            or (settled[start:].strip() and self._rules.forbid(settled, start))
        ):
            self._take_back_word(token)
            return False
        tokens, count = [*step.tokens, token], step.word_count + len(words)
        barred = self._teller.barred_after(text + addition)
        self._steps.append(_Step(barred, tokens, written, unfinished, count))
        self._trail.read_last(tokens)
        return may_stop(written, count, self._scene.words)

    def finish(self) -> str:
        """The new text alone. What the network has read of it is kept for the story's next turn."""
        text = finished(self._story, self._steps[-1].settled, self._scene.words)
        # The next turn will read it as the tokenizer spells it, which may not be as it was written.
        spelled = self._teller.model.tokenizer.encode(self._story + text)
        tokens = self._tokens + self._steps[-1].tokens
        agreed = shared_length(spelled, tokens)
        if agreed > len(self._tokens):
            context = self._trail.context_after(tokens[len(self._tokens) : agreed])
            self._teller.contexts.keep(tokens[:agreed], self._scene.genre, context)
        return text

    def _is_made_up(self, word: str) -> bool:
        """Subwords can spell what is no word. Only cased scripts are judged."""
        if word in self._teller.lexicon:
            return False
        is_spelled = word.islower() and not word[0].isdigit()
        is_long_number = word[0].isdigit() and len(word) > _LONGEST_NUMBER
        return (is_spelled or is_long_number) and not self._rules.is_in_story(word)

    def _garbles_name(self, text: str) -> bool:
        """The pointer copies a name's start, and the network may finish another: Bren, Brennan."""
        return any(
            name.startswith(self._name_starts) and not self._rules.is_in_story(name.casefold())
            for name in people_named(text, self._teller.lexicon)
        )

    def _take_back_word(self, token: int) -> None:
        """Go back to where the offending word began, and rule out the token that began it."""
        count = self._steps[-1].word_count
        while self._steps[-1].word_count == count and self._steps[-1].unfinished_word:
            token = self._steps.pop().tokens[-1]
        ending = self._steps[-1].written[-2:]
        if _AFTER_AN_APOSTROPHE.match(ending) and self._teller.kinds.joins_word[token]:
            self._take_back_word(self._steps.pop().tokens[-1])  # All of "don't", not only its end.
        else:
            self._steps[-1].bar(token)
