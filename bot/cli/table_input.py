"""What the commands that read a table share."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.cli import terminal
from bot.core.wording import counted
from classifier.errors import BearTestError

if TYPE_CHECKING:
    from bot.tables.rows import Faults

_FAULTS_SHOWN = 50


def _file_or_pipe(_: click.Context, argument: click.Parameter, path: Path | None) -> Path:
    if path is None and sys.stdin.isatty():
        raise click.MissingParameter(param=argument)
    return path or Path("-")


def _roles_by_heading(
    _: click.Context, __: click.Parameter, pairs: tuple[str, ...]
) -> dict[str, str]:
    roles = {}
    for pair in pairs:
        role, _equals, heading = map(str.strip, pair.partition("="))
        if not role or not heading:
            raise click.BadParameter('Write what it holds, then its heading: "text=Your story".')
        roles[heading] = role
    return roles


file_argument = click.argument(
    "file", type=click.Path(path_type=Path, readable=False), required=False, callback=_file_or_pipe
)
column_option = click.option(
    "--column",
    "columns",
    metavar="ROLE=HEADING",
    multiple=True,
    callback=_roles_by_heading,
    help='Say what a column holds, as in "text=Your story" or "skip=Notes". Repeat it for more.',
)


def report_faults(path: Path, faults: "Faults", refusal: str | None) -> None:
    """List a file's bad rows. With a `refusal`, which says what was not done, stop there."""
    from bot.tables.files import name_of

    name, lines = name_of(path), faults.lines()
    for line in lines[:_FAULTS_SHOWN]:
        terminal.remark(f"{name}, {line}")
    if len(lines) > _FAULTS_SHOWN:
        terminal.remark(f"... and {len(lines) - _FAULTS_SHOWN:,} more.")
    if faults and refusal:
        raise BearTestError(f"{name} has {counted(len(faults), 'bad row')}. {refusal}")
