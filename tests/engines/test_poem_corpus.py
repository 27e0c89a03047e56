import gzip
import json

import pytest
from corpora import (
    SPRING_VIEW,
    TOWER,
    frontier_poems,
    frontier_songs,
    robot_paragraphs,
    robot_stanzas,
    titled,
)
from hypothesis import given
from hypothesis import strategies as st

from inkwright.engines.corpus.files import Source, read_sources
from inkwright.engines.poem.corpus import read_poems
from inkwright.engines.poem.script import script_of, to_model_script, to_script
from inkwright.models.errors import InkwrightError


def lines(poem):
    return poem.replace("。", "，").split("，")[:-1]


def each(template, separator="\n"):
    return lambda poems: separator.join(map(template, poems))


def ascii_marks(poem):
    return poem.replace("，", ", ").replace("。", ". ")


LAYOUTS = {
    "titled.txt": titled,
    "bare.txt": each(str),
    "double-spaced.txt": each(str, "\n\n"),
    "colons.txt": each(lambda p: f"卷一:出塞，寄人:{p}"),
    "wide-colon.txt": each(lambda p: f"塞上望云：{p}"),
    "numbered.txt": each(lambda p: f"12. 《出塞》{p}"),
    "ascii.txt": each(lambda p: f"出塞:{ascii_marks(p)}"),
    "blocks.txt": each(lambda p: f"《出塞》\n唐·王昌龄\n{p[:12]}\n{p[12:]}", "\n\n"),
    "no-gaps.txt": each(lambda p: f"出塞\n王昌龄\n{p[:12]}\n{p[12:]}"),
    "unpunctuated.txt": each(lambda p: "\n".join(["出塞", "王昌龄", *lines(p)]), "\n\n"),
    "spaces.txt": each(lambda p: " ".join(lines(p))),
    "notes.txt": each(lambda p: f"[{p[0]}]{p[1:5]}（一作寒）{p[5:]}"),
    "spaced-title.txt": each(lambda p: f"出塞 其一 王昌龄 {p}"),
    "bars.txt": each(lambda p: f"出塞|王昌龄|{p}"),
    "bracketed.txt": each(lambda p: f"《出塞》王昌龄 {p}"),
    "really-csv.txt": lambda ps: "题目,作者,内容\n" + each(lambda p: f"出塞,王昌龄,{p}")(ps),
    "by-author.txt": lambda ps: "".join(
        "王昌龄\n" * (n % 4 == 0) + f"{p}\n" for n, p in enumerate(ps)
    ),
    "spaced-couplets.txt": each(lambda p: f"出塞\n\n{p[:12]}\n\n{p[12:]}", "\n\n"),
    "annotated.txt": each(lambda p: f"{p}\n注释：此诗作于开元年间，写边塞之苦。"),
    "appraised.txt": each(
        lambda p: f"{p[:12]}\n{p[12:]}\n【赏析】\n全诗气象雄浑，意境开阔。", "\n\n"
    ),
    "breaks.csv": each(lambda p: f"出塞,{p[:12]}<br/>{p[12:]}"),
    "rows.json": lambda ps: json.dumps([["出塞", "王昌龄", p] for p in ps]),
    "poets.json": lambda ps: json.dumps({"高适": ps[:5], "岑参": ps[5:]}),
    "grouped.json": lambda ps: json.dumps([{"poems": ps[:5]}, {"poems": ps[5:]}]),
    "translated.jsonl": each(
        lambda p: json.dumps({"a": p, "b": "边关的明月，照着远方的将士。" * 4})
    ),
    "comma-title.txt": each(lambda p: f"秋日登楼，寄友人\n王昌龄\n{p[:12]}\n{p[12:]}", "\n\n"),
    "columns.json": lambda ps: json.dumps({"title": ["出塞"] * len(ps), "body": ps}),
    "pandas.json": lambda ps: json.dumps({"body": dict(enumerate(ps))}),
    "tabs.txt": each(lambda p: f"出塞\t王昌龄\t{p}"),
    "headless.csv": each(lambda p: f'出塞,"{ascii_marks(p)}"'),
    "one-column.csv": lambda ps: "内容\n" + "\n".join(ps),
    "cells.csv": each(lambda p: f'"出塞，寄人","{p[:12]}\n{p[12:]}",王昌龄'),
    "excel.csv": lambda ps: "诗选;;\n;;\nA;B;C\n" + each(lambda p: f"出塞;{p};唐")(ps),
    "strings.json": json.dumps,
    "lists.json": lambda ps: json.dumps([lines(p) for p in ps]),
    "wrapped.json": lambda ps: json.dumps({"name": "诗选", "poems": ps}),
    "by-title.json": lambda ps: json.dumps({f"其{n}": p for n, p in enumerate(ps)}),
    "anthology.txt": each(
        lambda p: (
            f"1.《出塞》\n{p[:12]}\n{p[12:]}\n【注释】\n①塞：边关。\n【译文】\n明月照边关，征人未还。"
        )
    ),
    "web-page.txt": each(
        lambda p: f"出塞\n\n{p[:12]}\n{p[12:]}\n\n创作背景\n\n此诗作于开元年间，写边塞之苦。",
        "\n\n",
    ),
    "notes-without-gaps.txt": each(lambda p: f"出塞:{p}\n【注释】\n此诗作于开元年间，写边塞之苦。"),
    "few-titles.txt": lambda ps: "\n".join("出塞:" * (n % 4 == 0) + p for n, p in enumerate(ps)),
    "numbered-colons.txt": each(lambda p: f"12.出塞：{p}"),
    "really-json.txt": lambda ps: json.dumps([{"text": p} for p in ps], indent=1),
    "really-strings.txt": json.dumps,
    "really-rows.txt": each(lambda p: json.dumps([1, p])),
    "footnotes.txt": each(lambda p: f"出塞\n{p}\n【注释】①塞：边关。\n②征人：士兵，也指行人。"),
    "pinyin.txt": each(lambda p: f"出塞\nbái rì\n{p[:12]}\nyù qióng\n{p[12:]}"),
    "signed.txt": each(lambda p: f"{p}——王昌龄《出塞》"),
    "tokenized.txt": each(" ".join),
    "html.csv": each(lambda p: f"出塞,<p>&nbsp;{p[:12]}<br />{p[12:]}</p>"),
    "line-a-column.csv": each(lambda p: ",".join(["出塞", *lines(p)])),
    "unicode-text.txt": each(lambda p: f'出塞\t"{p[:12]}\n{p[12:]}"'),
    "nested-titles.json": lambda ps: json.dumps({"唐": {f"其{n}": p for n, p in enumerate(ps)}}),
    "tones.json": lambda ps: json.dumps(
        [{"a": p, "b": "平平平仄仄，仄仄仄平平。" * 2} for p in ps]
    ),
    "chat.jsonl": each(
        lambda p: json.dumps(
            [
                {"role": "user", "content": "请以边塞为题，写一首诗。"},
                {"role": "assistant", "content": p},
            ]
        )
    ),
    "records.jsonl": each(
        lambda p: json.dumps({"tags": ["唐诗三百首", "边塞诗"], "body": [p[:12], p[12:]], "n": 1})
    ),
}


