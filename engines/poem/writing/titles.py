"""A title for a finished poem, from among those that the corpus's poets often used."""

from inkwright.engines.poem.script import Script, to_model_script, to_script
from inkwright.models.verse.themes import Themes

# A title may add these to the poem's own characters, since they claim nothing about its subject.
_NEUTRAL = set("詠吟思懷感興偶成即事題詞曲日")


def title_for(poem: str, keyword: str, themes: Themes, script: Script) -> str:
    """`poem` is in the model's script. The keyword, if there is one, is kept as it was typed."""
    wanted, characters = to_model_script(keyword), set(poem)
    fitting = [
        title
        for title in themes.words[themes.is_title].tolist()
        if wanted in title and set(title) <= characters | _NEUTRAL and not set(title) <= _NEUTRAL
    ]

    def fit(title: str) -> float:
        associated = themes.associated(title)
        return sum(associated.get(character, 0) for character in sorted(characters))

    # With nothing better, a poem is known by its first words, as untitled poems always were.
    title = max(fitting, key=fit, default=wanted or poem[:2])
    before, _, after = title.partition(wanted) if wanted else (title, "", "")
    return to_script(before, script) + keyword + to_script(after, script)
