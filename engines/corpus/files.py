"""From files on disk, packed or not and in any usual encoding, to text."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

import charset_normalizer

from inkwright.language import say
from inkwright.models.errors import InkwrightError

MIB = 1 << 20
MAX_UNPACKED_BYTES = 200 * MIB
MAX_NESTING = 2
MAX_FILES = 10_000

_ENCODINGS = ["utf_8", "utf_16", "gb18030", "big5", "cp1252"]
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", "thumbs.db")  # Passed over in an archive.
_MARKUP = re.compile(r"\s*(<!doctype html|<html|<\?xml|\{\\rtf|%PDF-)", re.IGNORECASE)
_OFFICE_PARTS = {"[Content_Types].xml", "mimetype"}
_NOT_CONTENT = re.compile(
    r"(^|/)(\.\w|__MACOSX/|(readme[\w-]*|licen[cs]e|authors?)(\.\w+)*$)|\.(py|js|sh|ipynb)$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Source:
    name: str
    text: str  # With "\n" line ends.
    path: str = ""  # Within its archive, if it came in one; otherwise its name.


def read_sources(paths: Sequence[Path], max_bytes: int = MAX_UNPACKED_BYTES) -> list[Source]:
    unpacker = _Unpacker(max_bytes)
    sources: list[Source] = []
    for path in paths:
        try:
            with path.open("rb") as file:
                sources += unpacker.unpack(path.name, file, depth=0)
        except (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError) as error:
            cause = getattr(error, "strerror", None) or say("the archive is damaged or locked")
            raise InkwrightError(
                "Cannot read {name}: {cause}.", name=path.name, cause=cause
            ) from error
    if not any(source.text.strip() for source in sources):
        raise InkwrightError("{name} is empty.", name=", ".join(path.name for path in paths))
    return sources


def single_spaced(text: str) -> str:
    """Where a blank line follows every line, as after some conversions, it means nothing."""
    return text if re.search(r"[^\n]\n[^\n]", text) else text.replace("\n\n", "\n")


class _Unpacker:
    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._bytes = 0

    def unpack(self, name: str, file: IO[bytes] | gzip.GzipFile, depth: int) -> Iterator[Source]:
        size = self._measure(name, file)
        data = file.read()
        is_gzip, is_zip = data.startswith(b"\x1f\x8b"), data.startswith(b"PK\x03\x04")
        if not (is_gzip or is_zip):
            self._bytes += size
            if (text := _decode(data)) is not None:
                yield Source(PurePosixPath(name).name, text, name)
            elif not name.lower().endswith(_PICTURES) or depth == 0:
                raise _not_text(name)
        elif depth == MAX_NESTING:
            raise InkwrightError(
                "{name} is packed more than {most} archives deep.", name=name, most=MAX_NESTING
            )
        elif is_gzip:
            with gzip.GzipFile(fileobj=io.BytesIO(data)) as inner:
                yield from self.unpack(name.removesuffix(".gz"), inner, depth + 1)
        else:
            yield from self._unzip(name, data, depth)

    def _unzip(self, name: str, data: bytes, depth: int) -> Iterator[Source]:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if _OFFICE_PARTS.intersection(archive.namelist()):
                raise _not_text(name)
            members = [
                member
                for member in archive.infolist()
                if not member.is_dir() and not _NOT_CONTENT.search(member.filename)
            ]
            if len(members) > MAX_FILES:
                raise InkwrightError(
                    "{name} holds more than {most:,} files.", name=name, most=MAX_FILES
                )
            self._check_size(name, sum(member.file_size for member in members))
            for member in members:
                with archive.open(member) as inner:
                    yield from self.unpack(member.filename, inner, depth + 1)

    def _measure(self, name: str, file: IO[bytes] | gzip.GzipFile) -> int:
        """Count the bytes without keeping them, so that a bomb is refused without the memory."""
        size = 0
        while chunk := file.read(MIB):
            size += len(chunk)
            self._check_size(name, size)
        file.seek(0)
        return size

    def _check_size(self, name: str, size: int) -> None:
        if self._bytes + size > self._max_bytes:
            limit = self._max_bytes / MIB
            raise InkwrightError(
                "{name} takes the corpus past {limit:g} MiB, unpacked.", name=name, limit=limit
            )


def _not_text(name: str) -> InkwrightError:
    return InkwrightError(
        "{name} is not plain text in a known encoding: save it as UTF-8 text, CSV or JSON,"
        " or a zip of those.",
        name=name,
    )


def _decode(data: bytes) -> str | None:
    match = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS).best()
    if match is None or _CONTROL.search(text := str(match)) or _MARKUP.match(text):
        return None
    return "\n".join(text.replace("\ufeff", "").splitlines()) + "\n"
