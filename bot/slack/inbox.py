"""Decides which events matter, and commits them before Slack is answered."""

import json
from enum import StrEnum

from bot.core import Core
from bot.slack.client.files import may_be_text
from bot.slack.contents import forwards
from bot.slack.markup import Json

EVENTS = ("message", "app_mention", "reaction_added", "reaction_removed", "app_home_opened")
_SPOKEN = (None, "file_share", "thread_broadcast", "bot_message")


class Task(StrEnum):
    """Jobs outlive upgrades, so these names and their payloads are part of the store's format."""

    MESSAGE = "message"
    FORM = "form"
    DELETION = "deletion"
    REACTION = "reaction"
    CORRECTION = "correction"
    FORGET = "forget"


def enqueue(core: Core, task: Task, lane: str, **payload: object) -> None:
    """A payload that holds a submission names its `source`, so that forgetting can find it."""
    core.store.inbox.put(task, lane, json.dumps(payload))


def enqueue_private(core: Core, user: str, source: str, message: Json, bot_user: str) -> None:
    """A command or a shortcut, which is answered in the person's DM."""
    reply = {"user": user, "channel": user, "thread_ts": None, "private": True}
    facts = {"version": 0, "addressed": True, "reads_typed": True, "bot_user": bot_user}
    enqueue(core, Task.MESSAGE, user, source=source, message=message, **reply, **facts)


def admit_message(core: Core, event: Json, bot_user: str) -> None:
    message = event.get("message") or event.get("previous_message") or event
    deleted = event.get("subtype") == "message_deleted" or message.get("subtype") == "tombstone"
    source = f"{event['channel']}:{event.get('deleted_ts') or message['ts']}"
    private = event.get("channel_type") == "im"
    if deleted:
        before = event.get("previous_message") or {}
        if _may_matter(before, private, bot_user) or _was_taken(core, source):
            enqueue(core, Task.DELETION, before.get("user") or event["channel"], deleted=source)
        return
    if event.get("subtype") not in (*_SPOKEN, "message_changed"):
        return
    known = "message" in event and bool(core.store.submissions.from_source(source))
    if not known and not _may_matter(message, private, bot_user):
        return
    owner = message.get("user") if _is_person(message) else None
    addressed = bool(owner) and (private or _mentions(message, bot_user))
    enqueue(
        core,
        Task.MESSAGE,
        owner or event["channel"],
        source=source,
        version=max(float(event["ts"]), float((message.get("edited") or {}).get("ts", 0))),
        user=owner,
        channel=event["channel"],
        thread_ts=message.get("thread_ts") or (None if private else message["ts"]),
        private=private and bool(owner),
        addressed=addressed,
        reads_typed=addressed or _is_workflow(message) or (known and not _encloses(message)),
        bot_user=bot_user,
        message=message,
    )


def admit_reaction(core: Core, event: Json, bot_user: str) -> None:
    item = event["item"]
    if item.get("type") != "message":
        return
    if event.get("item_user") == bot_user or core.store.messages.at(item["channel"], item["ts"]):
        standing = event["type"] == "reaction_added"
        at = float(event["event_ts"])
        enqueue_reaction(
            core, item["channel"], item["ts"], event["user"], event["reaction"], at, standing
        )


def enqueue_reaction(
    core: Core, channel: str, ts: str, user: str, emoji: str, at: float, standing: bool
) -> None:
    where = {"channel": channel, "ts": ts}
    enqueue(core, Task.REACTION, user, user=user, emoji=emoji, at=at, standing=standing, **where)


def _was_taken(core: Core, source: str) -> bool:
    """Whether it was read or is about to be, perhaps by someone's shortcut."""
    return bool(core.store.submissions.taken_from(source) or core.store.inbox.mentioning(source))


def _encloses(message: Json) -> bool:
    return any([*forwards(message), *map(may_be_text, message.get("files") or [])])


def _is_person(message: Json) -> bool:
    # An app that posts with a person's token leaves a bot_id too, and may be a bot answering.
    return not message.get("bot_id") and message.get("user") not in (None, "USLACKBOT")


def _is_workflow(message: Json) -> bool:
    return bool(message.get("workflow_id"))


def _mentions(message: Json, bot_user: str) -> bool:
    text = message.get("text") or ""
    return (
        message.get("type") == "app_mention" or f"<@{bot_user}>" in text or f"<@{bot_user}|" in text
    )


def _may_matter(message: Json, private: bool, bot_user: str) -> bool:
    """Plain chatter, and anything that another bot says, never reaches the store."""
    files = message.get("files") or []
    if message.get("subtype") not in _SPOKEN:
        return False
    if not _is_person(message):
        return _is_workflow(message) or any(file.get("mode") == "email" for file in files)
    return private or _mentions(message, bot_user) or _encloses(message)
