"""Commands: what people ask for. Each is queued in the inbox, and is run as one transaction."""

import traceback
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import ClassVar, Self

import msgspec

from bot.core.game import Bot
from classifier.errors import BearTestError
from storage.queues import Job, Priority

Step = Callable[[], object]
"""What a job changes in the store. It is committed together with the job's end."""


def nothing() -> None:
    """The step of a job that changes nothing."""


def steps(*parts: Step) -> Step:
    """One step that takes each of these in turn."""

    def take_each() -> None:
        for part in parts:
            part()

    return take_each


class RetryLater(Exception):
    """The job may succeed another time. Without `seconds`, it waits longer each time."""

    def __init__(self, cause: str, seconds: float | None = None) -> None:
        super().__init__(cause)
        self.seconds = seconds


class RateLimited(RetryLater):
    """The job waits in line with the others that need this method."""

    seconds: float

    def __init__(self, method: str, seconds: float) -> None:
        super().__init__(f"{method} is rate limited", seconds)
        self.method = method


def describe(error: Exception) -> str:
    """An unexpected error's message may quote an answer, so only its kind and place are given."""
    if isinstance(error, BearTestError | RetryLater):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"


class Tagged(msgspec.Struct, frozen=True, tag_field="kind"):
    """Stored as a tag and some JSON. Those outlive upgrades, so a change takes a migration."""

    @classmethod
    def tag(cls) -> str:
        return str(cls.__struct_config__.tag)

    @classmethod
    def kinds(cls) -> dict[str, type[Self]]:
        """By tag, every kind that has been imported."""
        return {kind.tag(): kind for kind in cls.__subclasses__()}

    @classmethod
    def from_json(cls, tag: str, stored: str) -> Self:
        return msgspec.json.decode(stored, type=cls.kinds()[tag])

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()


VOTES_LANE = "votes:"
"""A vote may wait on a look-up, which must not hold up the person's answers."""
CONSENT_LANE = "consent:"
"""Giving consent is as urgent as taking it back, or the one could overtake the other."""


class Command(Tagged, frozen=True):
    """A kind defines `run` or, if it has slow work to do before the transaction, `prepare`."""

    lane: ClassVar[str] = ""
    """Each person has these lanes of their own. A lane's commands run one at a time, in order."""
    is_urgent: ClassVar[bool] = False
    survives_forgetting: ClassVar[bool] = False
    """Whether it stays queued when its sender is forgotten."""

    def prepare(self, bot: Bot, job: Job) -> Step:
        """Read text and look people up here."""
        return partial(self.run, bot)

    def run(self, bot: Bot) -> None:
        raise NotImplementedError


def enqueue(bot: Bot, command: Command, authors: Iterable[str] = ()) -> None:
    """`authors` wrote any words that the command passes on."""
    user, inbox = getattr(command, "user", None), bot.store.inbox
    lane = command.lane + (user or getattr(command, "channel", ""))
    is_urgent = command.is_urgent or command.lane == CONSENT_LANE
    priority = Priority.URGENT if is_urgent else Priority.NORMAL
    with bot.store.transaction():
        id = inbox.push(command.tag(), lane, command.to_json(), priority=priority)
        inbox.set_whose(id, user, getattr(command, "source", None), authors)


def perform(bot: Bot, command: Command) -> None:
    """At once, without the inbox."""
    step = command.prepare(bot, Job(command.tag(), "", "", bot.clock()))
    with bot.store.transaction():
        step()
