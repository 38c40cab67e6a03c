"""Zip, CSV and JSON, with the shapes that doccano, Prodigy and Label Studio give their JSON."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import msgspec

from classifier.errors import BearTestError
from classifier.text_files import MAX_FILE_BYTES, mend, read_within_limit, tidy

KEEP_AS_IS = "keep_as_is"
"""An export sets this on an answer that only looks garbled, so that an import does not mend it."""

Record = tuple[str, list[str]]
"""A place in a file, such as "line 3", and the cells there."""

_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_FROM_SLACK = (
    "is a Slack export, which mixes answers with other talk. Forward the answers to the bot, "
    "or copy them into a table with the column text."
)
_OTHER_ZIPS = {
    "word/document.xml": "is a Word document. Save its table as CSV.",
    "Index/Document.iwa": "is a Numbers or Pages document. Export it as CSV or xlsx.",
    "channels.json": _FROM_SLACK,
}
_HIDDEN_OR_FOLDER = re.compile(r"(?:^|/)(?:\.|__MACOSX/)|/$")
# Text that already starts with apostrophes gets one more, so that it too comes back unchanged.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_JSON_ARRAY = re.compile(r"\s*\[\s*[\[\]{]")
_INDENTED_OBJECT = re.compile(r"\s*\{[ \t]*\n")
# Qualtrics puts {"ImportId": …} in the header of its CSV.
_JSON_LINE = re.compile(r'^[ \t]*\{\s*"(?!ImportId)\w', re.MULTILINE)


@dataclass
class Row:
    place: str
    cells: dict[str, str] = field(default_factory=dict)
    """By heading, as it was written."""
    labels: dict[str, str] = field(default_factory=dict)
    """By facet, from the `labels` object of a JSON line."""
    choices: list[tuple[str, str]] = field(default_factory=list)
    """From Label Studio: the name of a control, which may be a facet's, and what was chosen."""
    nested: list[str] = field(default_factory=list)
    """The JSON fields that hold more than a cell can."""
    fault: str = ""

    def lacks_text(self, advice: str) -> BearTestError:
        if self.nested:
            advice = f"I don't read what is nested in '{self.nested[0][:40]}'. {advice}"
        return BearTestError(advice)


def is_workbook(data: bytes) -> bool:
    """For data that `unzipped` has seen, which leaves no other kind of zip."""
    return data.startswith((_ZIP, _XLS))


def unzipped(data: bytes, name: str) -> bytes:
    """The one file in a zip. A workbook, or anything that is no zip, stays as it is."""
    if not data.startswith(_ZIP):
        return data
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [path for path in archive.namelist() if not _HIDDEN_OR_FOLDER.search(path)]
            if _WORKBOOK_PARTS.intersection(members):
                return data
            for member, refusal in _OTHER_ZIPS.items():
                if member in members:
                    raise BearTestError(f"{name} {refusal}")
            if len(members) != 1:
                raise BearTestError(f"{name} holds {len(members)} files. Unzip it, and give one.")
            with archive.open(members[0]) as file:
                return read_within_limit(file, f"The file in {name}")
    except (zipfile.BadZipFile, zlib.error, RuntimeError, ValueError, EOFError, OSError):
        raise BearTestError(
            f"{name} is not a sound xlsx, ods or zip file, or it has a password. "
            "Unzip it, or save it again."
        ) from None


