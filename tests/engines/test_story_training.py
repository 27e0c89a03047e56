"""What the story network is given to read: swapped names, genres and fresh starts."""

import re
from collections import Counter

import numpy as np
import pytest
from corpora import robot_paragraphs

from inkwright.engines.corpus.documents import Corpus
from inkwright.engines.prose.names import NameSwapper
from inkwright.engines.prose.training_plan import plan_training
from inkwright.engines.protocol import Lesson
from inkwright.models.fitting import Run
from inkwright.models.folder import SHIPPED
from inkwright.models.prose.batches import Lanes

SCENE = (
    '"Come," said Tarzok, and he rose. Then Marilka laughed, and she went with Mr. Quibble,'
    " who lived in Avonlor. On Monday the Scarecrow said that he had been in London."
)
ELSEWHERE = "It rained on Monday in London, and all of that Monday it was wet in London."


@pytest.fixture(scope="module")
def swapper():
    return NameSwapper(["\n".join([SCENE] * 50), *[ELSEWHERE] * 5])


def test_each_name_is_found_with_its_kind_and_common_knowledge_is_not(swapper):
    assert swapper.casts[0] == {
        "Tarzok": "male",
        "Marilka": "female",
        "Quibble": "surname",
        "Avonlor": "place",
        "Scarecrow": "male role",
    }


def test_a_passage_has_the_same_new_names_throughout_and_the_next_has_others(swapper):
    rng = np.random.default_rng(0)
    passages = [swapper.swap(f"{SCENE}\n{SCENE}", 0, rng).split("\n") for _ in range(50)]
    assert all(first == second for first, second in passages)
    shape = re.sub("|".join(swapper.casts[0]), r"(\\w+)", re.escape(SCENE))
    casts = [re.fullmatch(shape, first).groups() for first, _ in passages]
    assert all(len(set(cast)) == 5 and swapper.casts[0].keys().isdisjoint(cast) for cast in casts)
    men, women, *_ = map(set, zip(*casts, strict=True))
    assert min(len(men), len(women)) > 30 and men.isdisjoint(women)


def plan_for(folders, base=None):
    corpus = Corpus("paragraphs")
    for number, folder in enumerate(folders):
        book = [f"{text} {SCENE}" for text in robot_paragraphs(50, number)]
        corpus.documents += book
        corpus.sources |= dict.fromkeys(book, f"{folder}/{number}.txt")
    return plan_training(Lesson(corpus, corpus.documents, [], base, "default", Run(1)))


def text_of(plan, number=0):
    pieces = plan.passages.tokenizer.pieces
    return "".join(pieces[token] for passage in plan.passages(number) for token in passage.tokens)


def test_a_library_is_read_with_swapped_names_and_its_folders_as_genres():
    plan = plan_for(["scifi", "horror", "misc", "scifi"] * 5)
    assert plan.architecture.genres == ("scifi", "horror", "other")
    assert text_of(plan) == text_of(plan) != text_of(plan, 1)
    assert "Tarzok" not in text_of(plan)
    told = Counter(passage.genre for passage in plan.passages(0))
    assert told.keys() == {None, "scifi", "horror", "other"}
    assert 0.35 < told[None] / told.total() < 0.65


@pytest.mark.parametrize("base", [None, SHIPPED / "continue"])
def test_an_upload_keeps_its_own_names(base):
    assert text_of(plan_for(["books"], base)).count("Tarzok") == 50


def test_a_lane_starts_afresh_exactly_where_a_passage_does():
    plan = plan_for(["scifi", "horror"])
    recipe = plan.recipe.model_copy(update={"batch": 1})
    lanes, passages = Lanes(plan.architecture, plan.passages, recipe), iter(plan.passages(0))
    for index in range(lanes.steps_per_pass):
        (tokens,), (targets,), (carry,), (state,) = lanes[index]
        if not carry[0]:
            passage, at = next(each for each in passages if len(each.tokens) > recipe.unroll), 0
        assert [*tokens, targets[-1]] == list(passage.tokens[at : at + recipe.unroll + 1])
        assert list(state[-2:]) == [passage.genre == "scifi", passage.genre == "horror"]
        at += recipe.unroll
