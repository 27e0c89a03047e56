"""A corpus once it has been read, and its division into a training and a held-out part."""

import hashlib
import re
import zlib
from collections import Counter
from dataclasses import dataclass, field

from inkwright.engines.corpus.layouts import Layout
from inkwright.models.errors import InkwrightError

MIN_DOCUMENTS = 10
MIN_CHARACTERS = 300
HELD_OUT_SHARE = 0.1
MAX_HELD_OUT_CHARACTERS = 60_000

_SENTENCE = re.compile(r"[^。！？.!?\n]{8,}")
_SHORTEST_SENTENCE_BYTES = 24  # Eight Chinese characters, or about five English words.


@dataclass
class Corpus:
    unit: str  # What its documents are: "poems".
    documents: list[str] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)  # By reason: "repeated".
    titles: dict[str, str] = field(default_factory=dict)  # By document, where the file gave one.
    sources: dict[str, str] = field(default_factory=dict)  # By document: its file's `path`.
    is_verse: bool = False  # Whether its line breaks are part of its style.
    examples: dict[str, str] = field(default_factory=dict)  # By reason: the first one skipped.
    layouts: list[Layout] = field(default_factory=list)  # Those of its files, the commonest first.

    def digest(self) -> str:
        return hashlib.sha256("\n".join(self.documents).encode()).hexdigest()

    def require_enough(self) -> None:
        size = sum(map(len, self.documents))
        if len(self.documents) < MIN_DOCUMENTS or size < MIN_CHARACTERS:
            raise InkwrightError(
                "Too little to learn from ({count} usable {unit}, {size}"
                " {size:character|characters}): it takes"
                " at least {fewest}, and {shortest} characters.",
                unit=self.unit,
                count=len(self.documents),
                size=size,
                fewest=MIN_DOCUMENTS,
                shortest=MIN_CHARACTERS,
            )

    def split(self) -> tuple[list[str], list[str]]:
        """The training part, and a held-out part that shares no sentence with it.

        The choice rests on content alone, so a model that was trained on this corpus before
        has not seen the held-out part either, and can be compared fairly.
        """
        room = min(HELD_OUT_SHARE * sum(map(len, self.documents)), MAX_HELD_OUT_CHARACTERS)
        held_out: list[str] = []
        for passage in sorted(self._passages(), key=lambda passage: _checksum(passage[0])):
            for document in passage:
                if room > 0:
                    held_out.append(document)
                    room -= len(document)
        sentences = {
            sentence
            for document in held_out
            for sentence in _SENTENCE.findall(document)
            if len(sentence.encode()) >= _SHORTEST_SENTENCE_BYTES
        }
        taken = set(held_out)
        training = [
            document
            for document in self.documents
            if document not in taken and sentences.isdisjoint(_SENTENCE.findall(document))
        ]
        if not training:
            raise InkwrightError(
                "These {unit} repeat one another, so none can be held out to test on.",
                unit=self.unit,
            )
        return training, held_out

    def _passages(self) -> list[list[str]]:
        """Runs of neighbouring documents, so that held-out prose still reads on."""
        usual_length = min(16, len(self.documents) // 40 + 1)
        passages: list[list[str]] = []
        for document in self.documents:
            if not passages or _checksum(document) % usual_length == 0:
                passages.append([])
            passages[-1].append(document)
        return passages


def _checksum(document: str) -> int:
    return zlib.crc32(document.encode())
