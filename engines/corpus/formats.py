"""From a file's bytes to its text or its table, by its type.

Every format of text comes out as plain text would have it: a blank row between blocks, and `#`
before a heading. The libraries are slow to import, so each waits for a file of its type.
"""

import gc
import io
import posixpath
import re
import zipfile
from collections.abc import Callable
from pathlib import PurePosixPath
from urllib.parse import unquote

from inkwright.engines.corpus.pdf import pdf_text
from inkwright.engines.corpus.skips import Skips
from inkwright.engines.corpus.wrapping import joined
from inkwright.language import say
from inkwright.models.errors import InkwrightError

Table = list[list[str]]
Content = str | Table

_CODE = "css ipynb js py sh sql svg tex toml xml yaml yml".split()  # Text, but not writing.
_OPENINGS = {
    "html": re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", re.IGNORECASE),
    "xml": re.compile(r"\s*<\?xml"),
    "rtf": re.compile(r"\s*\{\\rtf"),
    "srt": re.compile(r"\s*(WEBVTT|\d+\n\d\d:\d\d:\d\d[,.]\d+ -->)"),
}
_FRONT_MATTER = re.compile(r"\A---\n[\w-]+:(?:.*\n){1,60}?---\n")
_CODE_BLOCK = re.compile(r"<pre><code class=.*?</pre>", re.DOTALL)  # One that names its language.
_BLOCK_TAGS = "blockquote caption dd dt li ol table tr ul section".split()
_GAP = "\u2063"


class UnreadableType(InkwrightError):
    """A refusal for a file by itself. In an archive, the file is only skipped."""

    def __init__(self, name: str, kind: str) -> None:
        message = say(
            "{name} is {kind}, which cannot be read: save it as one of {kinds}.",
            name=name,
            kind=kind,
            kinds="TXT, Markdown, HTML, DOCX, EPUB, PDF, RTF, CSV, XLSX, JSON, SRT",
        )
        super().__init__(message)


def document_type(archive: zipfile.ZipFile) -> str | None:
    """Word's, Excel's and e-books' files are zips too. This is None for a plain archive."""
    parts = set(archive.namelist())
    if "META-INF/container.xml" in parts:
        return "epub"
    if parts.isdisjoint({"[Content_Types].xml", "mimetype"}):
        return None
    folders = {part.partition("/")[0] for part in parts}
    return "docx" if "word" in folders else "xlsx" if "xl" in folders else "other"


def contents(name: str, data: bytes, zipped_type: str | None, skips: Skips) -> list[Content]:
    """A workbook has a table for each sheet, and any other file one text or table."""
    kind = "pdf" if data.startswith(b"%PDF-") else zipped_type
    try:
        if kind not in _BINARY_READERS:
            return [_content(name, None if kind else _decoded(data), skips)]
        found = _BINARY_READERS[kind](data, skips)
    except (InkwrightError, MemoryError):
        raise
    except Exception as error:  # No one of these libraries keeps to errors of its own.
        raise InkwrightError(
            "Cannot read {name}: {cause}.", name=name, cause=say("the file is damaged or locked")
        ) from error
    if kind == "pdf" and found == ["\n"]:
        raise UnreadableType(name, say("a PDF without a text layer"))
    return found


def _content(name: str, text: str | None, skips: Skips) -> Content:
    """How a text opens outranks its suffix, except that XHTML opens as any XML does."""
    kind = PurePosixPath(name).suffix[1:].lower()
    if text is None and kind in ("", "txt", "csv", "json"):
        raise UnreadableType(name, say("binary data"))
    if text is not None and kind not in _CODE and _TEXT_READERS.get(kind) is not _html:
        kind = next((own for own, opening in _OPENINGS.items() if opening.match(text)), kind)
    if text is None or kind in _CODE:
        raise UnreadableType(name, say("a .{suffix} file", suffix=kind[:20]))
    return _TEXT_READERS[kind](text, skips) if kind in _TEXT_READERS else text


def _decoded(data: bytes) -> str | None:
    """Text with "\\n" line ends, or None if this is no text."""
    import chardet

    # A terminal's colour codes would make text look binary.
    uncoloured = data.replace(b"\x1b[", b"  ")
    guess = chardet.detect(uncoloured, max_bytes=len(data) + 1, prefer_superset=True)
    if guess["encoding"] is None:
        return None
    text = data.decode(guess["encoding"], "replace").replace("\ufeff", "")
    return re.sub("\r+\n|[\r\v\f\x85\u2028\u2029]", "\n", text)


