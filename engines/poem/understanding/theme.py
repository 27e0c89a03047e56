"""From the subjects of a request to the classical words that a poem should have, and not have."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

import numpy as np

from inkwright.engines.poem.script import to_model_script
from inkwright.engines.poem.understanding.moods import omens_asked, unfitting_words
from inkwright.engines.poem.understanding.reading import is_known
from inkwright.engines.poem.understanding.subjects import Subject
from inkwright.engines.poem.understanding.times import CYCLES, Cycle
from inkwright.engines.poem.understanding.topics import Topic, topic_of
from inkwright.models.verse.themes import Themes

_FROM_A_SENTENCE = 2  # Keywords. More would leave a quatrain no room of its own.
_MOST_TOPICS, _MOST_IMAGES = 3, 5


@dataclass(frozen=True)
class Theme:
    """Its words are in the model's script."""

    subjects: Sequence[Subject]  # All that were named, in their order.
    topics: Sequence[Topic]  # Those that shape the poem, the most telling first.
    is_glad: bool
    unfitting: frozenset[str]
    times: dict[Cycle, frozenset[str]]

    @property
    def keywords(self) -> list[str]:
        """Each that was typed as one, and a few more that do not repeat a character."""
        listed = [t for t in self.topics if t.subject.is_listed]
        kept = list(dict.fromkeys(word for topic in listed for word in topic.keywords))
        for topic in self.topics[len(listed) :]:
            for word in topic.keywords:
                has_room = len(kept) < (_FROM_A_SENTENCE if topic.rank < 4 else 1)
                if has_room and set(word).isdisjoint("".join(kept)):
                    kept.append(word)
        return kept

    @property
    def avoided(self) -> set[str]:
        untimely = (cycle.unfitting_words(times) for cycle, times in self.times.items())
        return set(chain(self.unfitting, *untimely))

    def imagery(self, rng: np.random.Generator) -> list[str]:
        """Each topic's first words, and others by lot, so that one theme gives many poems."""
        avoided = self.avoided
        shuffled = (
            [*topic.imagery[:2], *map(str, rng.permutation(topic.imagery[2:]))]
            for topic in self.topics
        )
        in_turn = dict.fromkeys(word for words in zip_longest(*shuffled) for word in words if word)
        fitting = [w for w in in_turn if w in self.keywords or not _has_any(w, avoided)]
        return fitting[: max(_MOST_IMAGES, len(self.topics))]

    def mended(self, poem: str) -> "Theme":
        """Itself, or if `poem` contradicts its own season or hour, one that rules that out."""
        return replace(self, times={c: c.mended(poem, t) for c, t in self.times.items()})


def theme_of(
    subjects: Sequence[Subject],
    themes: Themes,
    is_blocked: Callable[[str], bool],
    own_words: str = "",
    is_gift: bool = False,
    is_festive: bool = False,
) -> Theme:
    """`own_words` are in the poem already, as an opening is."""
    wanted = [s for s in subjects if s.word and s.negation != "excluded"]
    ranked = sorted((topic_of(subject, themes) for subject in wanted), key=lambda t: t.rank)
    listed = [topic for topic in ranked if topic.subject.is_listed]
    found = [t for t in ranked if not t.subject.is_listed and (t.rank < 5 or ranked[0].rank > 3)]
    topics = listed + found[: max(_MOST_TOPICS - len(listed), 1)]

    mood = _mood(ranked) or ({"glad"} if is_festive else set())
    is_gift |= "glad" in mood or any(_may_be_somebody(s, themes) for s in wanted)
    excluded = [_spellings(s) for s in subjects if s.negation in ("excluded", "lacking")]
    unfitting = frozenset(chain(unfitting_words(mood, is_gift), *excluded))
    typed = [word for topic in topics if not topic.subject.entry for word in topic.keywords]
    times = {cycle: cycle.named([t.tags for t in topics], [own_words, *typed]) for cycle in CYCLES}
    theme = Theme(subjects, topics, "glad" in mood, unfitting, times)

    avoided = theme.avoided

    def fitted(topic: Topic) -> Topic:
        """In "autumn, for my teacher", the teacher does without the spring wind."""
        is_asked = (topic.is_as_typed and topic.subject.is_listed) or topic.subject.negation
        asked = [
            word
            for word in topic.keywords
            if is_asked and (topic.is_as_typed or not is_blocked(word))
        ]
        imagery = [
            word
            for word in topic.imagery
            if word in asked or not (_has_any(word, avoided) or is_blocked(word))
        ]
        is_kept = asked or not any(_has_any(w, avoided) or is_blocked(w) for w in topic.keywords)
        if is_kept:
            return replace(topic, imagery=imagery)
        return replace(topic, imagery=imagery, keywords=imagery[:1], is_as_typed=False)

    return replace(theme, topics=list(map(fitted, topics)))


def _mood(ranked: Sequence[Topic]) -> set[str]:
    """A glad occasion outweighs what else a sentence mentions: 祝生病的朋友早日康复."""
    tags = {tag for topic in ranked for tag in topic.tags}
    if ranked and ranked[0].rank == 0 and "glad" in ranked[0].tags:
        return {"glad"}.union(*(topic.tags for topic in ranked if topic.subject.is_listed))
    return tags - {"glad"} if omens_asked(tags) else tags


def _may_be_somebody(subject: Subject, themes: Themes) -> bool:
    """A keyword that nothing knows is most often a nickname."""
    word = to_model_script(subject.word, "simplified")
    is_strange = subject.is_listed and not (subject.entry or is_known(word, themes))
    return subject.is_name or "person" in subject.tags or is_strange


def _spellings(subject: Subject) -> list[str]:
    classical = subject.entry.imagery[:1] if subject.entry else ()
    return list(filter(None, [to_model_script(subject.word, "simplified"), *classical]))


def _has_any(text: str, words: set[str]) -> bool:
    return any(word in text for word in words)
