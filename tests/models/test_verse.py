import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from corpora import SPRING_VIEW, TOWER, frontier_poems
from hypothesis import given
from hypothesis import strategies as st

from inkwright.models.fitting import Run
from inkwright.models.verse.batches import Example, batch_of
from inkwright.models.verse.beam import Beam, Predictor
from inkwright.models.verse.cues import Theme
from inkwright.models.verse.exercises import Exercises, Shares
from inkwright.models.verse.layout import FREE, Line, lay_out, shape_of
from inkwright.models.verse.model import VerseModel
from inkwright.models.verse.network import Architecture
from inkwright.models.verse.optimizers import Adam, Muon, clipping_scale
from inkwright.models.verse.recipes import PRESETS
from inkwright.models.verse.themes import learn_themes
from inkwright.models.verse.trainer import VerseTrainer, train, untrained
from inkwright.models.verse.vocabulary import UNKNOWN, Vocabulary

POEMS, HELD_OUT = frontier_poems(300), frontier_poems(30, seed=1)


def decode(vocabulary, tokens):
    return "".join(vocabulary.symbols[token] for token in tokens).strip("\x02\x03")


def for_passes(recipe, passes):
    schedule = recipe.schedule.model_copy(update={"passes": passes})
    return recipe.model_copy(update={"schedule": schedule})


@given(st.text(st.characters(min_codepoint=0x4E00, max_codepoint=0x4E40) | st.just("，")))
def test_known_characters_survive_the_vocabulary(text):
    vocabulary = Vocabulary("").extended([text], 6000, 1)
    assert decode(vocabulary, vocabulary.encode(text)) == text
    assert vocabulary.encode("龘").tolist() == [UNKNOWN]


def test_the_vocabulary_keeps_the_most_frequent():
    assert Vocabulary("").extended(["甲乙乙丙丙丙"], 2, 1).characters == "丙乙"


def tower_model(preset):
    return untrained([TOWER], PRESETS[preset].model_copy(update={"least_count": 1}), 0)


def tower_example(vocabulary, from_end, given="", theme=""):
    page, layout = vocabulary.page(TOWER), lay_out((Line(5, from_end),) * 4)
    return Example(
        page, layout, np.isin(page, vocabulary.encode(given)), Theme(vocabulary.encode(theme))
    )


@pytest.mark.parametrize(
    ("from_end", "order", "above"),
    [
        (False, "白日依山尽，黄河", ("白日", "目，流")),
        (True, "尽山依日白，流海", ("白，", "目里流")),
    ],
)
def test_each_character_is_shown_those_above_it(from_end, order, above):
    vocabulary = Vocabulary("").extended([TOWER], 100, 1)
    batch = batch_of([tower_example(vocabulary, from_end)])
    shown = {
        decode(vocabulary, target): decode(vocabulary, neighbours[0])
        for target, neighbours in zip(batch.targets, batch.cues.neighbours, strict=True)
    }
    assert decode(vocabulary, batch.targets[:8, 0]) == order
    assert (shown["白"], shown["黄"], shown["楼"]) == ("", *above)


def test_the_network_is_told_its_theme_and_the_given_characters_ahead():
    vocabulary = Vocabulary("").extended([TOWER], 100, 1)
    cues, targets, scored = batch_of([tower_example(vocabulary, True, "黄欲", "山海楼")])
    step = decode(vocabulary, targets[:, 0]).index("入")
    bags = zip(cues.bags[0], cues.in_bag[step, 0], strict=True)
    assert [decode(vocabulary, bag[held]) for bag, held in bags] == ["山海楼", "楼", "黄欲"]
    assert decode(vocabulary, cues.neighbours[step, 0, -1:]) == "黄"
    assert decode(vocabulary, targets[~scored]) == "黄欲"


