"""However a corpus is saved, the same documents come back, and nothing goes uncounted."""

import gzip
import re
import textwrap
from collections import Counter
from unittest.mock import patch

import pytest
import saving
from corpora import frontier_poems, frontier_songs, robot_paragraphs, robot_stanzas
from hypothesis import given, settings
from hypothesis import strategies as st

from inkwright.engines.corpus.files import Source, read_sources
from inkwright.engines.corpus.skips import Skips
from inkwright.engines.poem.corpus import read_poems
from inkwright.engines.poem.corpus.layouts import LAYOUTS as POEM_LAYOUTS
from inkwright.engines.poem.script import to_model_script
from inkwright.engines.prose.corpus import read_paragraphs
from inkwright.engines.prose.corpus.layouts import LAYOUTS as PROSE_LAYOUTS
from inkwright.models.errors import InkwrightError

COUNT = 24
TITLES = [f"塞上{first}{second}" for first in "春夏秋冬" for second in "晓晚夜雨雪望"]
SEEDS = st.integers(0, 999)
PACKINGS = {
    "": lambda name, data: data,
    ".gz": lambda name, data: gzip.compress(data),
    ".zip": lambda name, data: saving.zipped({f"texts/{name}": data, "cover.png": bytes(99)}),
}


def sentences(poem):
    return re.findall(".+?。", poem)


def speeches(seed):
    return [
        f"{'ROBOT PILOT'.split()[n % 2]}:\n{s}" for n, s in enumerate(robot_stanzas(COUNT, seed))
    ]


def couplets(seed):
    return [poem[:12] for poem in frontier_poems(COUNT, seed)]


# By layout: its documents, and the rows of one of them.
PROSE = {
    "lines": (lambda seed: robot_paragraphs(COUNT, seed), lambda text: [text]),
    "wrapped": (lambda seed: robot_paragraphs(COUNT, seed), lambda t: [*textwrap.wrap(t, 64), ""]),
    "verse": (lambda seed: robot_stanzas(COUNT, seed), lambda text: [*text.split("\n"), ""]),
    "play": (speeches, lambda text: [*text.split("\n"), ""]),
}
POEMS = {
    "lines": (lambda seed: frontier_poems(COUNT, seed), lambda title, p: [f"{title}:{p}"]),
    "blocks": (
        lambda seed: frontier_poems(COUNT, seed),
        lambda title, poem: [title, "王昌龄", *sentences(poem), ""],
    ),
    "stanzas": (
        lambda seed: frontier_songs(COUNT, seed),
        lambda title, poem: [title, "", *sentences(poem)[:2], "", *sentences(poem)[2:], ""],
    ),
    "titled": (
        lambda seed: [re.sub("[，。]", " ", song) for song in frontier_songs(COUNT, seed)],
        lambda title, poem: [f"{title}曲", *poem.split(), ""],
    ),
    "couplets": (couplets, lambda title, poem: [poem]),
}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    def save(name, data, packing):
        path = tmp_path_factory.getbasetemp() / (name + packing)
        path.write_bytes(PACKINGS[packing](name, data))
        return read_sources([path])

    return save


def bare(poems):
    return [re.sub(r"\W", "", to_model_script(poem)) for poem in poems]


@pytest.mark.parametrize("name", saving.TEXTS)
@settings(max_examples=3)
@given(seed=SEEDS, packing=st.sampled_from(list(PACKINGS)))
def test_every_format_of_text_gives_the_same_documents_in_every_layout(saved, name, seed, packing):
    for layout, (make, rows_of) in PROSE.items():
        rows = [row for document in make(seed) for row in rows_of(document)]
        corpus = read_paragraphs(saved(name, saving.TEXTS[name](rows), packing))
        assert (corpus.layouts, corpus.documents) == ([layout], make(seed))
        assert corpus.is_verse == (layout in ("verse", "play"))
    for layout, (make, rows_of) in POEMS.items():
        rows = [row for pair in zip(TITLES, make(seed), strict=True) for row in rows_of(*pair)]
        corpus = read_poems(saved(name, saving.TEXTS[name](rows), packing))
        assert (corpus.layouts, bare(corpus.documents)) == ([layout], bare(make(seed)))
        titles = [title.removesuffix("曲") for title in corpus.titles.values()]
        assert titles == ([] if layout == "couplets" else TITLES)


