"""The command line. Commands import what is slow to load when they run, to keep `analyze` quick."""

import gc
import io
import sys

import click

from bot.cli import (
    archives,
    check,
    classify,
    conversation,
    cues,
    evaluate,
    operating,
    questionnaire,
    reading,
    votes,
)
from bot.cli.logs import progress_on_stderr
from bot.cli.options import game_option, slack_options, store_options
from bot.cli.terminal import printable
from classifier.errors import BearTestError


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> object:
        for stream in (sys.stdin, sys.stdout):
            if isinstance(stream, io.TextIOWrapper):
                # A terminal that lacks emoji, or a stray byte, is no reason to stop.
                stream.reconfigure(errors="replace")
        try:
            return super().invoke(context)
        except BearTestError as error:
            raise click.ClickException(printable(str(error))) from None
        except OSError as error:
            if isinstance(error, BrokenPipeError):
                raise
            raise click.ClickException(printable(str(error))) from None


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    commands=[
        *(reading.analyze, classify.classify, reading.categories, conversation.try_it),
        *(reading.portrait, votes.votes),
        *(archives.import_answers, archives.export, cues.cues, evaluate.evaluate, check.check),
        *(operating.serve, operating.manifest, questionnaire.questionnaire, operating.stats),
        *(operating.backup, operating.rebuild, operating.forget, operating.failed),
    ],
)
@click.version_option(package_name="bear-test-analyzer")
@game_option
@store_options
@slack_options
def main() -> None:
    """Read Bear Test answers, in Slack or here. Start with `bear-test try`."""
    # What has been imported lasts until the end, and looking for garbage in it slows every start.
    gc.freeze()
    context = click.get_current_context()
    if context.invoked_subcommand != operating.serve.name:
        context.with_resource(progress_on_stderr())
