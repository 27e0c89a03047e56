"""From a specification to a poem."""

import numpy as np

from inkwright.engines.poem.writing.free import Improvisation
from inkwright.engines.poem.writing.poet import Poet
from inkwright.engines.poem.writing.scoring import Weights
from inkwright.engines.poem.writing.search import Search
from inkwright.engines.poem.writing.spec import Poem, PoemSpec
from inkwright.engines.protocol import NotLearned
from inkwright.models.errors import InkwrightError
from inkwright.models.sampler import Sampling, sample

_ATTEMPTS = 6
_MAX_STEPS = 3_000  # A character that is taken back costs a step too.
_FLOOR = 0.04
# Drafts must differ for the search to have a choice, so even creativity 0 has some heat.
_COOLEST, _HEAT = 0.4, 0.7
_FIVES_HEAT = 1.3  # There are fewer ways to write a line of five, so the same ones would recur.
_LUCK = 0.25  # For each unit of creativity.


def write_poem(
    poet: Poet,
    spec: PoemSpec,
    creativity: float,
    seed: int,
    deadline: float,
    weights: Weights = Weights(),  # noqa: B008 (it is frozen)
) -> Poem:
    """At creativity 0, the seed makes no difference."""
    if spec.template and not poet.knows(spec.template):
        raise NotLearned(
            "This model never learned the form {form}: choose another form or model.",
            form=spec.template.name,
        )
    rng = np.random.default_rng(seed if creativity else 0)
    is_in_fives = spec.template is not None and set(spec.template.lengths) == {5}
    heat = (_COOLEST + _HEAT * creativity) * (_FIVES_HEAT if is_in_fives else 1)
    sampling = Sampling(heat, _FLOOR)
    for _ in range(_ATTEMPTS):
        if (template := spec.template) is None:
            improvisation = Improvisation(poet, spec)
            sample(improvisation, sampling, rng, _MAX_STEPS, deadline)
            template = improvisation.template()
        search = Search(poet, spec, template, weights, _LUCK * creativity, rng)
        sample(search, sampling, rng, _MAX_STEPS, deadline)
        if poem := search.result():
            return poem
    raise InkwrightError("No poem came out that may be shown: try again, or change the text.")