@pytest.mark.parametrize("name", saving.TABLES)
@settings(max_examples=3)
@given(seed=SEEDS, packing=st.sampled_from(list(PACKINGS)))
def test_every_format_of_table_gives_the_same_documents_and_titles(saved, name, seed, packing):
    def read(reader, texts):
        rows = [[n, "王昌龄", *pair] for n, pair in enumerate(zip(TITLES, texts, strict=True))]
        data = saving.TABLES[name]([["id", "author", "title", "words"], *rows])
        corpus = reader(saved(name, data, packing))
        assert list(corpus.titles.values()) == TITLES
        return corpus.documents

    for texts in (robot_paragraphs(COUNT, seed), robot_stanzas(COUNT, seed)):
        assert read(read_paragraphs, texts) == texts
    for poems in (frontier_poems(COUNT, seed), frontier_songs(COUNT, seed)):
        in_rows = ["\n".join(sentences(poem)) for poem in poems]
        assert (
            read(read_poems, poems) == read(read_poems, in_rows) == [*map(to_model_script, poems)]
        )


@settings(max_examples=3)
@given(seed=SEEDS, packing=st.sampled_from(list(PACKINGS)))
def test_subtitles_give_a_document_for_each_cue(saved, seed, packing):
    texts = ["Good morning", "Hello.", *robot_paragraphs(COUNT, seed)]
    data = saving.srt(textwrap.fill(text, 40) for text in texts)
    assert read_paragraphs(saved("a.srt", data, packing)).documents == texts


ROWS = [
    *(
        "{}",
        "{}.",
        "{}。",
        "{}，{}。",
        "{}，{}。{}，{}。",
        "{}:{}，{}。",
        "{} {}",
        '"{}," {}.',
        "{}:",
    ),
    *("", "", "", "* * *", "12", "# {}", "== {} ==", "=====", "<|{}|>{}", "<p>{}</p>", "[BOS] {}"),
    *(
        "《{}》",
        "作者：{}",
        "词牌：{}",
        "注释：{}，{}。",
        "【赏析】",
        "{}（{}），{}。——{}",
        "{}□，{}。",
    ),
    *("CHAPTER II. {}", "[Illustration: {}]", "{} https://example.org/a", "**{}** _{}_", "bái rì"),
    *("【上联】{} 【下联】{}", "\x1b[1m{}", "{}&amp;{}", "[INST] {} [/INST]", "    {}", "{}\t{}"),
    *("*** START OF THE PROJECT GUTENBERG EBOOK ***", "*** END OF THE PROJECT GUTENBERG EBOOK"),
]
CHINESE = [to_model_script(line) for line in re.findall(r"\w+", "".join(frontier_songs(3)))]
ENGLISH = [sentence[:-1] for sentence in re.findall(r"\w[^.]+\.", " ".join(robot_paragraphs(3)))]


@pytest.mark.parametrize("is_table", [False, True], ids=["text", "table"])
@pytest.mark.parametrize(
    ("reader", "layouts", "words"),
    [(read_poems, POEM_LAYOUTS, CHINESE), (read_paragraphs, PROSE_LAYOUTS, [*ENGLISH, "Robot"])],
    ids=["poems", "prose"],
)
@settings(max_examples=150)
@given(
    templates=st.lists(st.sampled_from(ROWS), min_size=1, max_size=25),
    random=st.randoms(use_true_random=True),
)
def test_every_letter_is_in_a_document_or_a_title_or_is_counted(
    is_table, reader, layouts, words, templates, random
):
    rows = [row.format(*random.choices(words, k=4)) for row in templates]
    rows += [f"{random.choice(words)}，{random.choice(words)}。"]
    name, text = "a.txt", "\n".join(rows)
    if is_table:
        cells = [[TITLES[n % COUNT], "\n".join(rows[n : n + 3])] for n in range(0, len(rows), 3)]
        name, text = "a.csv", saving.table([["title", "text"], *cells]).decode().replace("\r", "")
    counted, count = [], Skips.add

    def add(skips, reason, piece):
        counted.append((skips.counts, piece))
        count(skips, reason, piece)

    with patch.object(Skips, "add", add):
        try:
            source = Source(name, text, layout=random.choice(layouts))
            corpus = reader([source], "text" if is_table else None)
        except InkwrightError:
            return  # A refusal loses nothing.
    dropped = [piece for counts, piece in counted if counts is corpus.skipped]
    assert (
        len(dropped) == corpus.skipped.total() and corpus.examples.keys() == corpus.skipped.keys()
    )
    kept = "".join([*corpus.documents, *corpus.titles.values(), *dropped])
    missing = letters(text) - letters(kept)
    assert not missing, text


def letters(text):
    return Counter(map(to_model_script, filter(str.isalnum, text)))
