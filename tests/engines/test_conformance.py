from dataclasses import replace

import pytest
from corpora import robot_paragraphs

from inkwright.engines.conformance import check_engine
from inkwright.engines.poem.engine import PoemEngine
from inkwright.engines.prose.engine import ContinueEngine


def test_the_poem_engine_conforms(poem_file):
    check_engine(PoemEngine(), "春", poem_file)


def test_the_continue_engine_conforms(tmp_path):
    (tmp_path / "robots.txt").write_text("\n".join(robot_paragraphs()))
    check_engine(ContinueEngine(), "Alice is...", tmp_path / "robots.txt")


@pytest.mark.parametrize(
    ("ignoring", "complaint"),
    [
        ({"seed": None}, "same seed"),
        ({"deadline": float("inf")}, "deadline"),
        ({"blocked_words": ()}, "blocked word"),
    ],
)
def test_an_engine_that_ignores_part_of_a_request_fails(install, ignoring, complaint):
    from inkwright_markov import MarkovEngine

    class Careless(MarkovEngine):
        def generate(self, model, request):
            return super().generate(model, replace(request, **ignoring))

    with pytest.raises(AssertionError, match=complaint):
        check_engine(Careless(), "The keeper")
