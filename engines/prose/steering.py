"""Leaning the network toward the user's scene. Left alone, it drifts, and echoes itself.

Every weight is in logits.
"""

import re

import numpy as np

from inkwright.engines.prose import voice
from inkwright.engines.prose.cast import people_named, strangers
from inkwright.engines.prose.language import ENGLISH, common_words, language_of
from inkwright.engines.prose.position import ARTICLES, Position
from inkwright.engines.prose.reminder import Reminder
from inkwright.engines.prose.scene import Scene
from inkwright.engines.prose.storyteller import Storyteller
from inkwright.models.arrays import Floats

_HASTE = 0.3  # For full stops, for each word past the length asked for.
_WEARINESS, _SLIGHT_WEARINESS = 1.0, 0.2  # Against a word, for each recent use of it.
_ECHO = 4.0  # Against a word that would carry on a phrase that the story has had.
_VOICE = 6.0  # Against narration in another person or tense.
_NARRATOR = 1.0  # For "I" or "you" at first, in a story that is told so.
_STRANGER = 3.0  # Against a person who is not in the story.
_NEW_NAME = 4.0
_SUBJECT = 1.5  # For each thing that the user named, until it is used.
_REMINDER = 0.1  # For a name that was just typed, for each word until it has come back once.
_PATIENCE = 1.0  # Against that at first, where a pronoun reads better.
_SPEECH = 2.0  # Against opening a quotation: its talk is emptier than its narration.
_EARLY_BREAK = 3.0  # Against a new paragraph at first, since the scene often changes there.

_RECENT_TOKENS = 80
_TELLING_CHARACTERS = 1500  # Of the story's end, which give its voice and its people.
_SUBJECT_CHARACTERS = 200  # Of what was just typed, or else of the story's start.
_THING = re.compile(rf"\b(?i:{'|'.join(ARTICLES)}) ([a-z]+)(?: ([a-z]+)(?=[.,]))?")


