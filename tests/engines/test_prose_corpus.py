import csv
import io
import json
import re
import textwrap

import pytest
from corpora import robot_paragraphs, robot_stanzas
from hypothesis import given
from hypothesis import strategies as st

from inkwright.engines.corpus.files import Source, read_sources
from inkwright.engines.prose.corpus import read_paragraphs
from inkwright.engines.prose.corpus.reader import LONGEST_PARAGRAPH
from inkwright.models.errors import InkwrightError

STORY = robot_paragraphs(30)


def paragraphs_in(text, name="story.txt"):
    return read_paragraphs([Source(name, text)]).documents


@given(width=st.integers(40, 120), indent=st.sampled_from(["", "    "]))
def test_wrapped_lines_are_rejoined(width, indent):
    wrapped = [textwrap.fill(paragraph, width, initial_indent=indent) for paragraph in STORY]
    assert paragraphs_in(("\n" if indent else "\n\n").join(wrapped)) == STORY


@pytest.mark.parametrize("separator", ["\n", "\n\n"])
def test_a_paragraph_a_line_is_left_alone(separator):
    assert paragraphs_in(separator.join(STORY)) == STORY


def test_a_gutenberg_book_gives_the_story_alone(tmp_path):
    last = "The café in Noël's château was très _naïve_--or so the fiancée said.[1]"
    blocks = [
        "The Project Gutenberg eBook of Robots, which anyone may copy. Read the licence below.",
        "*** START OF THIS PROJECT GUTENBERG EBOOK ROBOTS ***",
        "Produced by a team of volunteers, who made this text from scans kindly lent by a library.",
        "ROBOTS",
        "CHAPTER I. The Launch",
        *STORY[:10],
        "[Illustration: THE ROBOT AT WORK, as it was seen by all who came that way on that day.]",
        "*   *   *",
        *STORY[10:],
        last,
        "*** END OF THIS PROJECT GUTENBERG EBOOK ROBOTS ***",
        "You may charge a reasonable fee for copies of this work, as the licence explains.",
    ]
    path = tmp_path / "robots.txt"
    path.write_text("\n\n".join(textwrap.fill(b, 70) for b in blocks), "latin-1", newline="\r\n")
    expected = [*STORY, "The café in Noël's château was très naïve—or so the fiancée said."]
    assert read_paragraphs(read_sources([path])).documents == expected


def test_every_book_in_a_file_is_read():
    start, end = (f"*** {word} OF THIS PROJECT GUTENBERG EBOOK ***" for word in ("START", "END"))
    licence = "You may copy this work, and give it away."
    assert (
        paragraphs_in("\n".join([start, *STORY[:9], end, licence, start, *STORY[9:], end])) == STORY
    )


def test_accents_that_were_saved_apart_are_joined():
    assert paragraphs_in("The cafe\u0301 was shut.") == ["The café was shut."]


def test_double_spacing_is_undone():
    wrapped = "\n\n".join(textwrap.fill(paragraph, 70) for paragraph in STORY)
    assert paragraphs_in(wrapped.replace("\n", "\n\n")) == STORY


def test_the_prose_is_found_in_tables_and_records():
    table = io.StringIO()
    csv.writer(table).writerows([("id", "title", "body"), *((1, "A Tale", p) for p in STORY)])
    assert paragraphs_in(table.getvalue(), "a.csv") == STORY
    records = [{"url": "https://example.org/a/long/path/to/a/tale.html", "text": STORY}]
    assert paragraphs_in(json.dumps(records), "a.json") == STORY


@pytest.mark.parametrize(
    "template",
    [
        *("<p>{}</p>", "&nbsp;&nbsp;{}<br />\n", "**{}**\n", "[b]{}[/b]\n", "\x1b[32m{}\x1b[0m\n"),
        *("<|startoftext|>{}<|endoftext|>", "<s> {} </s>\n", "[BOS] {} [EOS]\n", "{} <eos>\n"),
        *("START {} END\n", "=== BEGIN ===\n{}\n=== END ===\n", "⟦doc⟧{}⟦/doc⟧\n", "###{}###\n"),
        *("<tale>\n{}\n</tale>\n", "STARTSTORY\n{}\nENDSTORY\n", "{}\n%\n", "> {}\n"),
        *(" = = A part = = \n\n {}\n", "A part\n------\n\n{}\n\n", "## A part.\n{}\n"),
        "<|im_start|>user\nTell me more.<|im_end|>\n<|im_start|>assistant\n{}<|im_end|>\n",
        *("<s>[INST] Go on. [/INST] {} </s>\n", "### Instruction:\nGo on.\n### Response:\n{}\n"),
        *("<@123456> {} <:smile:1234>\n", "[12:30] <ann> {}\n", "{} https://example.org/a\n"),
        *("[tale] {} [/tale]\n", "[start] {} [end]\n", "[Chorus]\n{}\n", "__{}__\n"),
    ],
)
def test_markup_is_not_story(template):
    assert paragraphs_in("".join(map(template.format, STORY))) == STORY


