"""Saving text as people's programs do. A document is a list of rows, and "" is a blank one."""

import csv
import io
import json
import zipfile
from html import escape

_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def txt(rows):
    return "\n".join(rows).encode()


def notepad(rows):
    return "\r\n".join(rows).encode("utf-16")


def markdown(rows):
    return txt(row.strip() for row in rows)


def html(rows):
    blocks = "\n".join(map(escape, rows)).split("\n\n")
    body = "\n".join(f"<p>{block.replace(chr(10), '<br/>')}</p>" for block in blocks)
    head = "<head><title>A page</title><style>p { margin: 0 }</style></head>"
    return f"<!DOCTYPE html><html>{head}<body>{body}</body></html>".encode()


def docx(rows, body=""):
    body += "".join(
        f'<w:p><w:r><w:t xml:space="preserve">{escape(row)}</w:t></w:r></w:p>' for row in rows
    )
    document = f'<w:document xmlns:w="{_WORD}"><w:body>{body}</w:body></w:document>'
    types = '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>'
    return zipped({"[Content_Types].xml": types, "word/document.xml": document})


def epub(rows):
    """In two chapters, whose names and places in the zip are both out of order."""
    cut = rows.index("", len(rows) // 2) if "" in rows[len(rows) // 2 :] else len(rows)
    package = (
        '<package xmlns="http://www.idpf.org/2007/opf"><manifest>'
        '<item id="late" href="a.xhtml"/><item id="early" href="text/z%20z.xhtml"/></manifest>'
        '<spine><itemref idref="early"/><itemref idref="late"/></spine></package>'
    )
    container = '<container><rootfiles><rootfile full-path="OPS/p.opf"/></rootfiles></container>'
    pages = {"OPS/a.xhtml": html(rows[cut + 1 :]), "OPS/text/z z.xhtml": html(rows[:cut])}
    return zipped({"META-INF/container.xml": container, "OPS/p.opf": package} | pages)


def rtf(rows):
    def spelled(row):
        return "".join(c if c.isascii() else f"\\u{(ord(c) ^ 0x8000) - 0x8000}?" for c in row)

    return ("{\\rtf1\\ansi " + "\\par\n".join(map(spelled, rows)) + "}").encode()


def pdf(rows, rows_a_page=47):
    """With a running head and page numbers, in a font that every reader has."""
    is_chinese = not "".join(rows).isascii()
    font = "/Subtype/Type1/BaseFont/Helvetica"
    if is_chinese:
        font = (
            "/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type"
            "/Font/Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)"
            "/Ordering(GB1)/Supplement 4>>>>]"
        )
    pages = [rows[start : start + rows_a_page] for start in range(0, len(rows), rows_a_page)]
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    objects.append(f"<</Type/Font{font}>>")
    for number, page in enumerate(pages):
        placed = [(780 - 14 * place, row) for place, row in enumerate(page) if row]
        placed += [(820, f"Collected Works {number}")] * (len(pages) > 2) + [(20, str(number))]
        stream = "\n".join(
            f"BT /F 10 Tf {50 + 5 * (len(row) - len(row.lstrip()))} {height} Td"
            f" <{row.lstrip().encode('utf-16-be' if is_chinese else 'ascii').hex()}> Tj ET"
            for height, row in placed
        )
        objects.append(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 4000 842]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {5 + 2 * number} 0 R>>"
        )
        objects.append(f"<</Length {len(stream)}>>stream\n{stream}\nendstream")
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def srt(cues):
    timed = (
        f"{n + 1}\n00:{n // 60 % 60:02}:{n % 60:02},000 --> 00:{n // 60 % 60:02}:{n % 60:02},900\n"
        f"<i>{cue}</i>\n"
        for n, cue in enumerate(cues)
    )
    return "\n".join(timed).encode()


def table(rows, delimiter=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(encoding)


def xlsx(rows):
    from openpyxl import Workbook

    book, data = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.create_sheet("Empty")
    book.save(data)
    return data.getvalue()


def _records(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


TEXTS = {"a.txt": txt, "notepad.txt": notepad, "a.md": markdown, "a.html": html}
TEXTS |= {"a.docx": docx, "a.epub": epub, "a.rtf": rtf, "a.pdf": pdf}
# Each takes rows of cells, of which the first is the header.
TABLES = {
    "a.csv": table,
    "excel.csv": lambda rows: table([["My texts"], [], *rows], ";", "utf-8-sig"),
    "unicode.txt": lambda rows: table(rows, "\t", "utf-16"),
    "a.xlsx": xlsx,
    "a.json": lambda rows: json.dumps(_records(rows), indent=1).encode(),
    "a.jsonl": lambda rows: txt(map(json.dumps, _records(rows))),
    "nested.json": lambda rows: json.dumps({"version": 1, "data": _records(rows)}).encode(),
    "columns.json": lambda rows: json.dumps(
        {c[0]: c[1:] for c in zip(*rows, strict=True)}
    ).encode(),
}
