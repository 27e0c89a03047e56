import math
import threading
import weakref
from copy import copy
from functools import reduce
from pathlib import Path
from unittest.mock import patch

import pytest
from stories import kept_of, request

from inkwright.engines.prose import context_cache
from inkwright.engines.prose.context_cache import ContextCache, remembered_part
from inkwright.engines.prose.endings import finished
from inkwright.engines.prose.engine import ContinueEngine
from inkwright.engines.prose.trail import Trail
from inkwright.models.prose.model import Context, ProseModel
from inkwright.models.prose.pointer import SERVED_PLACES

SMALL_MODEL = Path(__file__).parents[1] / "fixtures/format-2/models/continue-626cab30"
OPENING = "The lighthouse keeper climbed the stairs."


def turn(teller, *arguments, **options):
    return ContinueEngine().generate(teller, request(*arguments, words=20, **options))


def after_a_restart(teller):
    fresh = copy(teller)
    fresh.contexts = ContextCache(teller.model)
    return fresh


def test_a_turn_holds_nothing_of_the_turns_before(write_prose):
    assert turn(write_prose.model, "", OPENING).lead == ""
    assert turn(write_prose.model, "*Mara knocks*", OPENING).lead == "Mara knocks."


def test_what_is_remembered_never_changes_the_text(write_prose):
    teller, story = after_a_restart(write_prose.model), OPENING
    for seed, line in enumerate(["", "Mara knocked.", '"Who is', ""]):
        turn(teller, line, story, seed + 100)  # Another member's try, from the same place.
        turn(teller, line, story, seed, genre="horror")
        result = turn(teller, line, story, seed)
        assert result == turn(after_a_restart(teller), line, story, seed)
        story += "\n" * bool(line) + result.lead + result.text


def test_a_fork_of_a_long_context_predicts_exactly_as_it_would():
    tokens = [300 + at % 97 for at in range(SERVED_PLACES + 50)]
    context = reduce(Context.after, tokens, ProseModel(SMALL_MODEL).begin())
    assert (context.fork().after(310).predict() == context.after(310).predict()).all()


@pytest.mark.parametrize("kept", [0, 7, 63, 64, 190])
def test_a_draft_can_go_back_any_way_though_few_of_its_contexts_are_held(kept):
    model, tokens = ProseModel(SMALL_MODEL), [300 + at % 97 for at in range(200)]
    trail, held = Trail(model.begin()), []
    for count in range(1, len(tokens) + 1):
        trail.read_last(tokens[:count])
        held.append(weakref.ref(trail.context_after(tokens[:count]).step.logits))
    assert sum(logits() is not None for logits in held) < 60
    other_way = [*tokens[:kept], 299]
    trail.read_last(other_way)
    afresh = reduce(Context.after, other_way, model.begin())
    assert (trail.context_after(other_way).predict() == afresh.predict()).all()


def test_one_long_story_does_not_push_out_another():
    model = ProseModel(SMALL_MODEL)
    cache = ContextCache(model)
    for tokens in ([400, 401], *([300] * length for length in range(1, 100))):
        cache.read(tokens, None, math.inf)
    with patch.object(model, "step") as step:
        for tokens in ([400, 401], [300] * 97):
            cache.read(tokens, None, math.inf)
    step.assert_not_called()


def test_what_was_read_expires_though_nothing_more_is_asked(monkeypatch):
    monkeypatch.setattr(context_cache, "_KEPT_SECONDS", 0)
    monkeypatch.setattr(context_cache, "_SWEEP_SECONDS", 0.01)
    cache, gone = ContextCache(ProseModel(SMALL_MODEL)), threading.Event()
    weakref.finalize(cache.read([300, 301], None, math.inf).step.state, gone.set)
    assert gone.wait(60)


def test_a_model_that_is_unloaded_leaves_memory():
    teller, gone = ContinueEngine().load(SMALL_MODEL), threading.Event()
    turn(teller, OPENING)
    weakref.finalize(teller.model, gone.set)
    del teller
    assert gone.wait(60)


def test_a_forgotten_turn_leaves_no_trace(write_prose):
    teller = after_a_restart(write_prose.model)
    turn(teller, "", f"{OPENING}\nThrennick hid the key.\nIt rained.")
    rest = f"{OPENING}\nIt rained."
    assert turn(teller, "", rest) == turn(after_a_restart(teller), "", rest)


def test_a_late_turn_reads_only_what_is_new(write_prose):
    teller, story = after_a_restart(write_prose.model), " ".join([OPENING] * 45)
    story += turn(teller, "", story).text
    with patch.object(teller.model, "step", wraps=teller.model.step) as step:
        turn(teller, "", story)
    assert step.call_count < 150 < len(teller.model.tokenizer.encode(story)) / 2


def test_a_long_story_is_read_from_the_same_place_for_many_turns():
    story = "".join(f"On day {day} the wind blew from the north. " for day in range(1000))
    # As the bot gives it: the last 20,000 characters, which begin elsewhere at each turn.
    parts = [remembered_part(story[end - 20_000 : end]) for end in range(20_000, 38_000, 300)]
    assert all(3_000 <= len(part) <= 18_000 and part.startswith("On day") for part in parts)
    assert len({part[:20] for part in parts}) <= len(parts) / 6


@pytest.mark.parametrize(
    ("draft", "words", "kept"),
    [
        (" He ran. She ran too. They all", 4, " He ran. She ran too."),
        (' "Go!" said Dr. Lee at 3.15. Then', 1, ' "Go!" said Dr. Lee at 3.15.'),
        (" “It is late. We must go.”", 3, ' "It is late."'),
        (' He ran home." She stayed.', 5, " He ran home. She stayed."),
        ("\n\nHe ran.\n\nShe stayed.", 4, "\nHe ran.\nShe stayed."),
        (" a b c d e f g h i j k l m n o p q r s", 2, " a b c d e f g h i j k l m n o…"),
        ("天黑了。他回家去。路很", 6, "天黑了。他回家去。"),
        (" Yes.", 20, None),
    ],
)
def test_a_larger_models_passage_is_ended_like_any_other(draft, words, kept):
    assert kept_of(draft, text=OPENING, words=words) == kept


def test_verse_with_no_stops_ends_with_a_line():
    written = "\nthe river runs\nthe night is long\nand all the"
    assert finished("we sang", written, 7) == "\nthe river runs\nthe night is long"


def test_the_prompt_that_shows_a_retrained_model_ends_with_a_whole_word():
    documents = ["Yesterday's apprentices repainted the reactor again."]
    assert (
        ContinueEngine().sample_options(documents)["text"]
        == "Yesterday's apprentices repainted the..."
    )
