"""`classify`, which stores nothing."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.app import Purpose
from bot.cli import files, output, terminal
from bot.cli.options import FILE, game_option, json_option, opened, store_options
from bot.cli.reading import json_of, read_with_care, why_option
from bot.core import wording
from bot.core.game import Game
from bot.core.results import Result
from bot.core.wording import counted
from classifier.errors import BearTestError

if TYPE_CHECKING:
    from bot.cli.files.answers import Entry


@click.command()
@files.file_argument
@files.column_option
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV, keeping the table's other columns.")
@click.option("-o", "--output", "target", type=FILE, help="Write a .csv or .jsonl file.")
@why_option
@json_option
@game_option
@store_options
def classify(
    file: Path, columns: dict[str, str], as_csv: bool, target: Path | None, why: bool, as_json: bool
) -> None:
    """Read a table of answers: one result for each, in order.

    FILE, or standard input, is JSON, CSV, TSV or a workbook. It has the columns scene and text, or
    is a form tool's export with a row for each person and a column for each scene.
    """
    if as_csv and as_json:
        raise click.UsageError("Choose --csv or --json, not both.")
    chosen = output.CSV if as_csv else None
    if as_json:
        chosen = output.JSON_LINES
    kind = output.format_of(target, chosen) if target else chosen
    with opened(Purpose.READ) as game:
        entries = _entries(game, file, columns)
        shown = terminal.progress(entries, "Reading") if kind else entries
        read = ((entry, _read(game, entry, why)) for entry in shown)
        if kind is None:
            _show(read, why)
        else:
            text = _csv(game, entries, read) if kind == output.CSV else _json(read, why)
            output.write(text, target, sparing=[file, game.settings.db])


def _entries(game: Game, file: Path, columns: dict[str, str]) -> list["Entry"]:
    from bot.cli.files.answers import AnswerReader
    from bot.cli.files.table import Table

    table = Table(file, columns)
    entries = AnswerReader(game.questionnaire, game.splitter, table).read()
    table.report_faults("Mend the file, and run this again.")
    if not entries:
        raise BearTestError(f"{table.name} holds no answers.")
    if guessed := sum(entry.scene is None for entry in entries):
        terminal.remark(
            f"Guessed the scene of {counted(guessed, 'answer')}. "
            'If a column gives it, add --column "scene=HEADING".'
        )
    return entries


def _read(game: Game, entry: "Entry", why: bool) -> Result:
    return read_with_care(game, _scene(game, entry), entry.text, why)


def _scene(game: Game, entry: "Entry") -> str:
    if entry.scene:
        return entry.scene
    likeliest = int(game.analyzer.topic_odds(entry.text).argmax())
    return list(game.questionnaire.scenes)[likeliest]


def _show(read: Iterator[tuple["Entry", Result]], why: bool) -> None:
    person = None
    for entry, result in read:
        if entry.person and entry.person != person:
            person = entry.person
            terminal.say(" · ".join([f"Row {person}", *entry.other_cells.values()]), "reverse")
        terminal.show_result(result, why)


def _json(read: Iterator[tuple["Entry", Result]], why: bool) -> str:
    return "".join(
        output.json_line(json_of(result, why) | ({"row": entry.person} if entry.person else {}))
        for entry, result in read
    )


def _csv(game: Game, entries: Sequence["Entry"], read: Iterator[tuple["Entry", Result]]) -> str:
    from bot.cli.files.formats import as_csv
    from bot.cli.files.labelled import facet_columns

    others = list(dict.fromkeys(heading for entry in entries for heading in entry.other_cells))
    facets = facet_columns(game.questionnaire)
    own = ["scene", "text", *facets, "unsure", "paragraph"]
    numbered = ["row"] if any(entry.person for entry in entries) else []

    def row(entry: "Entry", result: Result) -> list[str]:
        categories = {f"{result.scene.id}.{f}": r.category for f, r in result.readings.items()}
        return [
            *([str(entry.person or "")] if numbered else []),
            *(entry.other_cells.get(heading, "") for heading in others),
            *(result.scene.id, result.text, *(categories.get(facet, "") for facet in facets)),
            " ".join(facet for facet, reading in result.readings.items() if reading.doubtful),
            wording.paragraph(result),
        ]

    given = [f"given {name}" if name in (*own, *numbered) else name for name in others]
    return as_csv([*numbered, *given, *own], (row(*pair) for pair in read))