def csv_records(text: str, delimiter: str, name: str, strict: bool = False) -> Iterator[Record]:
    csv.field_size_limit(MAX_FILE_BYTES)
    reader = csv.reader(_lines(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
    start = 1
    try:
        for cells in reader:
            # Tab-separated text is often unquoted, and one stray mark would swallow whole rows.
            if strict and delimiter == "\t" and any("\t" in x and "\n" in x for x in cells):
                raise csv.Error
            yield f"line {start}", cells
            start = reader.line_num + 1
    except csv.Error:
        raise BearTestError(
            f"{name}, line {start}: a cell opens with a quotation mark, but ends without one. "
            'Put the whole cell in quotes, and write each one inside it twice ("").'
        ) from None


def _lines(text: str) -> Iterator[str]:
    """`str.splitlines` would also cut at characters that may stand inside a value."""
    return (line[0] for line in re.finditer(r".*\n|.+", text))


def as_csv(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """An apostrophe keeps a spreadsheet from taking someone's words for a formula."""
    text = io.StringIO()
    csv.writer(text).writerow(map(guarded, header))
    # Quoted throughout, since a spreadsheet may split at semicolons and find a formula after one.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(guarded, row) for row in rows)
    return text.getvalue()


def guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def cell_text(cell: str, as_is: bool = False) -> str:
    """Each cell is mended by itself, since a mended &quot; would upset the file around it."""
    text = tidy(cell if as_is else mend(cell))
    return text.removeprefix("'") if _FORMULA.match(text) else text


def is_json(text: str) -> bool:
    return bool(_JSON_ARRAY.match(text) or _JSON_LINE.search(text[:1000]))


def json_rows(text: str, name: str) -> Iterator[Row]:
    for place, item in _json_items(text, name):
        try:
            fields = msgspec.json.decode(item, type=dict[str, Any])
            if fields.get("type") == "message" and "ts" in fields:
                raise BearTestError(f"{name} {_FROM_SLACK}")
            yield _json_row(place, fields)
        except RecursionError:
            yield Row(place, fault="The JSON is nested too deeply.")
        except msgspec.DecodeError as error:
            yield Row(place, fault=f"{error}. A line is one JSON object, and `labels` is one too.")


def _json_items(text: str, name: str) -> Iterator[tuple[str, str | msgspec.Raw]]:
    if _INDENTED_OBJECT.match(text):
        text = f"[{text}]"
    if not _JSON_ARRAY.match(text):
        lines = enumerate(map(str.strip, _lines(text)), 1)
        return ((f"line {number}", line) for number, line in lines if line)
    try:
        items = msgspec.json.decode(text, type=list[msgspec.Raw])
    except (msgspec.DecodeError, RecursionError) as error:
        cause = "The JSON is nested too deeply" if isinstance(error, RecursionError) else error
        raise BearTestError(f"{name}: {cause}. Write one JSON object on each line.") from None
    return ((f"item {number}", item) for number, item in enumerate(items, 1))


def _json_row(place: str, fields: dict[str, Any]) -> Row:
    row = Row(place, choices=_take_label_studio_choices(fields))
    _unwrap(fields)
    # In Prodigy, a label that was rejected or passed over says nothing of what the text is.
    has_verdict = "text" in fields and fields.get("answer") in ("accept", "reject", "ignore")
    if has_verdict and fields.pop("answer") != "accept":
        fields |= {"label": [], "accept": []}
    as_is = bool(fields.pop(KEEP_AS_IS, False))
    for key, value in fields.items():
        name = key.strip().casefold()
        if name == "labels" and isinstance(value, dict):
            row.labels = {facet: _joined(label) for facet, label in value.items()}
            continue
        if name in ("labels", "cats", "accept") and isinstance(value, list | str) and value:
            key = "category"
        if any(isinstance(part, dict | list) for part in _parts(value)):
            row.nested.append(key)
        elif value != []:
            row.cells[mend(key)] = _joined(value, as_is)
    return row


def _unwrap(fields: dict[str, Any]) -> None:
    """Labelling tools keep what they were given in `data` or `meta`."""
    has_text = any(key.casefold() in ("text", "answer") for key in fields)
    if not has_text and isinstance(fields.get("data"), dict | str):
        data = fields.pop("data")
        fields |= data if isinstance(data, dict) else {"text": data}
    for meta in (fields.get("meta"), fields.get("metadata")):
        if isinstance(meta, dict) and "scene" in meta:
            fields.setdefault("scene", meta["scene"])


class _Chosen(msgspec.Struct):
    choices: list[str] = []


class _Result(msgspec.Struct):
    from_name: str = ""
    value: _Chosen = msgspec.field(default_factory=_Chosen)


class _Annotation(msgspec.Struct):
    result: list[_Result] = []
    was_cancelled: bool = False


def _take_label_studio_choices(fields: dict[str, Any]) -> list[tuple[str, str]]:
    if not isinstance(fields.get("data"), dict):
        return []
    annotations = fields.pop("annotations", None) or fields.pop("completions", None) or []
    return [
        (result.from_name, choice)
        for annotation in msgspec.convert(annotations, list[_Annotation])
        if not annotation.was_cancelled
        for result in annotation.result
        for choice in result.value.choices
    ]


def _parts(value: object) -> list[object]:
    if isinstance(value, dict) and list(value) == ["choices"]:
        value = value["choices"]
    return value if isinstance(value, list) else [value]


def _joined(value: object, as_is: bool = False) -> str:
    text = ", ".join(str(part) for part in _parts(value) if part is not None)
    return tidy(text if as_is else mend(text))
