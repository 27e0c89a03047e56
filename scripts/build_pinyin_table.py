"""Rebuild the table of today's readings, from pypinyin's data and verse_readings.tsv.

python scripts/build_pinyin_table.py
"""

from collections import defaultdict
from pathlib import Path

from old_verse import TABLES
from pypinyin.contrib.tone_convert import to_finals, to_initials, to_tone3
from pypinyin.phrases_dict import phrases_dict
from pypinyin.pinyin_dict import pinyin_dict

from inkwright.engines.poem.prosody.book import simplified

TABLE = TABLES / "pinyin.tsv"
HEADER = """\
# Today's readings: a syllable, its final and its tone; the characters that are usually read so in
# verse, those that often are, and those that are only in certain words; and the words that call
# for it, each as character:word.
# Built by scripts/build_pinyin_table.py from pypinyin (MIT) and a model-written list.
"""
USUAL, OCCASIONAL, RARE = range(3)


def tone_of(syllable: str) -> str:
    return to_tone3(syllable, neutral_tone_with_five=True)[-1]


def final_of(syllable: str) -> str:
    """As the rhyme books count it: the vowel of zhi and si is not that of li."""
    final = to_finals(syllable, strict=True)
    is_buzzed = to_initials(syllable) in ("zh", "ch", "sh", "r", "z", "c", "s")
    return "-i" if final == "i" and is_buzzed else final


def modern_words() -> dict[str, dict[str, str]]:
    """By character, the words of two characters that it is in, and its reading in each."""
    words: dict[str, dict[str, str]] = defaultdict(dict)
    for word, syllables in phrases_dict.items():
        for character, (syllable, *_) in zip(word, syllables, strict=True):
            # Sandhi and the neutral tone are matters of speech, and do not count in meter.
            if len(word) == 2 and character not in "一不" and tone_of(syllable) != "5":
                words[character][word] = syllable
    return words


def main() -> None:
    words = modern_words()
    in_verse: dict[str, dict[str, int]] = defaultdict(dict)
    for row in Path(__file__).with_name("verse_readings.tsv").read_text("utf-8").splitlines():
        if not row.startswith("#"):
            character, marked, *listed = row.split()
            syllable, known = marked.rstrip("*"), in_verse[character]
            known[syllable] = USUAL if not known else OCCASIONAL if "*" in marked else RARE
            words[character] |= dict.fromkeys(listed, syllable)

    rows: dict[str, list[list[str]]] = defaultdict(lambda: [[], [], [], []])
    for code in range(0x4E00, 0xA000):
        if code not in pinyin_dict:
            continue
        character, own = chr(code), pinyin_dict[code].split(",")
        plain = simplified(character)
        # 髮 has only one of the readings of 发.
        inherited = {s: usage for s, usage in in_verse.get(plain, {}).items() if s in own}
        usages = dict(in_verse.get(character) or inherited)
        toned = next((syllable for syllable in own if tone_of(syllable) != "5"), own[0])
        usages[next(iter(usages), toned)] = USUAL
        for syllable in words[plain].values():
            if syllable in own:
                usages.setdefault(syllable, RARE)
        for syllable, usage in usages.items():
            rows[syllable][usage].append(character)
        for word, syllable in words[character].items() if len(usages) > 1 else ():
            if syllable in usages:
                rows[syllable][-1].append(f" {plain}:{''.join(map(simplified, word))}")

    with TABLE.open("w", encoding="utf-8") as table:
        table.write(HEADER)
        for syllable, columns in sorted(rows.items()):
            cells = ("".join(column).strip() for column in columns)
            print(syllable, final_of(syllable), tone_of(syllable), *cells, sep="\t", file=table)


if __name__ == "__main__":
    main()
