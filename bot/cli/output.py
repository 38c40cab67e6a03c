"""Output for programs and spreadsheets, which is always UTF-8."""

import json
import sys
from collections.abc import Collection
from pathlib import Path

import click

from bot.cli.terminal import printable
from classifier.errors import BearTestError

CSV, JSON_LINES = "csv", "jsonl"
_BY_SUFFIX = {".csv": CSV, ".jsonl": JSON_LINES, ".json": JSON_LINES, ".ndjson": JSON_LINES}
_NOT_WRITTEN = (".xlsx", ".xls", ".ods", ".tsv")

_SQLITE = b"SQLite format 3"

format_option = click.option(
    "--format",
    "chosen_format",
    type=click.Choice([JSON_LINES, CSV]),
    help="By default CSV if FILE ends in .csv, and otherwise JSON Lines.",
)


def json_line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False) + "\n"


def format_of(path: Path | None, chosen: str | None) -> str:
    suffix = path.suffix.lower() if path else ""
    if suffix in _NOT_WRITTEN:
        raise BearTestError(f"I don't write {suffix} files. Name it .csv, which spreadsheets open.")
    return chosen or _BY_SUFFIX.get(suffix, JSON_LINES)


def write(text: str, path: Path | None = None, sparing: Collection[Path] = ()) -> None:
    """To standard output, or to a file that is none of those to be spared."""
    if path is None or str(path) == "-":
        if sys.stdout.isatty():
            text = printable(text.replace("\r\n", "\n"))
        click.echo(text.encode(), nl=False)
        return
    if path.exists() and any(other.exists() and path.samefile(other) for other in sparing):
        raise BearTestError(f"{path} is a file that this command reads. Choose another name.")
    if path.is_file() and _is_database(path):
        raise BearTestError(f"{path} is a store or a backup. Choose another name.")
    # Without a byte-order mark, Excel garbles anything that is not ASCII.
    encoding = "utf-8-sig" if path.suffix.lower() == ".csv" else "utf-8"
    try:
        path.write_bytes(text.encode(encoding))
    except OSError as error:
        raise BearTestError(f"Cannot write {path}: {error.strerror}.") from None


def _is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_SQLITE)) == _SQLITE
