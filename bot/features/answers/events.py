"""Decides which of Slack's messages matter, queues them before the ack, and then reads them."""

import threading
from functools import partial
from typing import Any

from bot.core.game import Bot
from bot.core.jobs import Command, RetryLater, Step, enqueue
from bot.core.origins import Origin
from bot.features.answers import submitting
from bot.features.answers.actions import MessageDeleted, hear, submission_above
from bot.features.answers.contents import authors_of, contents_of, forwards
from bot.slack.files import may_be_text
from bot.slack.handlers import on_event
from bot.slack.markup import Json, without_surrogates
from bot.slack.names import SHORTCUT
from bot.slack.people import SYSTEM_USERS
from classifier.errors import BearTestError
from storage.queues import Job

_SPOKEN = (None, "file_share", "thread_broadcast", "bot_message")
_CONTENT = ("text", "blocks", "attachments", "files")
# Their later messages wait behind it, so it is not tried for long.
_DOWNLOAD_ATTEMPTS = 8
_CHARACTERS_IN_A_LONG_ONE = 5000
# Threads that read at once spend more on passing Python's lock round than on reading.
# Long messages take turns among themselves, so that no short one waits behind them.
_TURN_OF_A_SHORT_ONE, _TURN_OF_A_LONG_ONE = threading.Lock(), threading.Lock()


class ReadMessage(Command, frozen=True, tag="message"):
    """A message, command or shortcut, whose text may still have to be downloaded."""

    user: str | None
    source: str
    message: dict[str, Any]
    bot_user: str
    channel: str
    private: bool = True
    thread_ts: str | None = None
    version: float = 0
    """Slack's time for this state of the message. A command or shortcut has none."""
    addressed: bool = True
    reads_typed: bool = True
    """False if only what it encloses is of interest."""

    def prepare(self, bot: Bot, job: Job) -> Step:
        origin = Origin(
            self.source,
            self.user,
            self.channel,
            job.created_at,
            self.private,
            self.addressed,
            self.thread_ts,
            ts=self.message.get("ts") if self.version else None,
            version=self.version,
        )
        through_an_app = origin.ts and self.message.get("bot_id")
        if self.user and through_an_app and not bot.workspace.is_member(self.user):
            return bot.store.note_erasure
        # A flood is refused unread, and paced until then, so that it costs others little.
        if submitting.is_a_flood(bot, origin):
            return partial(submitting.refuse_flood, bot, origin)
        bot.store.inbox.pauses.pause(job.lane, bot.timings.between_messages)
        read_file = partial(_read_file, bot, job)
        contents = contents_of(self.message, self.user, self.bot_user, read_file)
        if not self.reads_typed:
            contents.comment = ""
        is_long = contents.length > _CHARACTERS_IN_A_LONG_ONE
        with _TURN_OF_A_LONG_ONE if is_long else _TURN_OF_A_SHORT_ONE:
            return hear(bot, origin, contents)


def _read_file(bot: Bot, job: Job, file: Json) -> str:
    try:
        return bot.workspace.text_of(file)
    except RetryLater:
        if job.attempts < _DOWNLOAD_ATTEMPTS:
            raise
        raise BearTestError("Slack would not send me that file. Try again.") from None


@on_event(SHORTCUT)
def _on_shortcut(bot: Bot, body: Json, bot_user: str) -> None:
    user, message = body["user"]["id"], without_surrogates(body["message"])
    source = f"{body['channel']['id']}:{body['message_ts']}/{body['trigger_id']}"
    enqueue(bot, ReadMessage(user, source, message, bot_user, user), authors_of(message))


@on_event("message", "app_mention")
def _on_message(bot: Bot, event: Json, bot_user: str) -> None:
    before, channel = event.get("previous_message") or {}, event["channel"]
    message = event.get("message") or before or event
    source = f"{channel}:{event.get('deleted_ts') or message['ts']}"
    private = event.get("channel_type") == "im"
    if event.get("subtype") == "message_deleted" or message.get("subtype") == "tombstone":
        if _may_matter(before, private, bot_user) or _was_taken(bot, source):
            enqueue(bot, MessageDeleted(source, before.get("user")))
        return
    if event.get("subtype") not in (*_SPOKEN, "message_changed"):
        return
    # Slack also calls it a change when an old message gets a reply.
    if before and all(message.get(part) == before.get(part) for part in _CONTENT):
        return
    owner = message.get("user") if _may_be_a_person(message) else None
    addressed = bool(owner) and (private or _mentions(message, bot_user))
    known = "message" in event and bool(bot.store.submissions.made_from(source))
    follows_up = not addressed and _is_under_their_result(bot, channel, message)
    if not (known or follows_up or _may_matter(message, private, bot_user)):
        return
    was_typed = (known or follows_up) and not _encloses(message)
    command = ReadMessage(
        owner,
        source,
        without_surrogates(message),
        bot_user,
        channel,
        private=private and bool(owner),
        thread_ts=message.get("thread_ts") or (None if private else message["ts"]),
        version=max(float(event["ts"]), float((message.get("edited") or {}).get("ts", 0))),
        addressed=addressed,
        reads_typed=addressed or _is_workflow(message) or was_typed,
    )
    enqueue(bot, command, authors_of(message))


def _is_under_their_result(bot: Bot, channel: str, message: Json) -> bool:
    if message.get("subtype") not in _SPOKEN or not _may_be_a_person(message):
        return False
    above = submission_above(bot, channel, message.get("thread_ts"))
    return above is not None and above.owner == message["user"]


def _was_taken(bot: Bot, source: str) -> bool:
    """Whether it was read or is about to be, perhaps by someone's shortcut."""
    taken = bot.store.inbox.taken_from(source) or bot.store.submissions.taken_from(source)
    return bool(taken or bot.store.submissions.made_from(source))


def _encloses(message: Json) -> bool:
    return bool(forwards(message)) or any(map(may_be_text, message.get("files") or []))


def _may_be_a_person(message: Json) -> bool:
    """A person posting through an app has a bot_id too, so the worker has to look them up."""
    is_automatic = message.get("subtype") == "bot_message" or _is_workflow(message)
    return not is_automatic and message.get("user") not in (None, *SYSTEM_USERS)


def _is_workflow(message: Json) -> bool:
    return bool(message.get("workflow_id"))


def _mentions(message: Json, bot_user: str) -> bool:
    text = message.get("text") or ""
    return (
        message.get("type") == "app_mention" or f"<@{bot_user}>" in text or f"<@{bot_user}|" in text
    )


def _may_matter(message: Json, private: bool, bot_user: str) -> bool:
    """Plain chatter never reaches the store."""
    files = message.get("files") or []
    if message.get("subtype") not in _SPOKEN:
        return False
    if not _may_be_a_person(message):
        return _is_workflow(message) or any(file.get("mode") == "email" for file in files)
    return private or _mentions(message, bot_user) or _encloses(message)