@pytest.mark.parametrize("preset", ["classic", "small-gru", "quick"])
def test_no_prediction_can_see_what_follows(preset, tmp_path):
    tower_model(preset).save(tmp_path)
    model, rng = VerseModel.load(tmp_path), np.random.default_rng(0)
    example = tower_example(model.vocabulary, model.network.reads_all_cues, "黄欲", "山海楼")
    page, layout, given, theme = example
    logits = model.network.output_layer().logits(
        model.network.forward(batch_of([example]).cues).features
    )
    all_at_once = logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))
    blank = np.tile(np.where(given, page, UNKNOWN), (3, 1))
    predictor, tower = (
        Predictor(VerseModel.load(tmp_path, for_writing=True), np.arange(len(model.vocabulary))),
        0,
    )
    beam = Beam(predictor, layout, blank, np.tile(given, (3, 1)), theme)
    for step, position in enumerate(layout.positions):
        log_chances, rows = beam.predict(step)
        np.testing.assert_allclose(log_chances[rows[tower]], all_at_once[step], atol=1e-4)
        # Its two companions stray, copy it and change places with it.
        strays = rng.integers(3, 9, 3)
        beam.pages[:, position] = np.where(np.arange(3) == tower, page[position], strays)
        kept = rng.permutation([tower, *rng.integers(3, size=2)])
        beam.keep(kept)
        tower = kept.tolist().index(tower)


def test_a_poem_is_scored_on_the_lengths_of_its_lines_alone():
    model = tower_model("quick")
    other = TOWER[::-1].lstrip("。").replace("，", "、").replace("。", "？") + "，"
    tower, reverse = (model.scoring_batch([poem], np.arange(1)) for poem in (TOWER, other))
    np.testing.assert_array_equal(tower.cues.facts, reverse.cues.facts)
    assert tower.scored.all() and not tower.cues.in_bag.any()
    assert not decode(model.vocabulary, tower.cues.neighbours[..., 3:].ravel())


def test_the_middle_couplets_of_an_octave_are_also_read_alone():
    vocabulary, rng = Vocabulary("").extended([SPRING_VIEW], 100, 1), np.random.default_rng(0)
    poems, even = [TOWER, *[SPRING_VIEW] * 20], np.ones(len(vocabulary))
    exercises = Exercises(poems, {}, vocabulary, even, Shares(couplets=1), True, rng)
    assert set(exercises.poems[21:]) == {SPRING_VIEW[12:24], SPRING_VIEW[24:36], SPRING_VIEW[12:36]}


def test_uneven_verse_is_free():
    assert shape_of("近清明。翠禽枝上消魂。") == FREE != shape_of(TOWER)


def test_perplexity_is_the_stated_measure():
    model = untrained([TOWER], PRESETS["classic"], 0)
    model.network.weights["output"][:] = 0  # Every token is now equally likely.
    tokens, characters = 7, 4  # Two marks and the end cost something, but are not counted.
    loss = tokens * math.log(len(model.vocabulary)) + math.log(20_000)
    assert model.perplexity(["白日，龘河。"]) == pytest.approx(math.exp(loss / characters))


def test_the_classic_preset_is_the_textbook_model():
    preset = PRESETS["classic"]
    every_character = "".join(map(chr, range(0x4E00, 0x4E00 + 7000)))
    weights = untrained([every_character], preset, 0).network.weights
    shapes = {name: tensor.shape for name, tensor in weights.items()}
    assert shapes == {"input0": (6003, 100), "recurrent0": (100, 100), "output": (6003, 100)}
    for name, fan_in in {"input0": 6003, "recurrent0": 100, "output": 100}.items():
        assert abs(weights[name]).max() == pytest.approx(fan_in**-0.5, rel=1e-3)


def test_a_classic_step_is_plain_sgd_on_one_poem():
    preset = PRESETS["classic"]
    model = untrained([TOWER], preset, 0)
    batch = model.scoring_batch([TOWER], np.arange(1))
    _, gradients = model.network.gradients(*batch)
    expected = {name: w - 0.002 * gradients[name] for name, w in model.network.weights.items()}
    with ThreadPoolExecutor(1) as pool:
        trainer = VerseTrainer(model, [TOWER, TOWER], {}, [TOWER], preset.recipe, 0, pool)
        trainer.step(0, preset.recipe.schedule.rate(0, 0.9))
    for name, weights in model.network.weights.items():
        np.testing.assert_allclose(weights, expected[name], atol=1e-7)


