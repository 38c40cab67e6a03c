"""The tables that commands read and write.

    formats, workbooks   a file's bytes, as rows of cells
    table                its header, what each column holds, and its bad rows
    labelled             labelled answers and taught words
    answers, forms       answers to classify

Every start loads this file, so it holds only the options. Commands import the rest when they run.
"""

import sys
from pathlib import Path

import click

STANDARD_INPUT = Path("-")


def _file_or_pipe(_: click.Context, argument: click.Parameter, path: Path | None) -> Path:
    if path is None and sys.stdin.isatty():
        raise click.MissingParameter(param=argument)
    return path or STANDARD_INPUT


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