def poems_in(text, name="corpus.txt", field=None):
    return read_poems([Source(name, text)], field)


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_poems(name):
    for poems in (frontier_poems(12), frontier_poems(60)):
        assert poems_in(LAYOUTS[name](poems), name).documents == list(map(to_model_script, poems))


@given(
    name=st.sampled_from(list(LAYOUTS)),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gbk"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    packed=st.booleans(),
    seed=st.integers(0, 99),
)
def test_how_a_file_was_saved_makes_no_difference(
    tmp_path_factory, name, encoding, line_end, packed, seed
):
    poems = frontier_poems(20, seed)
    data = LAYOUTS[name](poems).replace("\n", line_end).encode(encoding)
    path = tmp_path_factory.getbasetemp() / (name + ".gz" * packed)
    path.write_bytes(gzip.compress(data) if packed else data)
    assert read_poems(read_sources([path])).documents == list(map(to_model_script, poems))


def test_what_is_skipped_is_counted_by_reason():
    lost = [TOWER.replace("山", mark) for mark in "?□■"]
    question = "白日依山尽，黄河入海流。欲穷千里目，更上几层楼?"
    text = titled([TOWER, to_model_script(TOWER), *lost, question, "春风，" * 900])
    corpus = read_poems([Source("a.txt", text, layout="lines")])
    assert len(corpus.documents) == 2
    assert corpus.skipped == {
        "repeated": 1,
        "with a lost character": 3,
        "longer than 2,500 characters": 1,
    }


