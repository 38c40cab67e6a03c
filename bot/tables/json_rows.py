"""Reads JSON as rows: our own lines, and those of doccano, Prodigy and Label Studio."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from bot.tables.rows import Roles, Row, column_name, plain_name
from classifier.errors import BearTestError
from classifier.text_files import tidy

IS_FROM_SLACK = (
    "is a Slack export, which mixes answers with other talk. Forward the answers to the bot, "
    "or copy them into a table with the column text."
)
_ARRAY = re.compile(r"\s*\[\s*[\[\]{]")
_LINE = re.compile(r'^[ \t]*\{\s*"(?!ImportId)\w', re.MULTILINE)
_LINE_WITHIN = 1000
_SPREAD_OBJECT = re.compile(r"\s*\{[ \t]*\n")
_TOO_DEEP = "The JSON is nested too deeply"
_LABEL_LISTS = ("labels", "cats", "accept")
_VERDICTS = ("accept", "reject", "ignore")


class _Chosen(msgspec.Struct):
    choices: list[str] = []


class _Result(msgspec.Struct):
    from_name: str = ""
    value: _Chosen = msgspec.field(default_factory=_Chosen)


class _Annotation(msgspec.Struct):
    result: list[_Result] = []
    was_cancelled: bool = False


def is_json(text: str) -> bool:
    return bool(_ARRAY.match(text) or _LINE.search(text[:_LINE_WITHIN]))


def lines_of(text: str) -> Iterator[str]:
    """Not `splitlines`, which also cuts at characters that may stand inside a value."""
    return (line[0] for line in re.finditer(r".*\n|.+", text))


def read(text: str, name: str, roles: Roles) -> Iterator[Row]:
    keys: set[str] = set()
    for place, source in _sources(text, name):
        try:
            fields = msgspec.json.decode(source, type=dict[str, Any])
            if fields.get("type") == "message" and "ts" in fields:
                raise BearTestError(f"{name} {IS_FROM_SLACK}")
            row = _row(place, fields)
        except RecursionError:
            row = Row(place, fault=f"{_TOO_DEEP}.")
        except msgspec.DecodeError as error:
            row = Row(place, fault=f"{error}. A line is one JSON object, and `labels` is one too.")
        keys.update(row.cells, row.nested)
        yield row
    if missing := roles.missing_from(keys):
        raise BearTestError(f"{name} has no field '{missing[0]}'.")


def _sources(text: str, name: str) -> Iterator[tuple[str, str | msgspec.Raw]]:
    try:
        items = _items(text)
    except (msgspec.DecodeError, RecursionError) as error:
        cause = _TOO_DEEP if isinstance(error, RecursionError) else error
        raise BearTestError(f"{name}: {cause}. Write one JSON object on each line.") from None
    if items is not None:
        return ((f"item {number}", item) for number, item in enumerate(items, 1))
    lines = enumerate(map(str.strip, lines_of(text)), 1)
    return ((f"line {number}", line) for number, line in lines if line)


def _items(text: str) -> list[msgspec.Raw] | None:
    """None for JSON Lines."""
    if _ARRAY.match(text):
        return msgspec.json.decode(text, type=list[msgspec.Raw])
    if _SPREAD_OBJECT.match(text):
        return [msgspec.json.decode(text, type=msgspec.Raw)]
    return None


def _row(place: str, fields: dict[str, Any]) -> Row:
    choices = _label_studio_choices(fields)
    fields = _without_verdict(_unwrapped(fields))
    cells, labels, nested = {}, {}, []
    for key, value in fields.items():
        if plain_name(key) == "labels" and isinstance(value, dict):
            labels = {facet: _cell(label) for facet, label in value.items()}
            continue
        if plain_name(key) in _LABEL_LISTS and isinstance(value, list | str) and value:
            key = "category"
        if any(isinstance(part, dict | list) for part in _parts(value)):
            nested.append(key)
        elif value != []:
            cells[key] = _cell(value)
    return Row(place, cells, labels, choices, nested)


def _unwrapped(fields: dict[str, Any]) -> dict[str, Any]:
    """Labelling tools keep what they were given in `data` or `meta`."""
    if "data" in fields and "text" not in map(column_name, fields):
        data = fields["data"]
        if isinstance(data, dict | str):
            del fields["data"]
            fields = fields | (data if isinstance(data, dict) else {"text": data})
    for meta in (fields.get("meta"), fields.get("metadata")):
        if isinstance(meta, dict) and "scene" in meta:
            fields.setdefault("scene", meta["scene"])
    return fields


def _without_verdict(fields: dict[str, Any]) -> dict[str, Any]:
    """In Prodigy, a label that was rejected or passed over says nothing of what the text is."""
    if "text" not in fields or fields.get("answer") not in _VERDICTS:
        return fields
    dropped = ["answer"] if fields["answer"] == "accept" else ["answer", "label", "accept"]
    return {key: value for key, value in fields.items() if key not in dropped}


def _label_studio_choices(fields: dict[str, Any]) -> list[tuple[str, str]]:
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


def _cell(value: object) -> str:
    return ", ".join(tidy(str(part)) for part in _parts(value) if part is not None)
