"""Commands for whoever runs the bot."""

import math
import re
import time
from dataclasses import asdict
from pathlib import Path

import click

from bot.app import Purpose
from bot.cli import options, output, terminal
from bot.cli.options import (
    FILE,
    game_option,
    json_option,
    opened,
    require_store,
    slack_options,
    store_options,
)
from bot.core import learning
from bot.core.wording import counted
from bot.features.care.traces import erase_traces_of_care
from bot.features.desk import statistics
from bot.features.privacy.actions import forget_at_once
from bot.settings import SLACK_ID
from classifier.errors import BearTestError


@click.command()
@click.option("--http", metavar="HOST:PORT", help="Take Slack's requests here, not by Socket Mode.")
@store_options
@slack_options
def serve(http: str | None) -> None:
    """Run the bot in Slack.

    It needs SLACK_BOT_TOKEN, and SLACK_APP_TOKEN or, with --http, SLACK_SIGNING_SECRET.
    """
    from bot.cli.logs import log_to_stderr
    from bot.plugin import attach
    from bot.slack.setup import serving

    log_to_stderr()
    serving.serve(options.slack_api_url(), http, lambda app: attach(app, **options.setting_flags()))


@click.command()
@click.option("--url", help="For `serve --http`: the address at which Slack can reach it.")
@click.option("--link", is_flag=True, help="Print a link that opens Slack with it filled in.")
@click.option("--fewest-scopes", is_flag=True, help="Ask for no more than direct messages need.")
def manifest(url: str | None, link: bool, fewest_scopes: bool) -> None:
    """Print the manifest to paste into Slack."""
    from bot.slack.setup import manifest

    if url is not None:
        if not re.fullmatch(r"https://[\w.-]+(:\d+)?(/\S*)?", url):
            raise BearTestError(
                "Slack needs an https:// address, such as https://bear.example.com."
            )
        url = url.rstrip("/").removesuffix(manifest.EVENTS_PATH) + manifest.EVENTS_PATH
    scopes = manifest.FEWEST_SCOPES if fewest_scopes else manifest.SCOPES
    output.write(
        f"{manifest.new_app_link(url, scopes)}\n" if link else manifest.manifest(url, scopes)
    )


@click.command()
@json_option
@game_option
@store_options
def stats(as_json: bool) -> None:
    """Show how much is read unaided, and how well."""
    with opened(Purpose.READ) as game:
        figures = statistics.figures(game)
        if as_json:
            output.write(output.json_line(asdict(figures)))
            return
        tables = figures.tables(with_voters=True)
        tables["Telling words"] = statistics.words_table(game)
    terminal.say(f"{statistics.TITLE} {figures.verdict()}", "bold")
    terminal.say("\n".join([*figures.lines(), ""]))
    for title, table in tables.items():
        terminal.show_table(table, title)


@click.command()
@click.argument("file", type=FILE)
@store_options
def backup(file: Path) -> None:
    """Copy the store to a new FILE. It is safe while the bot runs."""
    require_store()
    with opened(Purpose.INSPECT) as game:
        game.store.back_up(file)
    # A backup outlasts the day for which the store may know that something was withheld.
    with opened(Purpose.INSPECT, db=file) as copy:
        erase_traces_of_care(copy, before=math.inf)
    click.echo(f"Copied {game.settings.db} to {file}.")


@click.command()
@store_options
def rebuild() -> None:
    """Work the counts out afresh from the votes."""
    with opened(Purpose.INSPECT) as bot:
        # Opening the store to write rebuilds the others.
        current = [game.name for game in bot.on_offer if learning.counts_are_current(game)]
    with opened(Purpose.WRITE) as bot:
        for game in bot.on_offer:
            if game.name in current:
                learning.rebuild_counts(game)
    click.echo("Rebuilt the counts.")


@click.command()
@click.argument("user")
@store_options
def forget(user: str) -> None:
    """Remove everything that a person sent or wrote.

    USER is their Slack id, such as U0123ABCD.
    """
    if not SLACK_ID.fullmatch(user):
        raise BearTestError(f"USER is a Slack id such as U0123ABCD, not '{user}'.")
    require_store()
    with opened(Purpose.WRITE) as game:
        forgotten = forget_at_once(game, user)
        if not game.store.scrub(wait=True):
            raise BearTestError(
                "It is deleted, but another program is reading the store, so the text is still "
                "in the write-ahead log. Run this again when that has finished."
            )
    replies = (
        " The bot deletes its replies in Slack now, or when it next runs." if forgotten else ""
    )
    click.echo(f"Forgot {counted(forgotten, 'submission')}.{replies}")


@click.command()
@click.option("--retry", is_flag=True, help="Queue them all again.")
@json_option
@store_options
def failed(retry: bool, as_json: bool) -> None:
    """List the events and replies that the bot gave up on."""
    require_store()
    with opened(Purpose.INSPECT) as game:
        queues = (game.store.inbox, game.store.outbox)
        if retry:
            click.echo(f"Queued {counted(sum(q.retry_failed() for q in queues), 'job')} again.")
            return
        jobs = [
            {"queue": queue.name, "id": job.id, "kind": job.kind, "where": job.lane}
            | {"since": time.strftime("%F %T", time.localtime(job.created_at)), "error": job.error}
            for queue in queues
            for job in queue.failed()
        ]
    if as_json:
        output.write("".join(map(output.json_line, jobs)))
    elif jobs:
        header = [heading.title() for heading in jobs[0]]
        terminal.show_table([header, *([str(cell) for cell in job.values()] for job in jobs)])
    else:
        click.echo("Nothing has failed.")
