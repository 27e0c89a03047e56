import numpy as np
import pytest

from inkwright.models.prose.phrasebook import Phrasebook

TEXT = np.array([1, 2, 3, 4, 9, 2, 3, 5, 1, 2, 3, 4])


def leaned(book, recent):
    chances = np.full(10, 0.1, np.float32)
    book.lean(chances, recent)
    return chances


def test_the_longer_the_context_that_fits_the_more_its_follower_gains():
    chances = leaned(Phrasebook().including(TEXT), [9, 2, 3])
    after_two = np.array([0.1 * 120 + count for count in (0, 2, 1)]) / 123
    assert chances[[0, 4, 5]] == pytest.approx((after_two * 60 + [0, 0, 1]) / 61)
    assert chances.sum() == pytest.approx(1)


def test_one_token_in_common_changes_nothing():
    assert np.ptp(leaned(Phrasebook().including(TEXT), [7, 7, 3])) == 0


def test_a_saved_phrasebook_can_be_added_to(tmp_path):
    Phrasebook().including(TEXT).save(tmp_path)
    twice = Phrasebook.load(tmp_path).including(TEXT)
    assert twice.counts.tolist() == (2 * Phrasebook().including(TEXT).counts).tolist()