@pytest.mark.parametrize(
    "data",
    [
        {"stories": {f"Tale {n}": paragraph for n, paragraph in enumerate(STORY)}},
        {"columns": ["title", "text"], "data": [["A Tale", paragraph] for paragraph in STORY]},
        [[{"from": "human", "value": STORY[0][::-1]}, {"from": "gpt", "value": p}] for p in STORY],
    ],
    ids=["by-title", "pandas", "chat"],
)
def test_the_prose_is_found_in_data_sets(data):
    assert paragraphs_in(json.dumps(data), "a.json") == STORY


def test_garbled_paragraphs_are_skipped_and_counted():
    garbled = "“I’ll go,” said the robot.".encode().decode("cp1252", "replace")
    corpus = read_paragraphs([Source("story.txt", "\n".join([*STORY, garbled]))])
    assert (corpus.documents, corpus.skipped) == (STORY, {"garbled by a wrong encoding": 1})


def test_chinese_is_rejoined_without_spaces():
    paragraphs = [
        f"{'甲乙丙丁戊己庚辛'[n]}曰：" + "山高月小，水落石出，" * 7 + "善。" for n in range(8)
    ]
    wrapped = "\n\n".join("\n".join(textwrap.wrap(paragraph, 31)) for paragraph in paragraphs)
    assert paragraphs_in(wrapped) == paragraphs


@pytest.mark.parametrize("count", [30, 400])
def test_one_long_line_is_divided_between_sentences(count):
    text = " ".join(robot_paragraphs(count))
    pieces = paragraphs_in(text)
    assert " ".join(pieces) == text and len(pieces) >= 10
    assert all(len(piece) <= LONGEST_PARAGRAPH and piece.endswith(".") for piece in pieces)


def test_a_story_may_mention_what_credits_do():
    last = ["Produced by the storm, a wave rose.", "She shut the ebook.", "Chapter 2 was dull."]
    last += ["Pilot. Long Live the Robot"]
    assert paragraphs_in("\n".join([*STORY, *last])) == [*STORY, *last]


def test_a_play_keeps_each_speech_whole_with_its_speaker():
    speeches = [f"{name}: {text}" for text in STORY for name in ("ROBOT", "Old Pilot")]
    speeches[1::2] = [f"Old Pilot: Not on day {n}, I think." for n in range(len(STORY))]
    blocks = (textwrap.fill(speech.partition(" ")[2], 50) for speech in speeches[::2])
    replies = (speech.replace(": ", ":\n") for speech in speeches[1::2])
    text = "\n\n".join(f"ROBOT:\n{a}\n\n{b}" for a, b in zip(blocks, replies, strict=True))
    assert paragraphs_in(text) == speeches


@pytest.mark.parametrize("template", ["{}\n{}\n", "{}\n\n{}\n\n"], ids=["no-gaps", "all-gaps"])
def test_a_speaker_opens_a_speech_whatever_the_gaps(template):
    names, stanzas = ["ROBOT:", "PILOT:"] * 12, robot_stanzas(24)
    text = "".join(map(template.format, names, stanzas))
    assert paragraphs_in(text) == list(map("{}\n{}".format, names, stanzas))


def test_verse_keeps_its_lines_and_its_titles():
    stanzas = robot_stanzas()
    corpus = read_paragraphs([Source("a.txt", "".join(f"Ode to Mars\n\n{s}\n\n" for s in stanzas))])
    assert (corpus.documents, corpus.is_verse) == (stanzas, True)
    assert set(corpus.titles.values()) == {"Ode to Mars"}
    assert not read_paragraphs([Source("a.txt", "\n".join(STORY))]).is_verse


def test_a_poem_within_wrapped_prose_keeps_its_lines():
    (stanza,) = robot_stanzas(1, seed=1)
    wrapped = [textwrap.fill(paragraph, 60) for paragraph in STORY]
    text = "\n\n".join([*wrapped, textwrap.indent(stanza, "    "), "It ended---or so----"])
    assert paragraphs_in(text) == [*STORY, stanza, "It ended—or so——"]


def test_short_texts_without_stops_stay_apart_in_a_file_or_a_table():
    texts = [line.rstrip(",.") for stanza in robot_stanzas(5) for line in stanza.split("\n")]
    assert paragraphs_in("\n".join(texts)) == texts
    table = "Artist,Song,Lyrics,Line\n" + "".join(f"The Probes,Mars,{text},1\n" for text in texts)
    for field in (None, "Lyrics", "lyrics"):
        assert read_paragraphs([Source("a.csv", table)], field).documents == texts


