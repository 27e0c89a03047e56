from inkwright_markov import MarkovEngine

from inkwright.engines.conformance import check_engine


def test_it_keeps_to_the_protocol(tmp_path):
    corpus = tmp_path / "corpus.txt"
    corpus.write_text("".join(f"Bus {n} waited a long time in the rain.\n" for n in range(40)))
    check_engine(MarkovEngine(), "The keeper", corpus)
