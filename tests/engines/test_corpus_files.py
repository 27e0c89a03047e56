import gzip
import io
import tracemalloc
import zipfile

import pytest
from corpora import frontier_poems, robot_paragraphs
from hypothesis import given
from hypothesis import strategies as st

from inkwright.engines.corpus.documents import Corpus
from inkwright.engines.corpus.files import MIB, read_sources
from inkwright.engines.poem.corpus import read_poems
from inkwright.engines.prose.corpus import read_paragraphs
from inkwright.models.errors import InkwrightError

TEXT = "Once upon a time.\n"


def zipped(**members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def read(tmp_path, data, name="corpus", **limits):
    (tmp_path / name).write_bytes(data)
    return [source.text for source in read_sources([tmp_path / name], **limits)]


def test_an_archive_gives_its_text_and_not_its_clutter(tmp_path):
    clutter = {"__MACOSX/._a": "x", ".DS_Store": "x", "README.md": "x", "cover.png": b"\x89PNG\0\0"}
    clutter |= {"README_zh.md": "x", "authors.tang.json": "x", "load.py": "x"}
    data = zipped(**{"a.txt": TEXT, "../b.txt.gz": gzip.compress(TEXT.encode())}, **clutter)
    assert read(tmp_path, data) == [TEXT, TEXT]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b" \r\n\r\n", "is empty"),
        (bytes(range(256)) * 8, "is binary data"),
        (zipped(a=TEXT * 50)[:60], "damaged"),
        (gzip.compress(TEXT.encode())[:-9], "damaged"),
        (zipped(a=zipped(b=zipped(c=TEXT))), "archives deep"),
    ],
    ids=["empty", "blank", "binary", "cut-zip", "cut-gzip", "nested"],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, data, cause):
    with pytest.raises(InkwrightError, match=cause):
        read(tmp_path, data)


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped(a=data)], ids=["gzip", "zip"])
def test_a_bomb_is_refused_without_the_memory(tmp_path, pack):
    bomb = pack(b"a" * 40 * MIB)
    tracemalloc.start()
    try:
        with pytest.raises(InkwrightError, match="past 30 MiB"):
            read(tmp_path, bomb, max_bytes=30 * MIB)
        assert tracemalloc.get_traced_memory()[1] < 8 * MIB
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("reader", [read_poems, read_paragraphs])
@given(text=st.text('春风 ab.，。:\n\t,;"[]{}?'), suffix=st.sampled_from([".txt", ".csv", ".json"]))
def test_any_text_is_read_or_refused_but_never_a_crash(tmp_path_factory, reader, text, suffix):
    path = tmp_path_factory.getbasetemp() / f"any{suffix}"
    path.write_text(text, "utf-8")
    try:
        assert all(reader(read_sources([path])).documents)
    except InkwrightError as error:
        assert str(error).endswith(".")


def test_the_held_out_part_shares_no_sentence_with_the_rest():
    poems = frontier_poems(100)
    echoes = [
        poem[:12] + other[12:] for poem, other in zip(poems, poems[1:] + poems[:1], strict=True)
    ]
    training, held_out = Corpus("poems", poems + echoes).split()
    assert len(held_out) == 20
    assert len(training) >= 140
    for couplet in (couplet for poem in held_out for couplet in (poem[:12], poem[12:])):
        assert couplet not in "".join(training)


def test_the_held_out_part_stays_held_out_when_the_corpus_is_reordered():
    paragraphs = robot_paragraphs(30)
    assert Corpus("", paragraphs).split()[1] == Corpus("", paragraphs[::-1]).split()[1]


def test_a_tiny_corpus_is_refused():
    with pytest.raises(InkwrightError, match="usable poems: 3"):
        Corpus("poems", frontier_poems(3)).require_enough()
