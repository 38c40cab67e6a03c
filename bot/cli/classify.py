"""`classify`, which stores nothing."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.cli import output, terminal
from bot.cli.options import FILE, json_option, opened, store_options
from bot.core import Core
from bot.results import Result, read_now
from bot.wiring import Purpose
from classifier.errors import BearTestError

if TYPE_CHECKING:
    from bot.tables.unlabelled import Entry

from bot.cli.reading import json_of, why_option


@click.command()
@click.argument("file", type=FILE)
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV, keeping the table's other columns.")
@click.option("-o", "--output", "target", type=FILE, help="Write a .csv or .jsonl file.")
@why_option
@json_option
@store_options
def classify(file: Path, as_csv: bool, target: Path | None, why: bool, as_json: bool) -> None:
    """Read a table of answers: one result for each, in order.

    FILE is JSON Lines, CSV, TSV or xlsx. It has the columns scene and text, or is a form tool's
    export with a row for each person and a column for each scene.
    """
    from bot.tables.unlabelled import AnswerTable

    if as_csv and as_json:
        raise click.UsageError("Choose --csv or --json, not both.")
    chosen = output.CSV if as_csv else output.JSON_LINES if as_json else None
    kind = output.format_of(target, chosen) if target else chosen
    with opened(Purpose.READ) as core:
        table = AnswerTable(core, file, terminal.remark)
        terminal.report_faults(file, table.faults, "Mend the file, and run this again.")
        if not table.entries:
            raise BearTestError(f"{file} holds no answers.")
        entries = terminal.progress(table.entries, "Reading") if kind else table.entries
        read = ((entry, read_now(core, entry.scene, entry.text, why)) for entry in entries)
        if kind is None:
            _show(read, why)
        else:
            text = _csv(core, table.entries, read) if kind == output.CSV else _json(read, why)
            output.write(text, target, sparing=[file, core.settings.db])


def _show(read: Iterator[tuple["Entry", Result]], why: bool) -> None:
    person = None
    for entry, result in read:
        if entry.person != person:
            person = entry.person
            terminal.say(" · ".join([f"Row {person}", *entry.other_cells.values()]), "reverse")
        terminal.show_result(result, why)


def _json(read: Iterator[tuple["Entry", Result]], why: bool) -> str:
    return "".join(
        output.json_line(json_of(result, why) | ({"row": entry.person} if entry.person else {}))
        for entry, result in read
    )


def _csv(core: Core, entries: Sequence["Entry"], read: Iterator[tuple["Entry", Result]]) -> str:
    from bot.tables.spreadsheet_text import as_csv

    others = list(dict.fromkeys(heading for entry in entries for heading in entry.other_cells))
    facets = [f"{s.id}.{facet}" for s in core.questionnaire.scenes.values() for facet in s.facets]
    own = ["scene", "text", *facets, "unsure", "paragraph"]
    numbered = ["row"] * any(entry.person for entry in entries)

    def row(entry: "Entry", result: Result) -> list[str]:
        categories = {f"{entry.scene}.{f}": r.category for f, r in result.readings.items()}
        return [
            *[str(entry.person or "")] * len(numbered),
            *(entry.other_cells.get(heading, "") for heading in others),
            *(entry.scene, entry.text, *(categories.get(facet, "") for facet in facets)),
            " ".join(facet for facet, reading in result.readings.items() if reading.doubtful),
            result.paragraph,
        ]

    given = [f"given {name}" if name in (*own, *numbered) else name for name in others]
    return as_csv([[*numbered, *given, *own], *(row(*pair) for pair in read)])
