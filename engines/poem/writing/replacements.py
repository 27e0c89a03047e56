"""The characters that could best stand in one cell of a finished poem."""

from collections.abc import Callable, Sequence
from itertools import islice

import numpy as np

from inkwright.engines.poem.writing.poet import Poet
from inkwright.models.arrays import Floats
from inkwright.models.verse.beam import Beam
from inkwright.models.verse.cues import Theme
from inkwright.models.verse.layout import Line, lay_out

_TRIED = 8  # From each of the network's guesses and the old character's nearest kin.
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
    used = set(poet.twins("".join(lines)))

    def best(merit: Floats) -> list[int]:
        ranked = (c for c in np.argsort(-merit).tolist() if c not in used)
        fitting = (c for c in ranked if poet.choices[c].isalpha() and allowed(poet.choices[c]))
        return list(islice(fitting, max(_TRIED, count)))

    # The network reads this line's couplet, and toward the cell from its line's longer side.
    first = line - line % 2
    couplet, own = lines[first : first + 2], line - first
    from_end = poet.model.network.reads_all_cues and 2 * column < len(lines[line])
    layout = lay_out(tuple(Line(len(text), from_end) for text in couplet))
    page = poet.model.vocabulary.page("".join(map(str.__add__, couplet, "，。")))
    position = own * (len(couplet[0]) + 1) + column
    step = layout.positions.tolist().index(position)
    given = layout.lines[layout.positions.argsort()] == own
    given[layout.positions[: step + 1]] = False
    given &= ~poet.model.vocabulary.breaks[page]
    (guesses,), _ = Beam(poet.predictor, layout, page[None], given[None], Theme()).predict(step)

    kinship = _KINSHIP * poet.kinship(lines[line][column])
    tried = list(dict.fromkeys(best(guesses + kinship) + best(kinship + poet.log_shares)))
    if not tried:
        return []
    pages = np.tile(page, (len(tried), 1))
    pages[:, position] = poet.tokens[tried]
    # Then each is judged by how likely it makes the whole line.
    end = int(np.flatnonzero(layout.lines == own)[-1])
    beam = Beam(poet.predictor, layout, pages, np.zeros(pages.shape, bool), Theme())
    merit = kinship[tried] + beam.log_likelihoods(step, end)
    return [poet.choices[tried[index]] for index in np.argsort(-merit)[:count]]