def test_two_columns_of_verse_need_the_field_option():
    pairs = zip(frontier_poems(20, 1), frontier_poems(20, 2), strict=True)
    table = "原作,和作\n" + "\n".join(map(",".join, pairs))
    with pytest.raises(InkwrightError, match="原作, 和作: choose one with the field option"):
        poems_in(table, "a.csv")
    assert poems_in(table, "a.csv", "和作").documents[0] == to_model_script(frontier_poems(1, 2)[0])
    with pytest.raises(InkwrightError, match="no field 内容"):
        poems_in(table, "a.csv", "内容")


def test_a_colon_within_the_verse_is_not_the_end_of_a_title():
    row = "杂诗:君自故乡来,应知故乡事:来日绮窗前,寒梅著花未?"
    assert poems_in(row).documents == ["君自故鄉來，應知故鄉事：來日綺窗前，寒梅著花未？"]


def test_every_stanza_of_an_ode_is_kept():
    stanzas = ["女曰：鸡鸣，士曰昧旦！", "子兴视夜，明星有烂。将翱将翔，弋凫与雁。"]
    (poem,) = poems_in(json.dumps([{"content": stanzas}]), "a.json").documents
    assert poem == to_model_script("".join(stanzas))


@pytest.mark.parametrize("layout", ["忆王孙\n\n{}，{}。\n{}。\n\n{}，{}。", "{}|{}|{}|{}|{}"])
def test_a_song_keeps_all_its_lines_and_stanzas(layout):
    song = ["萋萋芳草憶王孫", "柳外樓高空斷魂", "杜宇聲聲不忍聞", "欲黃昏", "雨打梨花深閉門"]
    (poem,) = poems_in(layout.format(*song)).documents
    assert lines(poem) == song


def test_a_file_that_is_one_record_is_one_poem():
    record = json.dumps({"title": "登鹳雀楼", "paragraphs": [TOWER[:12], TOWER[12:]]})
    assert poems_in(record, "a.json").documents == [to_model_script(TOWER)]


def test_an_endless_line_is_refused():
    with pytest.raises(InkwrightError, match="a line of over"):
        poems_in("春" * 1_000_001)


def test_broken_json_is_located():
    with pytest.raises(InkwrightError, match="line 2"):
        poems_in('[{"a": 1},\n{oops}]', "a.json")


@pytest.mark.parametrize(
    "prose",
    [
        "\n".join(robot_paragraphs()),
        "\n\n".join(robot_stanzas()),
        "子曰：学而时习之，不亦说乎？有朋自远方来，不亦乐乎？人不知而不愠，不亦君子乎？",
    ],
    ids=["english", "english-verse", "classical"],
)
def test_prose_is_sent_to_the_other_engine(prose):
    with pytest.raises(InkwrightError, match="continue engine"):
        poems_in(prose)


