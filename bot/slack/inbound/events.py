"""Decides which events matter, and turns them into commands before Slack is answered."""

from dataclasses import dataclass

from bot.actions.listening import Listening
from bot.jobs import commands
from bot.jobs.outbox import Outbox
from bot.slack.client.files import may_be_text
from bot.slack.client.people import SYSTEM_USERS
from bot.slack.inbound.contents import authors_of, forwards
from bot.slack.markup import Json
from storage.store import Store

EVENTS = ("message", "app_mention", "reaction_added", "reaction_removed", "app_home_opened")
_SPOKEN = (None, "file_share", "thread_broadcast", "bot_message")
_CONTENT = ("text", "blocks", "attachments", "files")


def submit(store: Store, command: commands.Command) -> None:
    message = command.message if isinstance(command, commands.ReadMessage) else {}
    with store.transaction():
        commands.enqueue(store.inbox, command, authors_of(message))


@dataclass
class Events:
    store: Store
    listening: Listening
    outbox: Outbox

    def admit(self, event: Json, bot_user: str) -> None:
        command: commands.Command | None = None
        match event.get("type"):
            case "message" | "app_mention":
                command = self._message(event, bot_user)
            case "reaction_added" | "reaction_removed":
                command = self._reaction(event, bot_user)
            case "app_home_opened" if event.get("tab") == "home":
                with self.store.transaction():
                    self.store.messages.note_home_visit(event["user"])
                    self.outbox.publish_home(event["user"])
        if command:
            submit(self.store, command)

    def _message(self, event: Json, bot_user: str) -> commands.Command | None:
        before = event.get("previous_message") or {}
        message = event.get("message") or before or event
        source = f"{event['channel']}:{event.get('deleted_ts') or message['ts']}"
        private = event.get("channel_type") == "im"
        if event.get("subtype") == "message_deleted" or message.get("subtype") == "tombstone":
            matters = _may_matter(before, private, bot_user) or self._was_taken(source)
            return commands.ForgetSource(source, before.get("user")) if matters else None
        if event.get("subtype") not in (*_SPOKEN, "message_changed"):
            return None
        # Slack also calls it a change when an old message gets a reply.
        if before and all(message.get(part) == before.get(part) for part in _CONTENT):
            return None
        owner = message.get("user") if _may_be_a_person(message) else None
        addressed = bool(owner) and (private or _mentions(message, bot_user))
        known = "message" in event and self._has_been_read(source)
        follows_up = not addressed and self._is_under_their_result(event["channel"], message)
        if not (known or follows_up or _may_matter(message, private, bot_user)):
            return None
        was_typed = (known or follows_up) and not _encloses(message)
        return commands.ReadMessage(
            owner,
            source,
            message,
            bot_user,
            event["channel"],
            private=private and bool(owner),
            thread_ts=message.get("thread_ts") or (None if private else message["ts"]),
            version=max(float(event["ts"]), float((message.get("edited") or {}).get("ts", 0))),
            addressed=addressed,
            reads_typed=addressed or _is_workflow(message) or was_typed,
        )

    def _reaction(self, event: Json, bot_user: str) -> commands.Command | None:
        item = event["item"]
        if item.get("type") != "message":
            return None
        channel, ts = item["channel"], item["ts"]
        if event.get("item_user") != bot_user and not self.store.messages.at(channel, ts):
            return None
        at, standing = float(event["event_ts"]), event["type"] == "reaction_added"
        return commands.React(event["user"], channel, ts, event["reaction"], at, standing)

    def _is_under_their_result(self, channel: str, message: Json) -> bool:
        if message.get("subtype") not in _SPOKEN or not _may_be_a_person(message):
            return False
        above = self.listening.submission_above(channel, message.get("thread_ts"))
        return above is not None and above.owner == message["user"]

    def _has_been_read(self, source: str) -> bool:
        store = self.store
        return bool(
            store.submissions.from_source(source) or store.pieces.submission_added_to_by(source)
        )

    def _was_taken(self, source: str) -> bool:
        """Whether it was read or is about to be, perhaps by someone's shortcut."""
        taken = self.store.inbox.taken_from(source) or self.store.submissions.taken_from(source)
        return bool(taken) or self._has_been_read(source)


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
