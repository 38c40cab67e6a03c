"""What a button or a form asks to have done."""

from dataclasses import dataclass

from bot.jobs.commands import Command
from bot.reports.refusals import Refusal, Why
from bot.slack.markup import Json


@dataclass(frozen=True)
class Response:
    command: Command | None = None
    view: Json | None = None
    """A modal to open, or to show in place of the one that is open."""
    whisper: str = ""
    """For the person alone, in the channel where they pressed the button."""
    replacement: Json | None = None
    """For the ephemeral message that holds the button."""


def number(text: str) -> int:
    """An id that has been to Slack and back."""
    if not text.isdecimal() or len(text) > 18:
        raise Refusal(Why.GONE)
    return int(text)
