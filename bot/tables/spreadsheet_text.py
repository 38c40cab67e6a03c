"""Keeps a spreadsheet from taking someone's words for a formula."""

import csv
import io
import re
from collections.abc import Iterable

# Text that already starts with apostrophes gets one more, so that it too comes back unchanged.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def as_csv(rows: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    # Quoted throughout, since a spreadsheet may split at semicolons and find a formula after one.
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    for number, row in enumerate(rows):
        cells = list(map(guarded, row))
        (writer if number else csv.writer(text)).writerow(cells)
    return text.getvalue()