@pytest.mark.parametrize("name", ["classic", "small-rnn", "small-gru", "small-lstm", "quick"])
def test_each_preset_learns_and_survives_the_disk(name, tmp_path):
    preset, reports = PRESETS[name], []
    start = untrained(POEMS, preset, 0)
    before = start.perplexity(HELD_OUT)
    run = Run(1e9, report=reports.append)
    model, _ = train(POEMS, HELD_OUT, for_passes(preset.recipe, 4), start, run)
    model.save(tmp_path)
    after = VerseModel.load(tmp_path).perplexity(HELD_OUT)
    assert after == pytest.approx(model.perplexity(HELD_OUT), rel=0.01)
    assert after < before / 2
    assert reports[0].steps == (100 if name == "classic" else 5)


def test_a_resumed_run_ends_exactly_as_an_unbroken_one(tmp_path, monkeypatch):
    monkeypatch.setattr("inkwright.models.fitting._SECONDS_BETWEEN_CHECKPOINTS", 0)
    tiny = Architecture(cell="lstm", layers=(16,), embedding=8, feed_forward=16)
    preset = PRESETS["quick"].model_copy(update={"architecture": tiny})
    recipe, checkpoint = for_passes(preset.recipe, 3), tmp_path / "checkpoint"

    def run(**circumstances):
        start = untrained(POEMS, preset, 0)
        return train(POEMS, HELD_OUT, recipe, start, Run(1e9, **circumstances))[0].network.weights

    def interrupt(progress):
        if progress.steps == 10:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(checkpoint=checkpoint, report=interrupt)
    reports = []
    resumed, unbroken = run(checkpoint=checkpoint, resume=True, report=reports.append), run()
    assert reports[0].steps == 10
    for name, weights in unbroken.items():
        np.testing.assert_array_equal(resumed[name], weights)


@pytest.mark.parametrize("name", ["classic", "small-gru"])
def test_new_characters_can_be_added_and_learned(name):
    preset = PRESETS[name]
    base = untrained([TOWER] * 2, preset, 0)
    grown = base.with_vocabulary(base.vocabulary.extended(POEMS, 6000, 1))
    assert grown.vocabulary.characters.startswith(base.vocabulary.characters)
    model, _ = train(POEMS, HELD_OUT, for_passes(preset.recipe, 3), grown, Run(1e9))
    assert model.perplexity(HELD_OUT) < 100 < base.perplexity(HELD_OUT)


def test_adams_first_step_is_the_sign_of_the_gradient():
    gradient = np.array([0.001, -50.0])
    np.testing.assert_allclose(Adam(gradient).direction(gradient, 1), [1, -1], rtol=1e-4)


@pytest.mark.parametrize("shape", [(8, 32), (32, 8)])
def test_muon_evens_out_the_directions_of_a_gradient(shape):
    left, _, right = np.linalg.svd(np.random.default_rng(0).normal(size=shape), False)
    gradient = left * np.geomspace(1, 0.02, 8) @ right
    strengths = np.diag(left.T @ Muon(gradient).direction(gradient, 1) @ right.T)
    assert 0 < strengths.max() < 2 * strengths.min()


def test_clipping_bounds_the_joint_norm():
    gradients = {"a": np.array([3.0]), "b": np.array([4.0])}
    assert (clipping_scale(gradients, 1), clipping_scale(gradients, 10)) == (0.2, 1)


def test_themes_link_a_title_to_what_its_poems_say():
    snowy = [f"雪落{poem[2:]}" for poem in POEMS[:60]]
    themes = learn_themes(snowy + POEMS[60:], dict.fromkeys(snowy, "冬夜"))
    associated = themes.associated("冬夜")
    assert max(associated, key=associated.get) in "雪落"
    assert themes.words[themes.is_title].tolist() == ["冬夜"]
    assert themes.share(["雪落", "沒有"]).tolist() == [pytest.approx(0.2), 0]
