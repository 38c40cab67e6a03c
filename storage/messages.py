"""The bot's own messages in Slack, and the reactions on them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from uuid import uuid4

from storage.connection import Connection


@dataclass(frozen=True)
class Message:
    """It points at what it shows, and is drawn when it is sent."""

    kind: str
    notice: str
    """The typed notice of that kind, as JSON."""
    destination: str
    """A channel, or the user whose DM it goes to."""
    lane: str
    """The channel, or the user for any message in their DM."""
    thread_ts: str | None = None
    parent_id: int | None = None
    """Another of the bot's messages, in whose thread it goes."""
    submission_id: int | None = None
    answer_id: int | None = None
    round_id: int | None = None
    user: str | None = None
    """Who to tell if it cannot be posted."""
    token: str = field(default_factory=lambda: uuid4().hex)
    """Goes in the message's metadata, to find it again when a post's fate is unknown."""
    channel: str | None = None
    ts: str | None = None
    attempted_at: float | None = None
    """When a post began that may have gone through."""
    doubted_at: float | None = None
    """When a post began that was given up for lost."""
    shown: str = ""
    """A digest of what Slack shows, so that nothing is sent when nothing has changed."""
    withdrawn: bool = False
    fleeting_since: float | None = None
    """Set if the store is to lose track of it within a day. It then stays in Slack as it is."""
    id: int = 0

    @property
    def is_in_a_channel(self) -> bool:
        return self.destination.startswith(("C", "G"))


@dataclass(frozen=True)
class Reaction:
    message_id: int
    user: str
    emoji: str
    """As Slack sent it, skin tone included, so that a removal undoes exactly one addition."""
    at: float
    standing: bool


class Messages:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def add(self, message: Message) -> Message:
        return replace(
            message, id=self._db.quick_insert("messages", **vars(message) | {"id": None})
        )

    def update(self, id: int, **columns: object) -> None:
        self._db.update("messages", id, **columns)

    def delete(self, id: int) -> None:
        self._db.delete("messages", "id = ?", id)

    def get(self, id: int | None) -> Message | None:
        return self._db.quick_record(Message, "SELECT * FROM messages WHERE id = ?", id)

    def _not_withdrawn(self, condition: str, *values: object) -> list[Message]:
        sql = f"SELECT * FROM messages WHERE NOT withdrawn AND {condition}"
        return self._db.quick_records(Message, sql, *values)

    def at(self, channel: str, ts: str) -> Message | None:
        return next(iter(self._not_withdrawn("channel = ? AND ts = ?", channel, ts)), None)

    def is_tracked(self, channel: str, ts: str) -> bool:
        sql = "SELECT 1 FROM messages WHERE channel = ? AND ts = ?"
        return bool(self._db.value(sql, channel, ts))

    def about_submission(self, id: int) -> list[Message]:
        return self._not_withdrawn("submission_id = ? ORDER BY id", id)

    def about_answer(self, id: int) -> list[Message]:
        return self._not_withdrawn("answer_id = ? ORDER BY id", id)

    def about_answers_of(self, submission_id: int) -> list[Message]:
        answers = "SELECT id FROM answers WHERE submission_id = ?"
        return self._not_withdrawn(f"answer_id IN ({answers})", submission_id)

    def about_round(self, id: int) -> list[Message]:
        return self._not_withdrawn("round_id = ? ORDER BY id", id)

    def sent_to(self, user: str) -> list[Message]:
        return self._not_withdrawn("lane = ? ORDER BY id", user)

    def fleeting_to(self, user: str) -> list[Message]:
        return self._not_withdrawn("fleeting_since IS NOT NULL AND lane = ? ORDER BY id", user)

    def fleeting_before(self, moment: float) -> list[Message]:
        return self._not_withdrawn("fleeting_since < ?", moment)

    def note_removal(self, id: int, user: str) -> None:
        """Something of theirs is to leave this message, and they are to hear if it cannot."""
        sql = """INSERT OR IGNORE INTO removals (message_id, user)
            SELECT id, ? FROM messages WHERE id = ?"""
        self._db.write(sql, user, id)

    def removals_for(self, id: int) -> list[str]:
        return self._db.column("SELECT user FROM removals WHERE message_id = ?", id)

    def end_removal(self, id: int, user: str) -> None:
        self._db.delete("removals", "message_id = ? AND user = ?", id, user)

    def forget_user(self, user: str) -> None:
        self._db.delete("home_visitors", "user = ?", user)
        self._db.write("UPDATE messages SET user = NULL WHERE user = ?", user)

    def newest_posted(self, kinds: Sequence[str], since: float, most: int) -> list[Message]:
        condition = """kind IN (SELECT value FROM json_each(?)) AND ts IS NOT NULL
            AND attempted_at > ? ORDER BY id DESC LIMIT ?"""
        return self._not_withdrawn(condition, json.dumps(kinds), since, most)

    def any_in_doubt(self, lanes: tuple[str, str]) -> bool:
        sql = """SELECT 1 FROM messages
            WHERE ts IS NULL AND attempted_at IS NOT NULL AND lane IN (?, ?) LIMIT 1"""
        return bool(self._db.value(sql, *lanes))

    def note_home_visit(self, user: str) -> None:
        self._db.write("INSERT OR IGNORE INTO home_visitors (user) VALUES (?)", user)

    def has_visited_home(self, user: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM home_visitors WHERE user = ?", user))

    def note_reaction(self, reaction: Reaction) -> bool:
        """False if something newer is known, since Slack repeats and reorders events."""
        sql = """INSERT INTO reactions (message_id, user, emoji, at, standing)
            VALUES (?, ?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET at = excluded.at, standing = excluded.standing
            WHERE excluded.at > at OR (excluded.at = at AND excluded.standing < standing)"""
        which = (reaction.message_id, reaction.user, reaction.emoji)
        return bool(self._db.write(sql, *which, reaction.at, reaction.standing))

    def reactions(self, id: int) -> list[Reaction]:
        return self._db.quick_records(Reaction, "SELECT * FROM reactions WHERE message_id = ?", id)
