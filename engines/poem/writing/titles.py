"""A title for a finished poem: from its occasion, from the request's words, or from the poem."""

from inkwright.engines.poem.script import converted, to_model_script, to_script
from inkwright.engines.poem.understanding.subjects import Subject
from inkwright.engines.poem.understanding.topics import PERSON, is_subject
from inkwright.engines.poem.writing.brief import Brief
from inkwright.engines.poem.writing.verses import Verses
from inkwright.han import HAN_RUN
from inkwright.models.verse.themes import Themes

_LONGEST = 8
# A title may add these to the poem's own characters, since they claim nothing about its subject.
_NEUTRAL = set("詠吟思懷感興偶成即事題詞曲")


def title_for(verses: Verses, brief: Brief, themes: Themes) -> str:
    if brief.mode == "acrostic":
        heads = "".join(phrase.typed for phrase in brief.placed)
        is_a_name = any(s.is_name and s.typed == heads for s in brief.theme.subjects)
        subject = (is_a_name and _of_the_occasion(brief)) or heads
    else:
        subject = (brief.wording and (_of_the_occasion(brief) or _of_the_request(brief))) or ""
    if brief.mode == "reply":
        subject = converted("次韵咏" if len(subject) == 1 else "次韵", brief.script) + subject
    if (template := brief.template) and template.genre == "ci":
        tune = template.name if brief.script == "simplified" else template.traditional_name
        return f"{tune}·{subject}" if subject else tune
    if len(subject) > 1 or brief.mode == "acrostic":
        return subject
    return _of_the_poem(verses, subject, brief, themes)


def _of_the_occasion(brief: Brief) -> str:
    """贺小明生辰, 赠母亲, or with nobody named, 贺生辰."""
    topics, subjects = brief.theme.topics, brief.theme.subjects
    if all(subject.is_listed for subject in subjects) and not any(s.is_name for s in subjects[1:]):
        return ""
    entries = [t.subject.entry for t in topics if t.subject.entry and not t.subject.negation]
    felt = (entry for entry in entries if brief.theme.is_glad or "glad" not in entry.tags)
    pattern = next((entry.title for entry in felt if entry.title), "")
    names = "、".join([subject.typed for subject in subjects if subject.is_name][:2])
    people = [_chinese(s, brief) for s in subjects if "person" in s.tags and not s.negation]
    if whom := names or "".join(people[:1]):
        is_all_about_them = names or all(topic.rank >= PERSON for topic in topics)
        return converted(pattern or "赠{}" * bool(is_all_about_them), brief.script).format(whom)
    needs_somebody = pattern.endswith("{}") or pattern.startswith("赠")
    return "" if needs_somebody else converted(pattern.format(""), brief.script)


def _of_the_request(brief: Brief) -> str:
    """Its own words if they are few, or else its chief subject."""
    named = [s for s in brief.theme.subjects if s.negation != "excluded"]
    if named and HAN_RUN.fullmatch(brief.wording) and len(brief.wording) <= _LONGEST:
        is_kept = any(subject.is_name for subject in named) or not brief.is_script_chosen
        return brief.wording if is_kept else converted(brief.wording, brief.script)
    chief = [topic.subject for topic in brief.theme.topics if topic.keywords]
    words = list(dict.fromkeys(_chinese(subject, brief) for subject in named if subject in chief))
    # 明月 and 故乡, or 山 and 江, read as one title. 法国 and 雨 would not.
    is_joined = all(s.is_listed for s in chief) or all(len(word) == 1 for word in words)
    title = "".join(words)
    return title if is_joined and len(title) <= _LONGEST else _chinese(chief[0], brief)


def _chinese(subject: Subject, brief: Brief) -> str:
    if HAN_RUN.fullmatch(subject.typed):
        is_kept = subject.is_name or not brief.is_script_chosen
        return subject.typed if is_kept else converted(subject.typed, brief.script)
    if subject.negation and subject.entry and subject.entry.title and "wish" not in subject.tags:
        return converted("无题", brief.script)
    negation = {"disliked": "厌", "lacking": "不" if "wish" in subject.tags else "无"}
    return converted(negation.get(subject.negation or "", "") + subject.word, brief.script)


def _of_the_poem(verses: Verses, keyword: str, brief: Brief, themes: Themes) -> str:
    """From among the titles that the corpus's poets often used. The keyword stays as it is."""
    wanted, characters = to_model_script(keyword, brief.script), set(verses.standard)

    def is_true_of_it(title: str) -> bool:
        """Scattered characters prove nothing: a poem with 白 and 菊 is not about 白菊."""
        core = "".join(character for character in title if character not in _NEUTRAL)
        is_telling = len(core) > 1 or is_subject(core)
        return core == wanted != "" or (is_telling and core in verses.standard)

    titles = themes.words[themes.is_title].tolist()
    fitting = [title for title in titles if wanted in title and is_true_of_it(title)]

    def fit(title: str) -> float:
        associated = themes.associated(title)
        return sum(associated.get(character, 0) for character in sorted(characters))

    if not (fitting or keyword):  # Untitled poems were always known by their first words.
        return verses.lines[0][:2]
    title = max(fitting, key=fit, default="詠" * is_subject(wanted) + wanted)
    before, _, after = title.partition(wanted) if wanted else (title, "", "")
    return to_script(before, brief.script) + keyword + to_script(after, brief.script)
