import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from corpora import TOWER, frontier_poems
from hypothesis import given
from hypothesis import strategies as st

from inkwright.models.fitting import Run
from inkwright.models.verse.batches import EncodedPoems
from inkwright.models.verse.layout import FREE, shape_of
from inkwright.models.verse.model import VerseModel
from inkwright.models.verse.optimizers import Adam, clipping_scale
from inkwright.models.verse.recipes import PRESETS
from inkwright.models.verse.sheet import Pen, Sheet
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


def test_each_character_is_shown_those_above_it():
    vocabulary = Vocabulary("").extended([TOWER], 100, 1)
    batch = EncodedPoems([TOWER], vocabulary).batch(np.arange(1))
    shown = {
        decode(vocabulary, target): decode(vocabulary, above[0])
        for target, above in zip(batch.targets, batch.cues.neighbours, strict=True)
    }
    assert (shown["白"], shown["黄"], shown["楼"]) == ("", "白日", "目，流")


@pytest.mark.parametrize("preset", ["classic", "small-gru", "small-lstm"])
def test_no_prediction_can_see_what_follows(preset):
    model = untrained([TOWER], PRESETS[preset].model_copy(update={"least_count": 1}), 0)
    batch = EncodedPoems([TOWER], model.vocabulary).batch(np.arange(1))
    all_at_once = model.network.forward(batch.cues).features
    output_layer, rng = model.network.output_layer(), np.random.default_rng(0)
    sheet, tower = Sheet(Pen(model, np.arange(len(model.vocabulary))), shape_of(TOWER), 3), 0
    for features, target in zip(all_at_once, batch.targets, strict=True):
        logits, rows = sheet.predict()
        np.testing.assert_allclose(logits[rows[tower]], output_layer.logits(features), atol=1e-4)
        # Its two companions stray, copy it and change places with it.
        sheet.write(np.where(np.arange(3) == tower, target, rng.integers(3, 9, 3)))
        kept = rng.permutation([tower, *rng.integers(3, size=2)])
        sheet.keep(kept)
        tower = kept.tolist().index(tower)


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
    batch = EncodedPoems([TOWER], model.vocabulary).batch(np.arange(1))
    _, gradients = model.network.gradients(*batch)
    expected = {name: w - 0.002 * gradients[name] for name, w in model.network.weights.items()}
    with ThreadPoolExecutor(1) as pool:
        trainer = VerseTrainer(model, [TOWER, TOWER], [TOWER], preset.recipe, 0, pool)
        trainer.step(0, preset.recipe.schedule.rate(0, 0.9))
    for name, weights in model.network.weights.items():
        np.testing.assert_allclose(weights, expected[name], atol=1e-7)


@pytest.mark.parametrize("name", ["classic", "small-rnn", "small-gru", "small-lstm"])
def test_each_preset_learns_and_survives_the_disk(name, tmp_path):
    preset, reports = PRESETS[name], []
    start = untrained(POEMS, preset, 0)
    before = start.perplexity(HELD_OUT)
    run = Run(600, report=reports.append)
    model, _ = train(POEMS, HELD_OUT, for_passes(preset.recipe, 4), start, run)
    model.save(tmp_path)
    after = VerseModel.load(tmp_path).perplexity(HELD_OUT)
    assert after == pytest.approx(model.perplexity(HELD_OUT), rel=0.01)
    assert after < before / 2
    assert reports[0].steps == (100 if name == "classic" else 5)


def test_a_resumed_run_ends_exactly_as_an_unbroken_one(tmp_path, monkeypatch):
    monkeypatch.setattr("inkwright.models.fitting._SECONDS_BETWEEN_CHECKPOINTS", 0)
    preset = PRESETS["small-lstm"]
    recipe, checkpoint = for_passes(preset.recipe, 2), tmp_path / "checkpoint"

    def run(**circumstances):
        start = untrained(POEMS, preset, 0)
        return train(POEMS, HELD_OUT, recipe, start, Run(1e9, **circumstances))[0].network.weights

    def interrupt(progress):
        if progress.steps == 15:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(checkpoint=checkpoint, report=interrupt)
    reports = []
    resumed, unbroken = run(checkpoint=checkpoint, resume=True, report=reports.append), run()
    assert reports[0].steps == 15
    for name, weights in unbroken.items():
        np.testing.assert_array_equal(resumed[name], weights)


@pytest.mark.parametrize("name", ["classic", "small-gru"])
def test_new_characters_can_be_added_and_learned(name):
    preset = PRESETS[name]
    base = untrained([TOWER] * 2, preset, 0)
    grown = base.with_vocabulary(base.vocabulary.extended(POEMS, 6000, 1))
    assert grown.vocabulary.characters.startswith(base.vocabulary.characters)
    model, _ = train(POEMS, HELD_OUT, for_passes(preset.recipe, 3), grown, Run(600))
    assert model.perplexity(HELD_OUT) < 100 < base.perplexity(HELD_OUT)


def test_adams_first_step_is_the_sign_of_the_gradient():
    gradient = np.array([0.001, -50.0])
    np.testing.assert_allclose(Adam(gradient).direction(gradient, 1), [1, -1], rtol=1e-4)


def test_clipping_bounds_the_joint_norm():
    gradients = {"a": np.array([3.0]), "b": np.array([4.0])}
    assert (clipping_scale(gradients, 1), clipping_scale(gradients, 10)) == (0.2, 1)


def test_themes_link_a_title_to_what_its_poems_say():
    snowy = [f"雪落{poem[2:]}" for poem in POEMS[:60]]
    themes = learn_themes(snowy + POEMS[60:], dict.fromkeys(snowy, "冬夜二首 其一:"))
    associated = themes.associated("冬夜")
    assert max(associated, key=associated.get) in "雪落"
    assert themes.words[themes.is_title].tolist() == ["冬夜"]
    assert themes.share(["雪落", "沒有"]).tolist() == [pytest.approx(0.2), 0]
