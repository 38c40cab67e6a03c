"""Output for people. Their words are printed as text, never as markup or control codes."""

import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import click

from bot.results import Result
from classifier.emoji import glyph
from classifier.errors import BearTestError

if TYPE_CHECKING:
    from rich.console import Console

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_NUMBER = re.compile(r"[\d.,%]*")
_FAULTS_SHOWN = 50
_STYLES: dict[str, dict[str, Any]] = {
    **{name: {name: True} for name in ("bold", "dim", "italic", "reverse")},
    **{colour: {"fg": colour} for colour in ("green", "yellow", "red")},
}
_Item = TypeVar("_Item")


def printable(text: str) -> str:
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def console(stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def say(text: str = "", style: str = "") -> None:
    lines = printable(text).split("\n")
    if sys.stdout.isatty():
        lines = [textwrap.fill(line, shutil.get_terminal_size().columns - 1) for line in lines]
    click.secho("\n".join(lines), **_STYLES.get(style, {}))


def remark(text: str) -> None:
    click.echo(printable(text), err=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def show_table(rows: Sequence[Sequence[str]], title: str = "") -> None:
    """The first row is the header."""
    from rich import box
    from rich.table import Table

    table = Table(title=title, title_justify="left", title_style="bold", box=box.SIMPLE_HEAD)
    for heading, *cells in zip(*rows, strict=True):
        numeric = all(map(_NUMBER.fullmatch, cells))
        table.add_column(heading, justify="right" if numeric else "left", overflow="fold")
    for row in rows[1:]:
        table.add_row(*map(printable, row))
    console().print(table)


def show_result(result: Result, why: bool = False) -> None:
    scene = result.scene
    say(f"{scene.title}: {scene.stands_for}" if scene.stands_for else scene.title, "bold")
    say(f"“{result.text}”", "italic")
    for facet in scene.facets.values() if why else result.shown_facets():
        category, standing = result.category(facet.id), result.standing(facet.id)
        emoji = glyph(facet.categories[category].emoji) if category in facet.categories else "  "
        reason = f", {result.reason(facet.id)}" if why else ""
        doubt = "yellow" if result.readings[facet.id].doubtful else ""
        say(f"  {emoji} {facet.title}: {category} ({standing}){reason}", doubt)
    say(f"{result.paragraph}\n")


def progress(items: Iterable[_Item], description: str, total: int | None = None) -> Iterable[_Item]:
    from rich.progress import track

    errors = console(stderr=True)
    quiet = not errors.is_terminal
    return track(items, description, total, console=errors, transient=True, disable=quiet)


def report_faults(name: object, faults: Sequence[str], refusal: str | None) -> None:
    """List a file's bad rows. With a `refusal`, which says what was not done, stop there."""
    for fault in faults[:_FAULTS_SHOWN]:
        remark(f"{name}, {fault}")
    if len(faults) > _FAULTS_SHOWN:
        remark(f"... and {len(faults) - _FAULTS_SHOWN:,} more.")
    if faults and refusal:
        raise BearTestError(f"{name} has {counted(len(faults), 'bad row')}. {refusal}")
