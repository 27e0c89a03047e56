"""From the subjects of a request to the classical words that a poem should have, and not have."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

import numpy as np

from inkwright.engines.poem.script import to_model_script
from inkwright.engines.poem.understanding.moods import omens_asked, omens_in, unfitting_words
from inkwright.engines.poem.understanding.subjects import Subject
from inkwright.engines.poem.understanding.times import CYCLES, Cycle
from inkwright.engines.poem.understanding.topics import OCCASION, PERSON, WEAK, Topic, topic_of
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
                has_room = len(kept) < (_FROM_A_SENTENCE if topic.rank < WEAK else 1)
                if has_room and set(word).isdisjoint("".join(kept)):
                    kept.append(word)
        # One image alone seldom shows which occasion, or which modern thing, is meant.
        if len(kept) == 1 and self.topics[0].subject.entry and self.topics[0].is_borrowed:
            kept += [w for w in self.topics[0].imagery if set(w).isdisjoint(kept[0])][:1]
        return kept

    @property
    def avoided(self) -> set[str]:
        untimely = (cycle.unfitting_words(times) for cycle, times in self.times.items())
        return set(chain(self.unfitting, *untimely))

    def imagery(self, rng: np.random.Generator) -> list[str]:
        """Each topic's first words, and others by lot, so that one theme gives many poems."""
        telling = [topic for topic in self.topics if topic.rank < WEAK] or self.topics
        # The network knows a classical word well enough, and a translated one needs company.
        fixed = [1 if topic.is_as_typed else 2 for topic in telling]
        shuffled = (
            [*topic.imagery[:count], *map(str, rng.permutation(topic.imagery[count:]))]
            for topic, count in zip(telling, fixed, strict=True)
        )
        avoided, keywords = self.avoided, self.keywords
        in_turn = dict.fromkeys(word for words in zip_longest(*shuffled) for word in words if word)
        fitting = [word for word in in_turn if word in keywords or not _has_any(word, avoided)]
        return fitting[: max(len(telling), min(2 * sum(fixed) + 1, _MOST_IMAGES))]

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
    mood = _mood(ranked) or ({"glad"} if is_festive else set())
    ranked = _with_the_wish_voiced(ranked)
    listed = [topic for topic in ranked if topic.subject.is_listed]
    found = [t for t in ranked if not t.subject.is_listed and _belongs(t, ranked, mood)]
    found = [topic for topic in found if topic.subject.is_name or topic.keywords] or found
    topics = listed + found[: max(_MOST_TOPICS - len(listed), 1)]

    is_gift |= "glad" in mood or any(_may_be_somebody(subject, themes) for subject in wanted)
    unfitting = unfitting_words(mood, is_gift, not all(topic.is_as_typed for topic in topics))
    if not is_gift:  # Slimming may speak of 瘦, and Beijing of its palaces.
        unfitting -= {w for w in unfitting if any(w in "".join(t.imagery) for t in topics)}
    excluded = [_spellings(s) for s in subjects if s.negation in ("excluded", "lacking")]
    typed = [word for topic in topics if not topic.subject.entry for word in topic.keywords]
    times = {cycle: cycle.named([t.tags for t in topics], [own_words, *typed]) for cycle in CYCLES}
    theme = Theme(subjects, topics, "glad" in mood, frozenset(chain(unfitting, *excluded)), times)
    avoided = theme.avoided
    return replace(theme, topics=[_fitted(topic, avoided, is_blocked) for topic in topics])


def _with_the_wish_voiced(ranked: list[Topic]) -> list[Topic]:
    """A blessing that names only its person is about what is wished: 祝舅舅健康."""
    if not any("blessing" in topic.tags for topic in ranked) or ranked[0].rank < PERSON:
        return ranked
    wish = max((t for t in ranked if "wish" in t.tags), key=lambda t: "blessing" not in t.tags)
    voiced = (replace(t, tags=t.tags - {"wish"}) if t is wish else t for t in ranked)
    return sorted(voiced, key=lambda topic: topic.rank)


def _fitted(topic: Topic, avoided: set[str], is_blocked: Callable[[str], bool]) -> Topic:
    """In "autumn, for my teacher", the teacher does without the spring wind."""

    def fits(word: str) -> bool:
        if word in topic.keywords and topic.is_as_typed:
            is_ill_omened = omens_in(word) and _has_any(word, avoided)
            return topic.subject.is_listed or not is_ill_omened
        is_negated = word in topic.keywords and topic.subject.negation == "lacking"
        return not is_blocked(word) and (is_negated or not _has_any(word, avoided))

    imagery = list(filter(fits, topic.imagery))
    if all(map(fits, topic.keywords)):
        return replace(topic, imagery=imagery)
    return replace(topic, imagery=imagery, keywords=imagery[:1], is_as_typed=False)


def _mood(ranked: Sequence[Topic]) -> set[str]:
    """A glad occasion outweighs a mention (祝生病的朋友康复), but not a feeling (毕业了好难过)."""
    tags = {tag for topic in ranked for tag in topic.tags}
    is_felt = "grief" in tags and "wish" not in tags
    occasion = next((topic.tags for topic in ranked if topic.rank == OCCASION), None)
    if ("glad" in occasion and not is_felt) if occasion is not None else "blessing" in tags:
        return {"glad"}.union(*(topic.tags for topic in ranked if topic.subject.is_listed))
    return tags - {"glad"} if omens_asked(tags) else tags


def _belongs(topic: Topic, topics: Sequence[Topic], mood: set[str]) -> bool:
    """A glad poem does not dwell on a sorrow, and "I love you, mom" has no mandarin ducks."""
    if "glad" in mood and omens_asked(topic.tags) - omens_asked(mood):
        return False
    people = [other.tags for other in topics if "person" in other.tags]
    return "romance" not in topic.tags or not people or any("romance" in tags for tags in people)


def _may_be_somebody(subject: Subject, themes: Themes) -> bool:
    """A keyword that nothing knows is most often a nickname."""
    word = to_model_script(subject.word, "simplified")
    parts = [word, *map(str.__add__, word, word[1:])]
    is_strange = subject.is_listed and not (subject.entry or themes.share(parts).any())
    return subject.is_name or "person" in subject.tags or is_strange


def _spellings(subject: Subject) -> list[str]:
    classical = subject.entry.imagery[:1] if subject.entry else ()
    return list(filter(None, [to_model_script(subject.word, "simplified"), *classical]))


def _has_any(text: str, words: set[str]) -> bool:
    return any(word in text for word in words)
