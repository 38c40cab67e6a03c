"""`votes`: who has taught what, and taking it back."""

import re
from collections import defaultdict
from dataclasses import asdict

import click

from bot.app import Purpose
from bot.cli import output, terminal
from bot.cli.options import json_option, opened, require_store, store_options
from bot.core.game import TERMINAL_USER
from bot.core.voting import set_revoked
from bot.core.wording import counted
from classifier.errors import BearTestError
from storage.votes import Lesson


@click.group()
def votes() -> None:
    """See who has taught what, and take back one person's votes."""


@votes.command("list")
@click.argument("user", required=False)
@json_option
@store_options
def list_votes(user: str | None, as_json: bool) -> None:
    """Count each person's votes, or list those of USER. No answer's text is shown."""
    require_store()
    with opened(Purpose.INSPECT) as game:
        lessons = [x for x in game.store.votes.lessons() if user in (None, x.voter)]
    if as_json:
        output.write("".join(output.json_line(asdict(lesson)) for lesson in lessons))
    elif not lessons:
        click.echo(f"{user} has taught nothing." if user else "Nobody has taught anything.")
    else:
        terminal.show_table(_one_by_one(lessons) if user else _by_person(lessons))


def _one_by_one(lessons: list[Lesson]) -> list[list[str]]:
    rows = [["Person", "Game", "Facet", "Vote", "The bot had read", ""]]
    for x in lessons:
        read_as = f"{x.read_as} (sure)" if x.against_sure else x.read_as or ""
        rows.append(
            [
                x.voter,
                x.game,
                f"{x.scene}.{x.facet}",
                x.category,
                read_as,
                "revoked" if x.revoked else "",
            ]
        )
    return rows


def _by_person(lessons: list[Lesson]) -> list[list[str]]:
    by_voter = defaultdict(list)
    for lesson in lessons:
        by_voter[lesson.voter].append(lesson)
    rows = [["Person", "Votes", "Corrections", "Against sure readings", "Revoked"]]
    for voter, own in sorted(by_voter.items()):
        corrections = [x for x in own if x.category != x.read_as]
        against_sure = [x for x in own if x.against_sure]
        revoked = [x for x in own if x.revoked]
        rows.append([voter, *(f"{len(x):,}" for x in (own, corrections, against_sure, revoked))])
    return rows


@votes.command()
@click.argument("user")
@store_options
def revoke(user: str) -> None:
    """Take back all the votes that USER has cast. `votes restore` undoes it."""
    changed = _set_revoked(user, True)
    undo = f" To undo it: bear-test votes restore {user}" if changed else ""
    click.echo(f"Revoked {counted(changed, 'vote')}.{undo}")


@votes.command()
@click.argument("user")
@store_options
def restore(user: str) -> None:
    """Count the revoked votes of USER again."""
    click.echo(f"Restored {counted(_set_revoked(user, False), 'vote')}.")


def _set_revoked(user: str, revoked: bool) -> int:
    if not re.fullmatch(rf"[A-Z][A-Z0-9_]+|{TERMINAL_USER}\d+", user):
        raise BearTestError(f"USER is an id from `bear-test votes list`, not '{user}'.")
    require_store()
    with opened(Purpose.WRITE) as game:
        return set_revoked(game, user, revoked)
