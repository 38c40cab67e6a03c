"""Reads xlsx, xls and ods files.

The library lays out every cell up to the farthest one in use, so one stray cell in a tiny file can
cost gigabytes. This file therefore runs as a script of its own, with a limit on memory.
"""

import io
import json
import os
import subprocess
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress

Sheets = dict[str, list[tuple[int, list[str]]] | None]
"""Each sheet's filled rows with their numbers, or None for a hidden sheet."""

_BASE_MEMORY = 200_000_000
_MEMORY_PER_BYTE = 100
_TIMEOUT = 120
_DAMAGED, _LOCKED = 3, 4
_FAULTS = {
    _DAMAGED: "is not a sound xlsx, xls or ods file. Save it again, or as CSV.",
    _LOCKED: "has a password. Save it without one.",
}
_TOO_BIG = (
    "is too big to read, or has a stray cell far from its table. "
    "Copy the table to a new workbook, or save it as CSV."
)


def read_sheets(data: bytes, name: str) -> Sheets:
    # Imported here, because the script cannot count on finding our packages.
    from classifier.errors import BearTestError

    # Rust hangs if it runs out of memory while it prints a backtrace.
    environment = os.environ | {"RUST_BACKTRACE": "0"}
    command = [sys.executable, "-P", __file__]
    try:
        script = subprocess.run(
            command, input=data, capture_output=True, timeout=_TIMEOUT, env=environment
        )
    except subprocess.TimeoutExpired:
        raise BearTestError(f"{name} {_TOO_BIG}") from None
    if script.returncode:
        raise BearTestError(f"{name} {_FAULTS.get(script.returncode, _TOO_BIG)}")
    sheets: Sheets = json.loads(script.stdout)
    return sheets


def _main() -> None:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

    data = sys.stdin.buffer.read()
    _limit_memory(_BASE_MEMORY + _MEMORY_PER_BYTE * len(data))
    sheets: Sheets = {}
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in book.sheets_metadata:
            if sheet.visible != SheetVisibleEnum.Visible:
                sheets[sheet.name] = None
            elif rows := _filled(book.get_sheet_by_name(sheet.name).iter_rows()):
                sheets[sheet.name] = rows
    except PasswordError:
        sys.exit(_LOCKED)
    except CalamineError as error:
        if "limit exceeded" in str(error):
            raise
        sys.exit(_DAMAGED)
    print(json.dumps(sheets))


def _limit_memory(most: int) -> None:
    if sys.platform == "linux":
        import resource

        # A lower limit may already be in force.
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_AS, (most, most))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _filled(rows: Iterable[Sequence[object]]) -> list[tuple[int, list[str]]]:
    """Leaves out empty rows and columns, of which a stray cell makes thousands."""
    filled = [(number, row) for number, row in enumerate(rows, 1) if row.count("") < len(row)]
    columns = sorted({column for _, row in filled for column, cell in enumerate(row) if cell != ""})
    return [(number, [_text(row[column]) for column in columns]) for number, row in filled]


def _text(cell: object) -> str:
    """A workbook stores 1 as 1.0."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


if __name__ == "__main__":
    _main()
