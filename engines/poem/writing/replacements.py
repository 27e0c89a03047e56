"""The characters that could best stand in one cell of a finished poem."""

from collections.abc import Callable, Sequence
from itertools import islice

import numpy as np

from inkwright.engines.poem.writing.poet import Poet
from inkwright.models.verse.beam import Beam
from inkwright.models.verse.cues import Theme
from inkwright.models.verse.layout import Line, lay_out

_TRIED = 12
_READ_ON = 2  # Characters past the cell, by which each is judged too.
_KINSHIP = 8.0  # Nats, for a character that is alike in every way: advice should keep the sense.


def rank_replacements(
    poet: Poet,
    lines: Sequence[str],
    line: int,
    column: int,
    allowed: Callable[[str], bool],
    count: int = 3,
) -> list[str]:
    """The best first, and none that the poem has already. All is in the model's script."""
    # The network reads this line's couplet, and toward the cell from its line's longer side.
    first = line - line % 2
    couplet, own = lines[first : first + 2], line - first
    from_end = poet.model.network.reads_all_cues and 2 * column < len(lines[line])
    layout = lay_out(tuple(Line(len(text), from_end) for text in couplet))
    page = poet.model.vocabulary.page("".join(map(str.__add__, couplet, "，。")))
    position = own * (len(couplet[0]) + 1) + column
    step = layout.positions.tolist().index(position)
    later = np.flatnonzero(layout.lines == own)[:-1]
    later = later[later > step]
    given = np.isin(np.arange(len(page)), layout.positions[later])
    beam = Beam(poet.predictor, layout, page[None], given[None], Theme())
    (merit,), _ = beam.predict(step)
    merit += _KINSHIP * poet.kinship(lines[line][column])

    used = set(poet.twins("".join(lines)))
    ranked = (choice for choice in np.argsort(-merit).tolist() if choice not in used)
    fitting = (c for c in ranked if poet.choices[c].isalpha() and allowed(poet.choices[c]))
    tried = list(islice(fitting, max(_TRIED, count)))
    if not tried:
        return []
    beam.keep(np.zeros(len(tried), np.intp))
    beam.pages[:, position] = poet.tokens[tried]
    merit = merit[tried] + beam.log_likelihoods(later[:_READ_ON].tolist())
    return [poet.choices[tried[index]] for index in np.argsort(-merit)[:count]]
