"""The outbox's jobs. They only point at data, so nothing that was forgotten can be sent."""

import msgspec

from bot.jobs.tagged import Tagged
from storage.queues import Job


class Errand(Tagged, frozen=True):
    pass


class Sync(Errand, frozen=True, tag="sync"):
    """Post, rewrite or delete the message, whichever it needs by then."""

    message_id: int


class PublishHome(Errand, frozen=True, tag="home"):
    user: str


class Seed(Errand, frozen=True, tag="seed"):
    """Put an emoji on a card, ready to tap."""

    message_id: int
    emoji: str


class Acknowledge(Errand, frozen=True, tag="acknowledge"):
    """Mark someone's message as having been added to their result."""

    channel: str
    ts: str


class CatchUp(Errand, frozen=True, tag="catch_up"):
    message_id: int


class RemoveTwins(Errand, frozen=True, tag="remove_twins"):
    """Delete the copy that an earlier try left, if that went through after all."""

    channel: str
    thread_ts: str | None
    token: str
    since: float
    keep_ts: str


class DeletePicture(Errand, frozen=True, tag="delete_picture"):
    """Unless it has come into use by then."""

    file_id: str


class ClearDm(Errand, frozen=True, tag="clear_dm"):
    """Delete the bot's messages that the store has lost track of, for someone who is forgotten."""

    destination: str
    before: float


_KINDS = {kind.tag(): kind for kind in Errand.__subclasses__()}


def errand_in(job: Job) -> Errand:
    return msgspec.json.decode(job.payload, type=_KINDS[job.kind])
