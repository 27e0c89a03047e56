"""Prose to token ids and back: subwords by default, and whole words for the classic network."""

import io
import json
import re
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from typing import Protocol

import numpy as np
import sentencepiece

from inkwright.han import HAN
from inkwright.models.arrays import Ids

UNKNOWN = 0

_STRAIGHT = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "\xa0": " ", "▁": "_"})
_WORD = re.compile(rf"[{HAN}]|[^\W{HAN}]+(?:['-][^\W{HAN}]+)*|\n|\S")
_OPENING = r'(?:^|(?<=^")|(?<= "))'  # Of a paragraph or a quotation.
_AT_OPENING = re.compile(_OPENING + "(?=.)", re.MULTILINE)
_ENDS_AT_OPENING = re.compile(r'(?:(?:^|\n)"?| ")\Z')
_SUBWORD_SAMPLE = 6_000_000  # Characters; more only slows the search for pieces.


def straighten(text: str) -> str:
    """Both tokenizers read straight quotes alone, as the shipped model's books have."""
    return text.translate(_STRAIGHT)


def _marked(text: str) -> str:
    return _AT_OPENING.sub(" ", straighten(text))


class Tokenizer(Protocol):
    file: str
    pieces: list[str]  # Each token's text. It is empty for those that are never written.

    def encode(self, text: str) -> list[int]: ...

    def encode_all(self, paragraphs: Sequence[str]) -> Ids:
        """In two threads, since sentencepiece lets go of the GIL."""
        chunks = ("\n".join(paragraphs[at : at + 8]) + "\n" for at in range(0, len(paragraphs), 8))
        with ThreadPoolExecutor(2) as pool:
            return np.fromiter(chain.from_iterable(pool.map(self.encode, chunks)), np.int32)

    def addition(self, text: str, token: int) -> str:
        """What `token` adds to the end of `text`."""

    def spelling_bits(self, text: str) -> float:
        """The cost of what `encode` loses from `text`, so that scores stay comparable."""

    def save(self, folder: Path) -> None: ...


class Subwords(Tokenizer):
    """Lossless: a character without a piece of its own is spelled in bytes.

    The first word of a paragraph or a quotation is read with a space before it. So a name has
    the same tokens wherever it stands, and the pointer can copy it.
    """

    file = "subwords.model"

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._processor = processor = sentencepiece.SentencePieceProcessor(model_proto=data)
        self.pieces = [
            "" if token == UNKNOWN or processor.is_byte(token) else piece.replace("▁", " ")
            for token, piece in enumerate(processor.id_to_piece(list(range(len(processor)))))
        ]

    def __reduce__(self) -> tuple[type["Subwords"], tuple[bytes]]:
        return Subwords, (self._data,)  # The processor's own pickle differs between versions.

    @classmethod
    def learn(cls, paragraphs: Sequence[str], size: int) -> "Subwords":
        stride = sum(map(len, paragraphs)) // _SUBWORD_SAMPLE + 1
        sample = [_marked(paragraph) for paragraph in paragraphs[::stride]]
        text = "\n".join(sample)
        # Room for the bytes and for every character, however many the script has.
        learned = cls._with_size(sample, max(size, len(set(text)) + 512))
        # A piece that the corpus has only once would give that much of it away. Pieces come in
        # falling order of frequency, and single characters last.
        merged = [piece for piece in learned.pieces if len(piece) > 1]
        once = (n for n, piece in enumerate(merged) if text.find(piece, text.find(piece) + 1) < 0)
        surplus = len(merged) - next(once, len(merged))
        return cls._with_size(sample, len(learned.pieces) - surplus) if surplus else learned

    @classmethod
    def _with_size(cls, sample: Sequence[str], size: int) -> "Subwords":
        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(sample),
            model_writer=model,
            model_type="bpe",
            vocab_size=size,
            split_digits=True,
            hard_vocab_limit=False,
            byte_fallback=True,
            character_coverage=0.9999,
            user_defined_symbols=["\n"],
            bos_id=-1,
            eos_id=-1,
            normalization_rule_name="identity",
            remove_extra_whitespaces=False,
            add_dummy_prefix=False,
            max_sentence_length=1 << 16,
            minloglevel=2,
        )
        return cls(model.getvalue())

    def encode(self, text: str) -> list[int]:
        tokens: list[int] = self._processor.encode(_marked(text))
        return tokens

    def addition(self, text: str, token: int) -> str:
        piece = self.pieces[token]
        return piece.removeprefix(" ") if _ENDS_AT_OPENING.search(text[-3:]) else piece

    def spelling_bits(self, text: str) -> float:
        return 0

    def save(self, folder: Path) -> None:
        (folder / self.file).write_bytes(self._data)


class Words(Tokenizer):
    """The most frequent words and punctuation marks. Spacing is put back by rule."""

    file = "words.json"

    def __init__(self, data: bytes) -> None:
        self._data = data
        self.pieces: list[str] = json.loads(data)
        self._ids = {word: token for token, word in enumerate(self.pieces)}

    @classmethod
    def learn(cls, paragraphs: Sequence[str], size: int) -> "Words":
        counts = Counter(word for text in paragraphs for word in _WORD.findall(straighten(text)))
        # Neither the order of the corpus's rare words nor its one-off numbers may show here.
        ranked = sorted(counts.keys() - {"\n"}, key=lambda word: (-counts[word], word))
        words = ["", "\n", *(w for w in ranked if counts[w] > 1 or not re.search(r"\d", w))]
        return cls(json.dumps(words[:size]).encode())

    def encode(self, text: str) -> list[int]:
        return [self._ids.get(word, UNKNOWN) for word in _WORD.findall(straighten(text))]

    def addition(self, text: str, token: int) -> str:
        word, last = self.pieces[token], text[-1:]
        in_quotation = text.rpartition("\n")[2].count('"') % 2 == 1
        closes = word in "\n.,;:!?)—'" or (word == '"' and in_quotation)
        opened = last in "\n (—" or (last == '"' and in_quotation)
        is_chinese = max(word, last) >= "\u3000"
        return word if closes or opened or is_chinese else f" {word}"

    def spelling_bits(self, text: str) -> float:
        """An unknown word is spelled out at eight bits a byte, with one byte to end it."""
        unknown = (word for word in _WORD.findall(straighten(text)) if word not in self._ids)
        return sum(8 * (len(word.encode()) + 1) for word in unknown)

    def save(self, folder: Path) -> None:
        (folder / self.file).write_bytes(self._data)
