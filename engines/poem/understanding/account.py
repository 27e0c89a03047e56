"""Telling the user what their request was taken to mean."""

from collections.abc import Sequence

from inkwright.engines.poem.script import Script, converted, to_script
from inkwright.engines.poem.understanding.subjects import Subject
from inkwright.engines.poem.understanding.theme import Theme
from inkwright.engines.poem.understanding.topics import THING, Topic
from inkwright.han import HAN_RUN
from inkwright.language import say


def account(
    theme: Theme, directions: Sequence[str], script: Script, is_reworded: bool
) -> list[str]:
    """Nothing, if it was all keywords that stand in the poem as they were typed."""
    by_subject = {topic.subject: topic for topic in theme.topics}

    def is_telling(subject: Subject) -> bool:
        """Beside a birthday, "happy" adds nothing."""
        return subject in by_subject and (
            "wish" not in subject.tags or theme.topics[0].rank > THING
        )

    understood = [
        _described(by_subject[subject], script) if subject in by_subject else subject.typed
        for subject in theme.subjects
        if subject.is_name or (subject.word and subject.negation) or is_telling(subject)
    ]
    is_plain = all(
        s in by_subject and by_subject[s].is_as_typed and s.is_listed for s in theme.subjects
    )
    notes = []
    if directions or (understood and (is_reworded or not is_plain)):
        notes.append(say("Understood: {things}", things=" · ".join([*understood, *directions])))
    if unknown := [subject.typed for subject in theme.subjects if not subject.word]:
        notes.append(say("Not understood: {words}", words=", ".join(unknown)))
    return notes


def _described(topic: Topic, script: Script) -> str:
    subject = topic.subject
    if subject.is_name:
        return say("for {name}", name=subject.typed)
    if not (HAN_RUN.search(subject.typed) or subject.negation):
        return f"{subject.typed} → {converted(subject.word, script)}"
    if topic.is_as_typed or not topic.imagery:
        return subject.typed
    return f"{subject.typed} → {to_script('、'.join(topic.imagery[:2]), script)}"