SONGS = {
    "ascii-comma": lambda song: f"忆江南\n{song.replace('，', ',', 1)}\n",
    "title-with-stops": lambda song: f"012忆江南·雨中过桥，有感而作。--李白\n{song}\n",
    "labelled": lambda song: f"词牌:忆江南\n作者:李白\n词文:{song[:13]}○{song[13:]}\n",
    "volume": lambda song: f"卷12_3 【忆江南】李白\n\n　　{song[:13]}\n　　{song[13:]}\n",
    "page-rows": lambda song: (
        f"第1筆\n　　忆江南　李白\n{song[:13]}\n{song[13:]}\n[頁]卷....[3]1,1"
    ),
    "author-after": lambda song: f"忆江南（李白）\n{song}",
    "notes": lambda song: f"忆江南:{song}\n注释\n此词作于开元年间，写边塞之苦。",
    "spaced": lambda song: f"忆江南 李白 {song}",
    "commas": lambda song: f"忆江南,李白,{song}",
    "tokens": lambda song: f"[CLS]忆江南[SEP]{song}[SEP]",
    "markdown": lambda song: f"## 忆江南\n\n**李白**\n\n{song[:13]}\n\n{song[13:]}\n",
    "wrapped": lambda song: f"∷忆江南\n{song[:23]}\n{song[23:]}",
    "labelled-stops": lambda song: f"诗名:忆江南，雨中过桥。有感。\n作者:李白\n诗文:(押韵){song}\n",
    "own-preface": lambda song: (
        f"忆江南并序\n\n是年秋，过桥遇雨，因而有作。\n\n{song[:13]}\n{song[13:]}\n"
    ),
    "bare": lambda song: "\n".join(["忆江南", "李白", *lines(song), ""]),
    "bare-spaces": lambda song: f"忆江南\n{' '.join(lines(song))}",
}


@pytest.mark.parametrize("name", SONGS)
def test_songs_keep_their_first_lines_and_their_tunes(name):
    songs = frontier_songs()
    text = "\n".join(map(SONGS[name], songs))
    corpus = read_poems([Source("a.txt", text, layout="stanzas" if "preface" in name else None)])
    assert list(map(lines, corpus.documents)) == [lines(to_model_script(song)) for song in songs]
    assert {corpus.titles[song][:3] for song in corpus.documents} == {"忆江南"}


def test_where_a_first_line_may_be_a_title_the_user_is_asked():
    text = "\n\n".join("\n".join(lines(song)) for song in frontier_songs())
    with pytest.raises(InkwrightError, match=r"set layout to blocks .* or to titled"):
        poems_in(text)
    for layout, count in (("blocks", 8), ("titled", 7)):
        poems = read_poems([Source("a.txt", text, layout=layout)]).documents
        assert {len(lines(poem)) for poem in poems} == {count}


def test_two_rows_of_two_couplets_under_a_title_are_one_poem():
    poems = frontier_poems(24)
    pairs = list(zip(poems[::2], poems[1::2], strict=True))
    corpus = poems_in("".join(f"出塞\n{first}\n{second}\n" for first, second in pairs))
    assert corpus.documents == [to_model_script(first + second) for first, second in pairs]


def test_a_preface_is_reported_and_not_learned():
    preface = "这是从几种旧书里抄出来的一本小册子，次序是随意的。"
    corpus = poems_in(f"{preface}\n\n{LAYOUTS['blocks.txt'](frontier_poems(12))}")
    assert (len(corpus.documents), corpus.examples["prefaces and other prose"]) == (12, preface)


def test_a_table_with_a_row_for_each_couplet_gives_whole_poems():
    poems = frontier_poems(12)
    rows = (f"{n},无题,{half}" for n, poem in enumerate(poems) for half in (poem[:12], poem[12:]))
    corpus = poems_in("\n".join(["poem_id,title,line", *rows]), "a.csv")
    assert corpus.documents == list(map(to_model_script, poems))


