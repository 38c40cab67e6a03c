"""Output for people. Their words are printed as text, never as markup or control codes."""

import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import click

from bot.core import care_wording, wording
from bot.core.game import Bot
from bot.core.results import Result
from classifier.games.emoji import glyph
from classifier.portrait import Portrait
from storage.submissions import Care

if TYPE_CHECKING:
    from rich.console import Console

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_NUMBER = re.compile(r"[\d.,%]*")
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
    say(wording.heading(result), "bold")
    if result.text:
        say(f"“{result.text}”", "italic")
    everything = why and not result.withheld
    for facet in result.scene.facets.values() if everything else result.shown_facets():
        category, trust = result.category(facet.id), wording.trust(result, facet.id)
        emoji = glyph(facet.categories[category].emoji) if category in facet.categories else "  "
        reason = f", {wording.reason(result, facet.id)}" if why else ""
        doubt = "yellow" if result.is_unsure(facet.id) else ""
        say(f"  {emoji} {facet.title}: {category} ({trust}){reason}", doubt)
    say(f"{wording.paragraph(result)}\n")


def show_portrait(portrait: Portrait | None) -> None:
    if portrait:
        say(f"{glyph(portrait.emoji)} {portrait.name}" if portrait.emoji else portrait.name, "bold")
        say("\n".join([*portrait.lines, ""]))


def word_of_care(bot: Bot, care: Care) -> str:
    if care == Care.GRAVE:
        return f"{care_wording.support(bot)}\n{care_wording.NOT_PASSED_ON}\n"
    condolence = f"{care_wording.CONDOLENCE}\n" if care == Care.LOSS else ""
    return f"{condolence}{care_wording.help_line(bot)}\n"


def progress(items: Iterable[_Item], description: str, total: int | None = None) -> Iterable[_Item]:
    from rich.progress import track

    errors = console(stderr=True)
    quiet = not errors.is_terminal
    return track(items, description, total, console=errors, transient=True, disable=quiet)
