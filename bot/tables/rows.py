"""Reads any of the file formats as rows under a header."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from pathlib import Path
from unicodedata import normalize

import msgspec

from bot.tables.spreadsheet_text import unguarded
from classifier.errors import BearTestError
from classifier.text_files import MAX_FILE_BYTES, decode, read_bytes, tidy

_HEADER_WITHIN = 30
_DELIMITERS = ",;\t|"
_WORKBOOK = b"PK\x03\x04"
_JSON_ARRAY = re.compile(r"\s*\[\s*\{")
_JSON_LINE = re.compile(r'^[ \t]*\{\s*"\w', re.MULTILINE)
_JSON_WITHIN = 1000

_Cells = tuple[str, list[str]]
"""A row's place in its file, and its cells."""


@dataclass(frozen=True)
class Layout:
    """The header to look for."""

    fits: Callable[[Sequence[str]], bool]
    description: str
    remark: Callable[[str], None]
    """Hears of anything that was left out."""


@dataclass(frozen=True)
class Row:
    place: str
    cells: dict[str, str] = field(default_factory=dict)
    """By heading, as it was written."""
    labels: dict[str, str] = field(default_factory=dict)
    """From the `labels` object of a JSON line."""
    fault: str = ""


@lru_cache(maxsize=1024)
def plain_name(heading: str) -> str:
    """Letter case, spacing and the marks between words make no difference."""
    return " ".join(re.findall(r"[^\W_]+", normalize("NFKC", heading).casefold()))


def read_rows(path: Path, layout: Layout) -> Iterator[Row]:
    data = read_bytes(path)
    if data.startswith(_WORKBOOK):
        return _workbook_rows(data, path, layout)
    text = decode(data, str(path))
    if _JSON_ARRAY.match(text):
        return _json_array_rows(text, path)
    if _JSON_LINE.search(text[:_JSON_WITHIN]):
        return _json_lines_rows(text)
    return _delimited_rows(text, path, layout) if text.strip() else iter(())


def _lines(text: str) -> Iterator[str]:
    """Not `splitlines`, which also cuts at characters that may stand inside a value."""
    return (line[0] for line in re.finditer(r".*\n|.+", text))


def _json_lines_rows(text: str) -> Iterator[Row]:
    for number, line in enumerate(_lines(text), 1):
        if line.strip():
            yield _json_row(f"line {number}", line.strip())


def _json_array_rows(text: str, path: Path) -> Iterator[Row]:
    try:
        items = msgspec.json.decode(text, type=list[msgspec.Raw])
    except msgspec.DecodeError as error:
        raise BearTestError(f"{path}: {error}. Write one JSON object on each line.") from None
    return (_json_row(f"item {number}", item) for number, item in enumerate(items, 1))


def _json_row(place: str, source: str | msgspec.Raw) -> Row:
    try:
        fields = msgspec.json.decode(source, type=dict[str, object])
        nested = [fields.pop(key) for key in list(fields) if plain_name(key) == "labels"]
        labels = msgspec.convert(next(filter(None, nested), {}), dict[str, str | None])
    except (msgspec.DecodeError, RecursionError) as error:
        return Row(place, fault=f"{error}. A line is one JSON object, and `labels` is one too.")
    scalars = {key: _text(v) for key, v in fields.items() if not isinstance(v, dict | list)}
    return Row(place, scalars, {facet: _text(label) for facet, label in labels.items()})


def _text(value: object) -> str:
    return "" if value is None else tidy(str(value))


def _delimited_rows(text: str, path: Path, layout: Layout) -> Iterator[Row]:
    """The delimiter is the one that makes the header, which a title above it cannot mislead."""
    csv.field_size_limit(MAX_FILE_BYTES)
    headers = [
        (len(header), delimiter)
        for delimiter in _DELIMITERS
        if (header := _header(_records(text, delimiter, path, strict=False), layout))
    ]
    if not headers:
        raise _no_header(path, layout)
    delimiter = max(headers, key=lambda found: found[0])[1]
    records = _records(text, delimiter, path, strict=True)
    return _under(_header(records, layout), records, path)


def _records(text: str, delimiter: str, path: Path, strict: bool) -> Iterator[_Cells]:
    reader = csv.reader(_lines(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
    start = 1
    try:
        for cells in reader:
            # Tab-separated text is often unquoted, and one stray mark would swallow whole rows.
            if strict and delimiter == "\t" and any("\t" in x and "\n" in x for x in cells):
                raise csv.Error
            yield f"line {start}", [unguarded(tidy(cell)) for cell in cells]
            start = reader.line_num + 1
    except csv.Error:
        raise BearTestError(
            f"{path}, line {start}: a cell opens with a quotation mark, but ends without one. "
            'Put the whole cell in quotes, and write each one inside it twice ("").'
        ) from None


def _workbook_rows(data: bytes, path: Path, layout: Layout) -> Iterator[Row]:
    sheets = [(name, _header(rows, layout), rows) for name, rows in _sheets(data, path).items()]
    if not any(header for _, header, _ in sheets):
        raise _no_header(path, layout)
    for name, header, records in sheets:
        if header:
            yield from _under(header, records, path)
        else:
            layout.remark(f"Skipped the sheet '{name}', which has no header that I know.")


def _sheets(data: bytes, path: Path) -> dict[str, Iterator[_Cells]]:
    # Imported on use: it is slow to load.
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    sheets = {}
    # openpyxl warns of styles that it drops, and raises almost anything at a damaged file.
    try:
        with warnings.catch_warnings(action="ignore"):
            for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True):
                # Some programs record the wrong size, which would cut the rows short.
                sheet.reset_dimensions()
                records = [
                    (f"sheet '{sheet.title}', row {n}", [_text(unescape(_text(x))) for x in row])
                    for n, row in enumerate(sheet.iter_rows(values_only=True), 1)
                ]
                if filled := [(at, [*map(unguarded, row)]) for at, row in records if any(row)]:
                    sheets[sheet.title] = iter(filled)
    except Exception:
        raise BearTestError(f"{path} is not a sound xlsx file. Save it as xlsx or CSV.") from None
    return sheets


def _header(records: Iterator[_Cells], layout: Layout) -> list[str]:
    filled = (cells for _, cells in records if any(cells))
    return next(filter(layout.fits, islice(filled, _HEADER_WITHIN)), [])


def _no_header(path: Path, layout: Layout) -> BearTestError:
    return BearTestError(f"{path} has no header row that I know. It needs {layout.description}.")


def _under(header: list[str], records: Iterable[_Cells], path: Path) -> Iterator[Row]:
    headings = _distinct(header, path)
    for place, cells in records:
        if any(cells[len(header) :]):
            fault = "It has more cells than the header. Put text that holds a separator in quotes."
            yield Row(place, fault=fault)
        elif any(cells) and cells != header:
            padded = zip(headings, header, [*cells, *[""] * len(header)], strict=False)
            yield Row(place, {name: cell for name, given, cell in padded if given or cell})


def _distinct(header: list[str], path: Path) -> list[str]:
    """A form may ask the same question of several scenes. Any other repeat is ambiguous."""
    seen: Counter[str] = Counter()
    headings = []
    for position, heading in enumerate(header, 1):
        seen[name := plain_name(heading)] += 1
        if not name:
            heading = f"column {position}"
        elif seen[name] > 1 and heading.endswith("?"):
            heading = f"{heading} ({seen[name]})"
        elif seen[name] > 1:
            raise BearTestError(f"{path} has two columns called '{name}'. Rename one of them.")
        headings.append(heading)
    return headings
