import numpy as np
import pytest

from inkwright.models.prose.phrasebook import Phrasebook

TEXT = np.array([1, 2, 3, 4, 9, 2, 3, 5, 1, 2, 3, 4, 9, 2, 3, 5, 1, 2, 3, 4])
NO_SECRET = np.zeros(10, bool)


def leaned(book, recent):
    chances = np.full(10, 0.1, np.float32)
    book.lean(chances, recent)
    return chances


def test_the_longer_the_context_that_fits_the_more_its_follower_gains(tmp_path):
    Phrasebook.count(TEXT, NO_SECRET).save(tmp_path)
    chances = leaned(Phrasebook.load(tmp_path), [9, 2, 3])
    after_two = np.array([0.1 * 120 + count for count in (0, 3, 2)]) / 125
    assert chances[[0, 4, 5]] == pytest.approx((after_two * 60 + [0, 0, 2]) / 62)
    assert chances.sum() == pytest.approx(1)


def test_one_token_in_common_changes_nothing():
    assert np.ptp(leaned(Phrasebook.count(TEXT, NO_SECRET), [7, 7, 3])) == 0


def test_what_the_corpus_has_only_once_is_left_out():
    with_more = Phrasebook.count(np.append(TEXT, [6, 7, 8, 0, 6, 8, 7]), NO_SECRET)
    assert with_more.phrases.tolist() == Phrasebook.count(TEXT, NO_SECRET).phrases.tolist()


def test_no_phrase_has_a_secret_token():
    book = Phrasebook.count(TEXT, np.arange(10) == 9)
    assert set(book.phrases.view(np.uint16).tolist()) == {1, 2, 3, 4, 5}