class Steering:
    def __init__(self, teller: Storyteller, scene: Scene, story: str, tokens: list[int]) -> None:
        """`story` and its `tokens` are as the network has read them."""
        self._kinds, self._to_present = teller.kinds, teller.to_present
        self._wanted, self._paragraph = scene.words, story.rpartition("\n")[2]
        self._story = _searchable(tokens)
        model, kinds = teller.model, teller.kinds
        self._is_verse = model.is_verse
        self._endings = kinds.sentence_ends
        if self._is_verse:
            self._endings = np.union1d(kinds.sentence_ends, kinds.line_breaks)
        self._leanings: dict[Position, Floats] = {}

        ending = story[-_TELLING_CHARACTERS:]
        typed = ending[-len(scene.typed) :] if scene.typed else ""
        has_voice = language_of(ending) == ENGLISH and not self._is_verse
        self._voice = voice.Voice.of(ending, typed) if has_voice else None

        # A model that was taught one server's books should bring their people and manner along.
        self._is_general = bool(model.genres) and not len(model.phrasebook.phrases)
        self._strangers = kinds.of(strangers(ending, teller.is_name))
        is_new_name = kinds.is_capital.copy()
        is_new_name[tokens] = False
        self._new_names = np.flatnonzero(is_new_name)
        named = people_named(scene.typed[-_SUBJECT_CHARACTERS:], teller.lexicon).items()
        recent = tokens[-_RECENT_TOKENS:]
        self._reminder = next((Reminder(teller, *person, recent) for person in named), None)

        things = _things_in(typed[-_SUBJECT_CHARACTERS:] or story[:_SUBJECT_CHARACTERS])
        weight = _SUBJECT if typed else _SUBJECT / 2  # Or every turn would dwell on them.
        self._things = np.zeros(len(kinds.is_capital), np.float32)
        self._things[kinds.without_capitals(kinds.of(things))] = weight
        usual = np.where(kinds.is_telling, _WEARINESS, _SLIGHT_WEARINESS) * kinds.begins_word
        usual[kinds.hyphens] = _WEARINESS  # Or it strings them: tall, red-haired, clean-shaven…
        self._weariness = (usual + self._things).astype(np.float32)

    def steer(self, logits: Floats, tokens: list[int], written: str, count: int) -> None:
        """Change the `logits` of what follows `tokens`, which are `written` in `count` words."""
        position = Position.after(self._paragraph, written, count)
        if position not in self._leanings:
            self._leanings[position] = self._leaning(position)
        is_present = self._voice and self._voice.is_present
        if is_present and not (position.is_speech or position.may_start_participle):
            # The network chooses a verb well, but in the past: its present gets that chance.
            past, plain, singular = self._to_present
            present = plain if position.takes_plain_verb else singular
            np.logaddexp.at(logits, present, logits[past])  # Several may share a first token.
        logits += self._leanings[position]
        if self._reminder:
            self._reminder.steer(logits, tokens, written, _REMINDER * count - _PATIENCE)
        if count > self._wanted:
            logits[self._endings] += _HASTE * (count - self._wanted)
        recent = np.array(tokens[-_RECENT_TOKENS:], np.intp)
        np.subtract.at(logits, recent, self._weariness[recent])
        for token in _echoes(self._story + _searchable(tokens)):
            if self._kinds.begins_word[token] and not self._kinds.is_capital[token]:
                logits[token] -= _ECHO

    def _leaning(self, position: Position) -> Floats:
        leaning = self._things.copy() if position.follows_article else np.zeros_like(self._things)
        if position.is_early and not self._is_verse:
            leaning[self._kinds.line_breaks] -= _EARLY_BREAK
        if self._is_general:
            self._keep_cast(leaning, position)
        if self._voice and not position.is_speech:
            self._keep_voice(leaning, position, self._voice)
        return leaning

    def _keep_cast(self, leaning: Floats, position: Position) -> None:
        kinds = self._kinds
        if position.starts_sentence:  # Any word has a capital here, so only listed names are known.
            leaning[kinds.capitals(self._strangers)] -= _STRANGER
            leaning[kinds.quotes] -= _SPEECH * (not position.is_speech)
        elif not position.is_first:  # As in "Her name was", the user may be asking for one.
            leaning[self._new_names] -= _NEW_NAME
            leaning[self._strangers] -= _STRANGER * (1 if position.is_early else 0.5)

    def _keep_voice(self, leaning: Floats, position: Position, told: voice.Voice) -> None:
        kinds = self._kinds
        for is_used, words in (
            (told.has_narrator, voice.FIRST_PERSON),
            (told.addresses_reader, voice.SECOND_PERSON),
        ):
            leaning[kinds.of(words)] += _NARRATOR * position.is_early if is_used else -_VOICE
        if told.is_present:
            leaning[kinds.past_tenses] -= _VOICE * (not position.may_start_participle)
            leaning[kinds.past_endings] -= _VOICE * (not position.may_end_participle)
        elif told.is_present is False:
            leaning[kinds.of(voice.PRESENT)] -= _VOICE / 2


def _searchable(tokens: list[int]) -> str:
    """A character for each token, since a string is the quickest thing to search."""
    return "".join(map(chr, tokens))


def _echoes(tokens: str) -> set[int]:
    """What followed the last two tokens lately, or the last three at any time."""
    followers, at = set(), 0
    while (at := tokens.find(tokens[-2:], at + 1, -1)) > 0:
        if tokens[at - 1] == tokens[-3] or len(tokens) - (at + 1) <= _RECENT_TOKENS:
            followers.add(ord(tokens[at + 2]))
    return followers


def _things_in(text: str) -> set[str]:
    words = {word for found in _THING.findall(text) for word in found if len(word) > 2}
    return {word for word in words - common_words()[ENGLISH] if not voice.is_past(word)}
