"""How a poem takes up one subject: the word that stands for it, and the imagery around that."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from inkwright.engines.poem.script import to_model_script, to_script
from inkwright.engines.poem.understanding.chinese import LONGEST_KEYWORD
from inkwright.engines.poem.understanding.glossary import by_chinese
from inkwright.engines.poem.understanding.moods import omens_asked, omens_in
from inkwright.engines.poem.understanding.request import is_known
from inkwright.engines.poem.understanding.subjects import Subject
from inkwright.models.verse.themes import Themes

# The ranks of topics, from those that say most about the poem that is wanted.
OCCASION, THING, WORD, PERSON, WEAK = range(5)

_PRAISE = ("贈", "芝蘭", "清風", "玉樹", "文采", "風流", "明月", "青雲", "冰壺", "春風", "松")
_COMMON_SHARE = 4e-4  # Of poems. A rarer word, like 考试, is in their titles and not their verse.
_FEELINGS = {"disliked": ("倦", "懶", "閑"), "lacking": ("無", "空", "獨")}


@dataclass(frozen=True)
class Topic:
    """Its words are in the model's script."""

    subject: Subject
    keywords: Sequence[str]  # To stand in the poem.
    imagery: Sequence[str]
    tags: frozenset[str] = frozenset()
    is_as_typed: bool = False  # Whether the keyword is the user's own word.

    @property
    def is_borrowed(self) -> bool:
        """Whether its keyword is only an image of it, as 同心 is of a wedding."""
        own = to_model_script(self.subject.word, "simplified")
        return not self.is_as_typed and set(own).isdisjoint("".join(self.keywords))

    @property
    def rank(self) -> int:
        entry = self.subject.entry
        if "wish" in self.tags or self.subject.is_name:
            return WEAK
        if entry is None:
            return WORD if self.keywords else WEAK
        return OCCASION if entry.title else PERSON if "person" in self.tags else THING


def topic_of(subject: Subject, themes: Themes) -> Topic:
    word, entry = to_model_script(subject.word, "simplified"), subject.entry
    is_typed = subject.typed == subject.word
    if subject.is_name:
        return Topic(subject, [word] * subject.is_listed, _PRAISE, is_as_typed=True)
    if subject.negation:
        return _negated(subject, topic_of(replace(subject, negation=None), themes))
    if entry is None:
        is_usable = subject.is_listed or is_known(word, themes) or _is_a_pair_of_subjects(word)
        mood = omens_in(word) if subject.is_listed else frozenset()
        return Topic(subject, [word] * is_usable, _parts(word, themes), mood, is_typed)
    # The corpus has 老婆 and 欢迎 too, but a gift deserves finer words.
    is_ceremonious = entry.title or "person" in entry.tags
    is_common = themes.share([word])[0] > _COMMON_SHARE and not is_ceremonious
    is_classical = (
        word in entry.imagery or is_common or (subject.is_listed and _is_sayable(word, themes))
    )
    if is_typed and is_classical and len(word) <= LONGEST_KEYWORD:
        return Topic(subject, [word], [*dict.fromkeys([word, *entry.imagery])], entry.tags, True)
    return Topic(subject, entry.imagery[:1], entry.imagery, entry.tags)


def _negated(subject: Subject, topic: Topic) -> Topic:
    """不开心 is sad, and 别难过 is comfort. All else keeps its subject, wearily or as a lack."""
    if opposite := "安慰" if omens_asked(topic.tags) else "难过" if "wish" in topic.tags else "":
        entry = by_chinese()[opposite]
        return Topic(subject, entry.imagery[:1], entry.imagery, entry.tags - {"wish"})
    feeling, *shades = _FEELINGS[subject.negation or "lacking"]
    keywords = [*topic.keywords, feeling]
    imagery = [*keywords, *topic.imagery[1:3], *shades]
    if subject.negation == "lacking":  # The moon's imagery would say the opposite of "no moon".
        thing = [c for c in "".join(topic.keywords) if len(subject.word) == 1 or is_subject(c)]
        keywords = [feeling + thing[-1]] if thing else shades[-1:]
        imagery = [*keywords, *shades]
    return Topic(subject, keywords, imagery, topic.tags - {"glad"} | {"grief"})


def _parts(word: str, themes: Themes) -> list[str]:
    """The words under which the corpus knows the idea: 梅雪 is 梅 and 雪."""
    if len(word) == 1 or is_known(word, themes):
        return [word]
    pairs = [pair for pair in map(str.__add__, word, word[1:]) if is_known(pair, themes)]
    rest = [character for character in word if character not in "".join(pairs)]
    return pairs + (list(filter(is_subject, rest)) or rest)


def _is_sayable(word: str, themes: Themes) -> bool:
    """The corpus counts pairs, and so knows 桃花源 by 桃花 and 花源."""
    pairs = list(map(str.__add__, word, word[1:]))
    return is_known(word, themes) or bool(pairs and themes.share(pairs).all())


def _is_a_pair_of_subjects(word: str) -> bool:
    """As 江雪 is, so that verse could have it though the corpus seldom does."""
    return len(word) == 2 and all(map(is_subject, word))


def is_subject(character: str) -> bool:
    return to_script(character, "simplified") in by_chinese()