UPPERS = [
    f"{line[:4]}{end}" for line, end in zip(frontier_poems(12, 1), "雪月客酒" * 3, strict=True)
]
LOWERS = [
    f"{line[:4]}{end}" for line, end in zip(frontier_poems(12, 2), "秋花天春" * 3, strict=True)
]


@pytest.mark.parametrize(
    "templates",
    [
        ["{}，{}。"],
        ["{} {}"],
        ["{}\n{}"],
        ["【上联】{} 【下联】{}"],
        ["上联：{}\n下联：{}\n"],
        [
            "上联：{}\n下联：{}\n横批：万象更新\n赏析：此联对仗工整，气象开阔，写边塞之景，如在目前。\n"
        ],
        ["{1}", "{0}"],
    ],
    ids=["rows", "spaces", "two-rows", "labels", "labelled-rows", "annotated", "two-files"],
)
def test_couplets_are_documents_of_their_own(templates):
    texts = ["\n".join(map(template.format, UPPERS, LOWERS)) + "\n" for template in templates]
    corpus = read_poems([Source("a.txt", text) for text in texts])
    assert corpus.documents == list(map(to_model_script, map("{}，{}。".format, UPPERS, LOWERS)))


def test_couplets_with_labels_are_read_in_records_too():
    records = [{"text": text} for text in map("上联：{}\n下联：{}".format, UPPERS, LOWERS)]
    couplets = map("{}，{}。".format, UPPERS, LOWERS)
    assert poems_in(json.dumps(records), "a.json").documents == list(map(to_model_script, couplets))


def test_one_labelled_couplet_leaves_the_poems_around_it_whole():
    poems = frontier_poems(12)
    text = f"{LAYOUTS['blocks.txt'](poems)}\n上联：{UPPERS[0]}\n下联：{LOWERS[0]}"
    corpus = poems_in(text)
    assert corpus.documents == list(map(to_model_script, poems))


def test_a_record_is_one_poem_whatever_gaps_it_has():
    songs = frontier_songs()
    text = json.dumps([f"{song[:8]}\n{song[8:13]}\n\n{song[13:]}" for song in songs])
    assert poems_in(text, "a.json").documents == list(map(to_model_script, songs))


def test_a_ditto_mark_stands_for_the_character_before_it():
    assert poems_in("青々河畔草，鬱々園中柳。").documents == ["青青河畔草，鬱鬱園中柳。"]


def test_couplets_under_one_heading_stay_apart():
    couplets = list(map("{}，{}。".format, UPPERS, LOWERS))
    corpus = poems_in("\n".join(["对联大全", *couplets]))
    assert corpus.documents == list(map(to_model_script, couplets))


def test_even_stanzas_under_a_tune_are_one_song():
    stanzas = [SPRING_VIEW[:24], TOWER]
    (song,) = poems_in("生查子\n" + "\n\n".join(stanzas)).documents
    assert song == to_model_script("".join(stanzas))


def test_half_couplets_alone_are_refused():
    with pytest.raises(InkwrightError, match="only half-couplets"):
        poems_in("\n".join(map(" ".join, UPPERS)) + "\n")


def test_blocks_under_one_title_are_one_poem_only_if_they_rhyme():
    text = (
        f"春望\n{SPRING_VIEW[:24]}\n\n{SPRING_VIEW[24:]}\n\n二首\n{TOWER}\n\n{frontier_poems(1)[0]}"
    )
    assert list(map(len, poems_in(text).documents)) == [48, 24, 24]


def test_variants_are_folded_and_distinctions_kept():
    assert to_model_script("爲誰却黄萬里云雲") == "為誰卻黃萬里云雲"
    assert to_model_script("远征闻钟声") == "遠征聞鐘聲"
    assert to_script("白髮發", "simplified") == "白发发"
    assert [script_of(text) for text in ("春", "东风", "東風")] == [
        None,
        "simplified",
        "traditional",
    ]
