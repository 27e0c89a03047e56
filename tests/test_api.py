"""Inkwright as a library."""

import pytest
from corpora import TOWER

from inkwright import api

WASHING_STREAM = (
    "一曲新词酒一杯，去年天气旧亭台。夕阳西下几时回。"
    "无可奈何花落去，似曾相识燕归来。小园香径独徘徊。"
)


def test_a_poem_is_written_and_judged_by_the_same_options():
    poem = api.write_poem("spring", form="浣溪沙", book="新韵", seed=1)
    assert api.check_poem(poem.text, form="浣溪沙", book="新韵").regulated
    acrostic = api.write_poem("山水", mode="acrostic", theme="秋", seed=1)
    assert acrostic.text.startswith("山")
    reply = api.write_poem(TOWER, mode="reply", seed=1)
    assert [row[-2] for row in reply.text.splitlines()] == ["流", "楼"]


def test_the_title_row_names_the_tune_and_a_fault_comes_with_advice():
    assert api.check_poem(f"浣溪沙\n{WASHING_STREAM}").regulated
    assert not api.check_poem(f"菩萨蛮\n{WASHING_STREAM}").regulated
    verdict = api.check_poem(TOWER.replace("河", "水"))
    assert [(fault.line, fault.position) for fault in verdict.faults] == [(2, 2)]
    assert verdict.advice


def test_any_engine_can_be_called_and_nothing_is_stored(data_dir):
    assert api.continue_text("It was late.", genre="horror", words=5).lead == "It was late."
    assert len(api.generate("couplet", "海阔凭鱼跃", seed=1).text) == 5
    assert api.generate("check", TOWER).details["regulated"]
    with pytest.raises(api.InkwrightError, match="no engine"):
        api.generate("limerick")
    assert not data_dir.exists()
