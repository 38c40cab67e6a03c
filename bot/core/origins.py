"""Where a message came from, and the marks that keep it from being heard twice."""

from dataclasses import dataclass
from functools import partial

from bot.core.game import Bot, Game
from bot.core.jobs import Step, steps
from classifier.reading.listening import Guess
from storage.submissions import Submission, Walk

WALK_SOURCE = "walk:"
"""How the source of a guided walk begins."""


@dataclass(frozen=True)
class Origin:
    source: str
    owner: str | None
    channel: str
    received_at: float
    private: bool = True
    addressed: bool = True
    thread_ts: str | None = None
    ts: str | None = None
    """Set for a message of the sender's own, but not for a command, form or shortcut."""
    version: float = 0
    """Slack's time for this state of the message. Only a later one replaces it."""

    @property
    def public_channel(self) -> str:
        """Where others can see the message, if they can."""
        return "" if self.private else self.channel


@dataclass(frozen=True)
class Line:
    """A new message that holds nothing but what its sender typed."""

    origin: Origin
    user: str
    text: str
    game: Game
    """The one that it asks for, or that of their walk, or else the default."""
    walk: Walk | None
    """Theirs, if the line could be meant for it."""
    guess: Guess
    """What it is for."""


def heard_once(bot: Bot, origin: Origin, step: Step) -> Step:
    """Marks the message as heard, so that Slack's retries of it change nothing."""
    return steps(partial(bot.store.sources.mark_heard, origin.source, origin.version), step)


def used_up(bot: Bot, origin: Origin, step: Step) -> Step:
    """Marks the message as done with, so that neither a retry nor an edit of it is read."""
    return steps(partial(bot.store.sources.mark_forgotten, origin.source), step)


def begin_submission(game: Game, origin: Origin, part: int = 0) -> Submission:
    return game.store.submissions.add(
        Submission(
            game.id,
            origin.source,
            part,
            origin.owner,
            origin.channel,
            origin.thread_ts,
            origin.private,
            origin.received_at,
            reviewable=bool(game.readers),
            own_words=origin.owner is not None,
            writer=origin.owner,
        )
    )
