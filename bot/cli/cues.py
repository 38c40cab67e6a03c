"""`cues`: the words that readers have taught."""

from dataclasses import asdict, astuple
from pathlib import Path

import click

from bot.app import Purpose
from bot.cli import files, output, terminal
from bot.cli.options import FILE, game_option, json_option, opened, store_options
from bot.core.learning import taught_cues
from bot.core.wording import counted
from classifier.errors import BearTestError


@click.group()
def cues() -> None:
    """Manage the words that readers have taught."""


@cues.command("list")
@json_option
@game_option
@store_options
def list_cues(as_json: bool) -> None:
    """List the taught words."""
    with opened(Purpose.READ) as game:
        taught = taught_cues(game.store, game.id, game.questionnaire)
    if as_json:
        output.write("".join(output.json_line({"id": id, **asdict(x)}) for id, x in taught.items()))
    elif taught:
        rows = [[str(id), *astuple(cue)] for id, cue in taught.items()]
        terminal.show_table([["Id", "Scene", "Facet", "Category", "Phrase"], *rows])
    else:
        click.echo("No words have been taught by name yet.")


@cues.command()
@click.argument("id", type=click.IntRange(1, 2**63 - 1), metavar="ID")
@store_options
def remove(id: int) -> None:
    """Remove the taught word with this ID."""
    with opened(Purpose.WRITE) as game:
        if not game.store.cues.delete(id=id):
            raise BearTestError(f"No taught word has the id {id}. See `bear-test cues list`.")
    click.echo("Removed.")


@cues.command()
@click.argument("file", type=FILE, required=False)
@output.format_option
@game_option
@store_options
def export(file: Path | None, chosen_format: str | None) -> None:
    """Write the taught words to FILE or standard output."""
    from bot.cli.files.formats import as_csv
    from bot.cli.files.labelled import CUE_COLUMNS

    with opened(Purpose.READ) as game:
        is_live = game.questionnaire.is_live
        taught = [
            x
            for x in taught_cues(game.store, game.id, game.questionnaire).values()
            if is_live(x.scene, x.facet, x.category)
        ]
    if output.format_of(file, chosen_format) == output.CSV:
        text = as_csv(CUE_COLUMNS, map(astuple, taught))
    else:
        text = "".join(output.json_line(asdict(cue)) for cue in taught)
    output.write(text, file, sparing=[game.settings.db])


@cues.command("import")
@files.file_argument
@game_option
@store_options
def import_cues(file: Path) -> None:
    """Teach the words in FILE, which has the columns scene, facet, category and phrase."""
    from bot.cli.files.labelled import read_cues
    from bot.cli.files.table import Table

    with opened(Purpose.WRITE) as game:
        table = Table(file)
        taught = read_cues(game.questionnaire, table)
        table.report_faults("Nothing was imported.")
        with game.store.transaction():
            added = sum(game.store.cues.teach(game.id, cue) for cue in taught)
    click.echo(f"Taught {counted(added, 'new word')}.")
