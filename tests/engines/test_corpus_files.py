import gzip
import tracemalloc
import zipfile

import pytest
import saving
from corpora import frontier_poems, robot_paragraphs
from hypothesis import given
from hypothesis import strategies as st
from saving import zipped

from inkwright.engines.corpus.documents import Corpus
from inkwright.engines.corpus.files import MIB, read_sources
from inkwright.engines.corpus.skips import Skips
from inkwright.engines.poem.corpus import read_poems
from inkwright.engines.prose.corpus import read_paragraphs
from inkwright.models.errors import InkwrightError

TEXT = "Once upon a time.\n"
STORY = robot_paragraphs(12)


def read(tmp_path, data, name="corpus", **options):
    (tmp_path / name).write_bytes(data)
    return read_sources([tmp_path / name], **options)


def damaged_lzma():
    data = bytearray(zipped({"a.txt": "\n".join(STORY)}, zipfile.ZIP_LZMA))
    data[50:70] = b"\xff" * 20
    return bytes(data)


def test_an_archive_gives_its_text_and_reports_the_rest(tmp_path):
    members = {"tales/a.txt": TEXT, "../b.txt.gz": gzip.compress(TEXT.encode())}
    members |= {"__MACOSX/._a": "x", ".DS_Store": "x", "README_zh.md": "x", "authors.json": "x"}
    members |= {"old.doc": bytes(99), "cover.png": b"\x89PNG\0\0", "load.py": "x", "empty.txt": ""}
    sources = read(tmp_path, zipped(members), skips=(skips := Skips()))
    assert [(each.path, each.text) for each in sources] == [
        ("tales/a.txt", TEXT),
        ("../b.txt", TEXT),
    ]
    assert skips.counts == {"files about the archive": 2, "files of other types": 3}
    assert skips.examples["files of other types"] == "old.doc"
    assert read_paragraphs(sources).sources == {TEXT.strip(): "tales/a.txt"}


BAD_FILES = {
    "empty.txt": (b"", "is empty"),
    "blank.txt": (b" \r\n\r\n", "is empty"),
    "empty.zip": (zipped({}), "is empty"),
    "noise.txt": (bytes(range(256)) * 8, "noise.txt is binary data"),
    "old.doc": (b"\xd0\xcf\x11\xe0" + bytes(99), "old.doc is a .doc file"),
    "slides.pptx": (zipped({"[Content_Types].xml": "", "ppt/a.xml": ""}), "is a .pptx file"),
    "feed.txt": (b'<?xml version="1.0"?><a>Once upon a time.</a>', "is a .xml file"),
    "pictures.zip": (zipped({"a.gif": b"GIF89a" + bytes(99)}), "a.gif is a .gif file"),
    "scan.pdf": (saving.pdf([""]), "without a text layer"),
    "cut.pdf": (saving.pdf(STORY)[:60], "cut.pdf: the file is damaged"),
    "bad.docx": (saving.docx([], "<w:p>"), "bad.docx: the file is damaged"),
    "bad.epub": (zipped({"META-INF/container.xml": "<a/>"}), "bad.epub: the file is damaged"),
    "cut.zip": (zipped({"a": TEXT * 50})[:60], "archive is damaged"),
    "cut.gz": (gzip.compress(TEXT.encode())[:-9], "archive is damaged"),
    "lzma.zip": (damaged_lzma(), "archive is damaged"),
    "name.zip": (zipped({"é": TEXT}).replace("é".encode(), b"\xff\xfe"), "archive is damaged"),
    "deep.zip": (zipped({"a": zipped({"b": zipped({"c": TEXT})})}), "archives deep"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name):
    data, cause = BAD_FILES[name]
    with pytest.raises(InkwrightError, match=cause):
        read(tmp_path, data, name)


@pytest.mark.parametrize(
    "pack",
    [gzip.compress, lambda data: zipped({"a": data}), lambda data: saving.docx([data.decode()])],
    ids=["gzip", "zip", "docx"],
)
def test_a_bomb_is_refused_without_the_memory(tmp_path, pack):
    bomb = pack(b"a" * 20 * MIB)
    tracemalloc.start()
    try:
        with pytest.raises(InkwrightError, match="past 15 MiB"):
            read(tmp_path, bomb, max_bytes=15 * MIB)
        assert tracemalloc.get_traced_memory()[1] < 8 * MIB
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp950", "深林裏面有人家，恒河沙數不可計。白日依山盡，黃河入海流。"),
        ("gbk", "国破山河在，城春草木深。感时花溅泪，恨别鸟惊心。"),
        ("euc_kr", "로봇은 새벽에 안테나를 조용히 고쳤습니다. 그리고 달을 바라보았습니다."),
        ("cp932", "ロボットは夜明けにアンテナを静かに直しました。それから月を見上げました。"),
        ("cp1251", "На рассвете робот тихо починил антенну, а потом посмотрел на луну."),
        ("cp1252", "“The café in Noël’s château is shut,” the fiancée said."),
    ],
)
def test_the_usual_encodings_are_read(tmp_path, encoding, text):
    (source,) = read(tmp_path, f"{text}\r\n".encode(encoding) * 9)
    assert source.text == f"{text}\n" * 9


def test_a_word_file_gives_its_headings_tables_and_tracked_insertions(tmp_path):
    def paragraph(text, style="", wrapper="{}"):
        run = wrapper.format(f"<w:r><w:t>{text}</w:t></w:r>")
        return f"<w:p><w:pPr>{style}</w:pPr>{run}</w:p>"

    body = paragraph("A tale, of sorts.", '<w:pStyle w:val="Heading1"/>')
    body += f"<w:tbl><w:tr><w:tc>{paragraph(STORY[0])}</w:tc></w:tr></w:tbl>"
    body += paragraph(STORY[1], wrapper="<w:ins>{}</w:ins>")
    corpus = read_paragraphs(read(tmp_path, saving.docx(STORY[2:], body)))
    assert (corpus.documents, corpus.titles[STORY[0]]) == (STORY, "A tale, of sorts.")


def test_a_careless_web_page_is_read_to_its_end(tmp_path):
    page = "<html><nav><a>Home</a></nav><script>var a = 'Not this.'</script><ul><li>"
    page += "".join(f"{'<font>' * 40}{paragraph}<br>" for paragraph in STORY)
    assert read_paragraphs(read(tmp_path, page.encode(), "a.htm")).documents == STORY


def test_markdown_gives_its_words_alone(tmp_path):
    marked = [f"> **{STORY[0][:40]}**{STORY[0][40:]}", f"- [{STORY[1]}](https://example.org)"]
    blocks = ["---\ntitle: Robots\n---", "Robots\n======", *marked, "```py\nx = 1\n```", *STORY[2:]]
    assert read_paragraphs(read(tmp_path, "\n\n".join(blocks).encode(), "a.md")).documents == STORY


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
    with pytest.raises(InkwrightError, match="3 usable poems"):
        Corpus("poems", frontier_poems(3)).require_enough()
