from dataclasses import replace

import pytest
from corpora import TOWER, robot_paragraphs

from inkwright.engines.conformance import check_engine
from inkwright.engines.running.registry import installed_engines
from inkwright.engines.traits import Traits


@pytest.mark.parametrize(
    ("name", "prompt"),
    [("poem", "春"), ("couplet", "海阔凭鱼跃"), ("check", TOWER), ("continue", "Alice is...")],
)
def test_a_built_in_engine_conforms(name, prompt):
    check_engine(installed_engines(name)[name], prompt)


def test_the_example_conforms_as_a_learner_and_one_that_learns_nothing_does_not(install, tmp_path):
    from inkwright_markov import MarkovEngine

    class Idle(MarkovEngine):
        def train(self, lesson, folder):
            return super().train(replace(lesson, training=[]), folder)

    (tmp_path / "robots.txt").write_text("\n".join(robot_paragraphs()))
    check_engine(MarkovEngine(), "The keeper", tmp_path / "robots.txt")
    with pytest.raises(AssertionError, match="did not lower"):
        check_engine(Idle(), "The keeper", tmp_path / "robots.txt")


@pytest.mark.parametrize(
    ("traits", "complaint"),
    [
        (Traits(settings=["wrods"]), "wrods"),
        (Traits(suggestions={"words": lambda typed: {}}), "string"),
        (Traits(message_menu="x" * 33), "32 characters"),
        (Traits(views={"Nothing": lambda result: ""}), "Nothing is empty"),
    ],
)
def test_traits_that_would_not_work_are_named(install, traits, complaint):
    from inkwright_markov import MarkovEngine

    engine = MarkovEngine()
    engine.traits = traits
    with pytest.raises((AssertionError, ValueError), match=complaint):
        check_engine(engine, "The keeper")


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
