"""Reads any of the file formats as rows."""

import csv
import io
import re
import sys
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from bot.tables import json_rows, workbooks
from bot.tables.headers import find_table, rows_of
from bot.tables.rows import Layout, Record, Row, numbered
from bot.tables.spreadsheet_text import unguarded
from classifier.errors import BearTestError
from classifier.text_files import MAX_FILE_BYTES, decode, read_bytes, read_within_limit, tidy

STANDARD_INPUT = Path("-")
_DELIMITERS = ",;\t|"
_ZIP = b"PK\x03\x04"
_XLS = b"\xd0\xcf\x11\xe0"
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_OTHER_ZIPS = {
    "word/document.xml": "is a Word document. Save its table as CSV.",
    "Index/Document.iwa": "is a Numbers or Pages document. Export it as CSV or xlsx.",
    "channels.json": json_rows.IS_FROM_SLACK,
}
_HIDDEN = re.compile(r"(?:^|/)(?:\.|__MACOSX/)|/$")
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, RuntimeError, ValueError, EOFError, OSError)


def name_of(path: Path) -> str:
    return "The input" if path == STANDARD_INPUT else str(path)


def read_rows(path: Path, layout: Layout) -> Iterator[Row]:
    name = name_of(path)
    data = read_within_limit(sys.stdin.buffer, name) if path == STANDARD_INPUT else read_bytes(path)
    if data.startswith(_ZIP):
        data = _unzipped(data, name)
    if data.startswith((_ZIP, _XLS)):
        return _workbook_rows(data, name, layout)
    text = decode(data, name)
    if json_rows.is_json(text):
        return json_rows.read(text, name, layout.roles)
    return _delimited_rows(text, name, layout) if text.strip() else iter(())


def _unzipped(data: bytes, name: str) -> bytes:
    """The one file inside. A workbook is a zip too, and stays as it is."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [member for member in archive.namelist() if not _HIDDEN.search(member)]
            if _WORKBOOK_PARTS.intersection(members):
                return data
            if telling := sorted(_OTHER_ZIPS.keys() & members):
                raise BearTestError(f"{name} {_OTHER_ZIPS[telling[0]]}")
            if len(members) != 1:
                raise BearTestError(f"{name} holds {len(members)} files. Unzip it, and give one.")
            with archive.open(members[0]) as member:
                return read_within_limit(member, f"The file in {name}")
    except _ZIP_ERRORS:
        raise BearTestError(
            f"{name} is not a sound xlsx, ods or zip file, or it has a password. "
            "Unzip it, or save it again."
        ) from None


def _workbook_rows(data: bytes, name: str, layout: Layout) -> Iterator[Row]:
    sheets = {
        sheet: [(f"sheet '{sheet}', row {number}", _tidied(cells)) for number, cells in rows]
        for sheet, rows in workbooks.read(data, name).items()
    }
    tables = {sheet: find_table(records, layout) for sheet, records in sheets.items()}
    if not any(tables.values()):
        raise _no_header(name, layout, [record for rows in sheets.values() for record in rows[:5]])
    for sheet, table in tables.items():
        if table:
            yield from rows_of(table, name, layout)
        else:
            layout.remark(f"Skipped the sheet '{sheet}', which has no header that I know.")


def _delimited_rows(text: str, name: str, layout: Layout) -> Iterator[Row]:
    """The delimiter is the one that makes the header, which a title above it cannot mislead."""
    csv.field_size_limit(MAX_FILE_BYTES)
    widths = {
        delimiter: len(table.header)
        for delimiter in _DELIMITERS
        if (table := find_table(_records(text, delimiter, name, strict=False), layout))
    }
    delimiter = max(widths, key=widths.__getitem__, default=max(_DELIMITERS, key=text.count))
    if widths and (table := find_table(_records(text, delimiter, name, strict=True), layout)):
        return rows_of(table, name, layout)
    raise _no_header(name, layout, islice(_records(text, delimiter, name, strict=False), 5))


def _records(text: str, delimiter: str, name: str, strict: bool) -> Iterator[Record]:
    lines = json_rows.lines_of(text)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    start = 1
    try:
        for cells in reader:
            # Tab-separated text is often unquoted, and one stray mark would swallow whole rows.
            if strict and delimiter == "\t" and any("\t" in x and "\n" in x for x in cells):
                raise csv.Error
            yield f"line {start}", _tidied(cells)
            start = reader.line_num + 1
    except csv.Error:
        raise BearTestError(
            f"{name}, line {start}: a cell opens with a quotation mark, but ends without one. "
            'Put the whole cell in quotes, and write each one inside it twice ("").'
        ) from None


def _tidied(cells: list[str]) -> list[str]:
    return [unguarded(tidy(cell)) if cell else "" for cell in cells]


def _no_header(name: str, layout: Layout, top: Iterable[Record]) -> BearTestError:
    widest = max(([*filter(None, cells)] for _, cells in top), key=len, default=[])
    found = ", ".join(f"'{cell[:80]}'" for cell in widest[:20]) or "nothing"
    if layout.roles.named and (missing := layout.roles.missing_from(numbered(widest))):
        return BearTestError(f"{name} has no column '{missing[0]}'. It starts with {found}.")
    return BearTestError(
        f"{name} has no header row that I know. It starts with {found}.\n"
        f"It needs {layout.description}."
    )