@pytest.mark.parametrize("order", [list, reversed])
def test_numbered_columns_are_the_parts_of_one_text(order):
    rows = [["Tale", *re.findall(r"\w[^.]+\.", paragraph)] for paragraph in STORY]
    header = ["storytitle", "sentence1", "sentence2", "sentence3", "sentence4"]
    table = "\n".join(",".join(order(row)) for row in [header, *rows])
    assert paragraphs_in(table, "a.csv") == STORY


def test_the_user_can_overrule_the_layout():
    stanzas = robot_stanzas()
    corpus = read_paragraphs([Source("a.txt", "\n\n".join(stanzas), layout="lines")])
    assert corpus.documents == "\n".join(stanzas).split("\n")


def test_losing_a_fifth_of_the_text_needs_the_users_word():
    text = "\n".join([*STORY[:20], *(f"â€œ{paragraph}" for paragraph in STORY[20:])])
    with pytest.raises(InkwrightError, match=r"3\d% of the text.*garbled.*set layout to lines"):
        paragraphs_in(text)
    assert read_paragraphs([Source("a.txt", text, layout="lines")]).documents == STORY[:20]


def test_a_long_run_of_combining_marks_is_left_out():
    assert paragraphs_in("Oh" + "\u0301\u0316" * 400_000 + " no.") == ["Oh no."]


@pytest.mark.parametrize(
    ("source", "field", "cause"),
    [
        (Source("a.txt", "Ada\nBasil\nCora Lee\n" * 9), None, "a list of words or names"),
        (Source("a.txt", STORY[0]), "text", "a.txt has no columns or fields"),
        (Source("a.txt", STORY[0], layout="couplets"), None, "one of lines, wrapped, verse, play"),
        (Source("a.csv", "a," * 2000), None, "more than 1,000 columns"),
        (Source("a.csv", f'text\nOne.\n"Two.\n{STORY[0]}\n'), None, "never closed, before “Two.”"),
        (Source("a.json", '[{"a": "b"}, {"a": "c"}'), None, "not valid JSON"),
    ],
    ids=["list", "field", "layout", "wide", "open-quote", "unclosed"],
)
def test_what_cannot_be_read_is_refused_with_its_cause(source, field, cause):
    with pytest.raises(InkwrightError, match=cause):
        read_paragraphs([source], field)


def test_a_gutenberg_licence_goes_even_if_the_header_was_cut_off():
    ending = ["End of Project Gutenberg's Robots", "You will hold the volunteers harmless."]
    assert paragraphs_in("\n".join([*STORY, *ending])) == STORY


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Say `no,' and--`Oh!' she said, `go.'", "Say 'no,' and—'Oh!' she said, 'go.'"),
        ("``He said `no,''' said Ann.", "\"He said 'no,'\" said Ann."),
        ("I don`t, and it`s `late´.", "I don't, and it's 'late'."),
        ("Run `ls` and `cd ..` now.", "Run ls and cd .. now."),
    ],
)
def test_a_backtick_is_a_quotation_mark_unless_it_marks_code(typed, meant):
    assert paragraphs_in("\n".join([*STORY, typed])) == [*STORY, meant]


@pytest.mark.parametrize(
    "opening",
    [
        "What the h**k, he said, and d*rn it to h*ck, for 2*3 is not 4*5.",
        "Mr. ____ of _____shire came.",
        "10:30 We came to the station at last: it was empty.",
        "[Aside] He has gone to the stashun [sic]",
        "[[Robots]] are machines.",
        '["Hello," she said.]',
    ],
)
def test_what_only_looks_like_markup_is_kept(opening):
    assert paragraphs_in("\n".join([opening, *STORY])) == [opening, *STORY]


@pytest.mark.parametrize("quoted", ["« {} »", "„{}“", "»{}«"])
def test_a_paragraph_may_end_in_the_quotation_mark_of_any_language(quoted):
    assert len(paragraphs_in("\n".join(map(quoted.format, STORY)))) == len(STORY)


@pytest.mark.parametrize("cantos", [1, 12])
def test_verse_without_stanzas_is_verse_and_is_divided_where_a_line_ends_a_sentence(cantos):
    lines = "\n".join(robot_stanzas(480)).replace(" the ", " it. The ").split("\n")
    size = len(lines) // cantos
    text = "\n\n".join("\n".join(lines[n : n + size]) for n in range(0, len(lines), size))
    corpus = read_paragraphs([Source("a.txt", text)])
    assert (corpus.layouts, corpus.is_verse) == (["verse"], True)
    assert "\n".join(corpus.documents).split("\n") == lines
    assert all(len(piece) <= LONGEST_PARAGRAPH and piece[-1] == "." for piece in corpus.documents)


def test_commas_that_were_left_unquoted_stay_in_the_last_column():
    texts = [f"{STORY[0]} Then, at last, it slept.", *STORY[1:]]
    assert paragraphs_in("\n".join(["title,text", *map("Tale,{}".format, texts)]), "a.csv") == texts