def _html(page: str, skips: Skips) -> str:
    from inscriptis.css_profiles import STRICT_CSS_PROFILE
    from inscriptis.html_engine import Inscriptis
    from inscriptis.model.config import ParserConfig
    from lxml import html

    # Without `huge_tree`, the parser stops silently at a depth that unclosed tags soon reach.
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
    tree = html.document_fromstring(f"{page}<p>".encode(errors="replace"), parser)
    for element in list(tree.iter("nav", "rt", "rp", "select", "button")):
        skips.add(say("menus and pronunciation guides"), element.text_content())
        element.drop_tree()
    for heading in tree.iter("h1", "h2", "h3", "h4", "h5", "h6"):
        for line_break in heading.iter("br"):
            line_break.tag, line_break.text = "span", " "
        heading.text = f"# {heading.text or ''}"
    for element in tree.iter("td", "th", *_BLOCK_TAGS):
        element.tag = "p"  # No bullets are added, and no columns lined up.
    for paragraph in tree.iter("p"):
        if not len(paragraph) and not (paragraph.text or "").strip():
            paragraph.text = _GAP  # An empty paragraph is how a word processor parts stanzas.
    text: str = Inscriptis(tree, ParserConfig(css=STRICT_CSS_PROFILE)).get_text()
    return text.replace(_GAP, "").strip("\n") + "\n"


def _markdown(text: str, skips: Skips) -> str:
    from markdown_it import MarkdownIt

    text = skips.remove(say("markup"), _FRONT_MATTER, text)
    # Without `html`, tags stay in the text, where markers and tags of any spelling are known.
    parser = MarkdownIt("commonmark", {"breaks": True, "html": False})
    page = parser.enable(["table", "strikethrough"]).render(text)
    return _html(skips.remove(say("code"), _CODE_BLOCK, page), skips)


def _rtf(text: str, skips: Skips) -> str:
    from striprtf.striprtf import rtf_to_text

    halves = rtf_to_text(text, errors="replace")  # RTF writes a rare character as two.
    return str(halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))


def _subtitles(text: str, skips: Skips) -> Table:
    from pysubs2 import SSAFile

    cues = SSAFile.from_string(text).get_text_events()
    return [[joined(cue.plaintext.split("\n"))] for cue in cues]


def _docx(data: bytes, skips: Skips) -> list[Content]:
    import mammoth

    gc.disable()  # Or its passes over a growing tree take most of the time.
    try:
        page = mammoth.convert_to_html(
            io.BytesIO(data),
            style_map="p[style-name='Title'] => h1:fresh\np[style-name='Subtitle'] => h2:fresh",
            ignore_empty_paragraphs=False,
            convert_image=lambda image: [],
        )
    finally:
        gc.enable()
    return [_html(page.value, skips)]


def _epub(data: bytes, skips: Skips) -> list[Content]:
    """The pages of its spine, in order. The usual library for this is under the AGPL."""
    from xml.etree.ElementTree import fromstring

    with zipfile.ZipFile(io.BytesIO(data)) as book:
        container = fromstring(book.read("META-INF/container.xml"))
        path = container.findall(".//{*}rootfile")[0].attrib["full-path"]
        package = fromstring(book.read(path))
        files = {item.get("id"): item.attrib["href"] for item in package.iterfind(".//{*}item")}
        spine = dict.fromkeys(
            files[item.get("idref")] for item in package.iterfind(".//{*}itemref")
        )
        names = (posixpath.join(posixpath.dirname(path), unquote(file)) for file in spine)
        pages = [book.read(posixpath.normpath(name)).decode() for name in names]
    return ["\n".join(_html(page, skips) for page in pages)]


def _xlsx(data: bytes, skips: Skips) -> list[Content]:
    from openpyxl import load_workbook

    def text(cell: object) -> str:
        return "" if cell is None else str(cell).replace("_x000D_", "")  # Excel's carriage return.

    sheets = load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets
    for sheet in sheets:
        sheet.reset_dimensions()  # The size that a sheet claims is often wrong.
    return [[list(map(text, row)) for row in sheet.values if any(row)] for sheet in sheets]


_TEXT_READERS: dict[str, Callable[[str, Skips], Content]] = {
    **dict.fromkeys(("html", "htm", "xhtml"), _html),
    **dict.fromkeys(("md", "markdown"), _markdown),
    **dict.fromkeys(("srt", "vtt", "ass", "ssa"), _subtitles),
    "rtf": _rtf,
}
_BINARY_READERS: dict[str, Callable[[bytes, Skips], list[Content]]] = {
    "docx": _docx,
    "epub": _epub,
    "pdf": lambda data, skips: [pdf_text(data, skips)],
    "xlsx": _xlsx,
}
