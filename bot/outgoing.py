"""Queues what Slack should show. Jobs only point at data, so nothing forgotten can be sent."""

from bot.core import Core
from storage.messages import Kind, Message
from storage.submissions import Submission

SYNC = "sync"
HOME = "home"

URGENT = -1
BACKGROUND = 1
# Long enough for several quick corrections to become one update.
_UPDATE_DELAY = 1.0


def sync(core: Core, message: Message, delay: float = 0, priority: int = 0) -> None:
    """Post, rewrite or delete the message, whichever it needs by then."""
    key = f"{SYNC}:{message.id}"
    lane = message.destination
    core.store.outbox.put(SYNC, lane, str(message.id), key=key, delay=delay, priority=priority)


def reply_of(core: Core, submission_id: int) -> Message | None:
    messages = core.store.messages.about_submission(submission_id)
    return next((m for m in messages if m.kind == Kind.RESULT and not m.withdrawn), None)


def reply(core: Core, submission: Submission, delay: float = 0) -> None:
    """Post the submission's one reply, or rewrite it."""
    message = reply_of(core, submission.id) or core.store.messages.add(
        Kind.RESULT,
        submission.channel,
        thread_ts=submission.thread_ts,
        submission_id=submission.id,
        user=submission.owner,
    )
    sync(core, message, delay)


def refresh(core: Core, message: Message | None) -> None:
    if message:
        sync(core, message, _UPDATE_DELAY)


def refresh_reply(core: Core, submission_id: int | None) -> None:
    refresh(core, reply_of(core, submission_id) if submission_id else None)


def withdraw(core: Core, message: Message) -> None:
    core.store.messages.withdraw(message.id)
    sync(core, message)


def tell(core: Core, user: str, text: str, about: int | None = None, priority: int = 0) -> None:
    """Send a notice, in Slack's markup, to a person's DM. It goes when its submission does."""
    notice = core.store.messages.add(Kind.NOTICE, user, submission_id=about, text=text)
    sync(core, notice, priority=priority)


def publish_home(core: Core, user: str) -> None:
    core.store.outbox.put(HOME, f"{HOME}:{user}", user, key=f"{HOME}:{user}")
