from inkwright.models.fingerprints import Fingerprints


def test_every_recorded_phrase_is_known_and_few_others(tmp_path):
    first, second, others = ([f"{kind}{n}" for n in range(5000)] for kind in "春夏秋")
    Fingerprints().including(first).including(second).save(tmp_path)
    fingerprints = Fingerprints.load(tmp_path)
    assert all(phrase in fingerprints for phrase in first + second)
    assert sum(phrase in fingerprints for phrase in others) < 25
