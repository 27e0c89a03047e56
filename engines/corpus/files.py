"""The first step of reading: files on disk, packed or not, become sources."""

import gzip
import io
import lzma
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

from inkwright.engines.corpus.formats import Table, UnreadableType, contents, document_type
from inkwright.engines.corpus.layouts import Layout
from inkwright.engines.corpus.skips import Skips
from inkwright.language import say
from inkwright.models.errors import InkwrightError

MIB = 1 << 20
MAX_UNPACKED_BYTES = 200 * MIB
MAX_NESTING = 2
MAX_FILES = 10_000

_DAMAGE = (
    *(OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile),
    *(RuntimeError, ValueError, OverflowError, struct.error),  # A password, or a bad entry.
)
_HIDDEN = re.compile(r"(^|/)(\.\w|__MACOSX/|thumbs\.db$|desktop\.ini$|~\$)", re.IGNORECASE)
_ABOUT = re.compile(r"(^|/)(readme[\w-]*|licen[cs]e|authors?)(\.\w+)*$", re.IGNORECASE)


@dataclass(frozen=True)
class Source:
    name: str
    text: str  # With "\n" line ends.
    path: str = ""  # Within its archive, if it came in one; otherwise its name.
    layout: Layout | None = None  # The user's choice, which overrules the detector's.
    table: Table | None = None  # The rows of a sheet, or the cues of subtitles.


def read_sources(
    paths: Sequence[Path],
    max_bytes: int = MAX_UNPACKED_BYTES,
    layout: Layout | None = None,
    skips: Skips | None = None,
) -> list[Source]:
    unpacker = _Unpacker(max_bytes, layout, skips or Skips())
    sources: list[Source] = []
    for path in paths:
        try:
            with path.open("rb") as file:
                sources += unpacker.unpack(path.name, file, depth=0)
        except _DAMAGE as error:
            cause = getattr(error, "strerror", None) or say("the archive is damaged or locked")
            raise InkwrightError(
                "Cannot read {name}: {cause}.", name=path.name, cause=cause
            ) from error
    if sources:
        return sources
    names = ", ".join(path.name for path in paths)
    raise unpacker.refusal or InkwrightError("{name} is empty.", name=names)


class _Unpacker:
    def __init__(self, max_bytes: int, layout: Layout | None, skips: Skips) -> None:
        self._max_bytes, self._layout, self._skips = max_bytes, layout, skips
        self._bytes = 0
        self.refusal: UnreadableType | None = None  # Of the last file that was skipped.

    def unpack(self, path: str, file: IO[bytes] | gzip.GzipFile, depth: int) -> Iterator[Source]:
        self._measure(path, file)
        data = file.read()
        if data.startswith(b"\x1f\x8b"):
            _check_depth(path, depth)
            with gzip.GzipFile(fileobj=io.BytesIO(data)) as inner:
                yield from self.unpack(path.removesuffix(".gz"), inner, depth + 1)
        elif data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if kind := document_type(archive):
                    self._spend(path, _text_size(archive))
                    yield from self._sources(path, data, kind)
                else:
                    _check_depth(path, depth)
                    yield from self._unzip(path, archive, depth)
        else:
            self._spend(path, len(data))
            yield from self._sources(path, data, None)

    def _sources(self, path: str, data: bytes, zipped_type: str | None) -> Iterator[Source]:
        name = PurePosixPath(path).name[-100:]
        for content in contents(name, data, zipped_type, self._skips):
            if isinstance(content, str):
                text, table = content, None
            else:
                text, table = "\n".join(map("\t".join, content)), content
            if text and not text.isspace():
                text = text if text[-1] == "\n" else text + "\n"
                yield Source(name, text, path, self._layout, table)

    def _unzip(self, path: str, archive: zipfile.ZipFile, depth: int) -> Iterator[Source]:
        members = [
            member
            for member in archive.infolist()
            if not member.filename.endswith("/") and not _HIDDEN.search(member.filename)
        ]
        if len(members) > MAX_FILES:
            raise InkwrightError(
                "{name} holds more than {most:,} files.", name=path, most=MAX_FILES
            )
        self._check_size(path, sum(member.file_size for member in members))
        for member in members:
            if _ABOUT.search(member.filename):
                self._skips.add(say("files about the archive"), member.filename)
                continue
            try:
                with archive.open(member) as inner:
                    yield from self.unpack(member.filename, inner, depth + 1)
            except UnreadableType as refusal:
                self.refusal = refusal
                self._skips.add(say("files of other types"), member.filename)

    def _measure(self, path: str, file: IO[bytes] | gzip.GzipFile) -> None:
        """Count the bytes without keeping them, so that a bomb is refused without the memory."""
        size = 0
        while chunk := file.read(MIB):
            size += len(chunk)
            self._check_size(path, size)
        file.seek(0)

    def _spend(self, path: str, size: int) -> None:
        self._check_size(path, size)
        self._bytes += size

    def _check_size(self, path: str, size: int) -> None:
        if self._bytes + size > self._max_bytes:
            raise InkwrightError(
                "{name} takes the corpus past {limit:g} MiB, unpacked.",
                name=path[-100:],
                limit=self._max_bytes / MIB,
            )


def _text_size(document: zipfile.ZipFile) -> int:
    """Its pictures and fonts are never unpacked, and hardly compress."""
    parts = document.infolist()
    return sum(part.file_size for part in parts if part.file_size > 1.5 * part.compress_size)


def _check_depth(path: str, depth: int) -> None:
    if depth == MAX_NESTING:
        raise InkwrightError(
            "{name} is packed more than {most} archives deep.", name=path[-100:], most=MAX_NESTING
        )
