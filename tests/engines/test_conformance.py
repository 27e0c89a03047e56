from dataclasses import replace

import pytest
from corpora import robot_paragraphs

from inkwright.engines.conformance import check_engine
from inkwright.engines.poem.engine import PoemEngine
from inkwright.engines.prose.engine import ContinueEngine
from inkwright.engines.registry import installed_engines
from inkwright.engines.traits import Traits


def test_the_poem_engine_conforms(poem_file):
    check_engine(PoemEngine(), "春", poem_file, steps=4)


@pytest.mark.parametrize("name", ["check", "couplet"])
def test_the_engines_that_share_its_models_conform(name):
    check_engine(installed_engines(name)[name], "白日依山尽，黄河入海流")


def test_the_continue_engine_conforms(tmp_path):
    (tmp_path / "robots.txt").write_text("\n".join(robot_paragraphs()))
    check_engine(ContinueEngine(), "Alice is...", tmp_path / "robots.txt", steps=4)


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
