"""The bot's own messages in Slack, and the reactions on them."""

from dataclasses import dataclass
from enum import StrEnum
from uuid import uuid4

from storage.connection import Connection


class Kind(StrEnum):
    RESULT = "result"
    SHARED_COPY = "shared_copy"
    CARD = "card"
    NOTICE = "notice"
    STATISTICS = "statistics"


@dataclass(frozen=True)
class Message:
    """It points at what it shows, and is drawn when sent. Only a notice has text of its own."""

    id: int
    token: str
    """Goes in the message's metadata, to find it again when a post's fate is unknown."""
    kind: str
    destination: str
    """A channel, or the user whose DM it goes to."""
    thread_ts: str | None
    submission_id: int | None
    review_id: int | None
    user: str | None
    """Who to tell if it cannot be posted."""
    text: str
    channel: str | None
    ts: str | None
    attempted_at: float | None
    """When a post began that may have gone through."""
    withdrawn: bool

    @property
    def takes_votes(self) -> bool:
        return self.kind in (Kind.RESULT, Kind.CARD) and not self.withdrawn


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

    def add(
        self,
        kind: Kind,
        destination: str,
        *,
        thread_ts: str | None = None,
        submission_id: int | None = None,
        review_id: int | None = None,
        user: str | None = None,
        text: str = "",
    ) -> Message:
        fields = (uuid4().hex, kind, destination, thread_ts, submission_id, review_id, user, text)
        with self._db.transaction():
            return self._db.records(
                Message,
                """INSERT INTO messages
                (token, kind, destination, thread_ts, submission_id, review_id, user, text)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING *""",
                *fields,
            )[0]

    def get(self, id: int) -> Message | None:
        return self._db.record(Message, "SELECT * FROM messages WHERE id = ?", id)

    def at(self, channel: str, ts: str) -> Message | None:
        sql = "SELECT * FROM messages WHERE channel = ? AND ts = ?"
        return self._db.record(Message, sql, channel, ts)

    def about_submission(self, id: int) -> list[Message]:
        return self._db.records(Message, "SELECT * FROM messages WHERE submission_id = ?", id)

    def cards_for_answer(self, id: int) -> list[Message]:
        sql = """SELECT m.* FROM reviews r JOIN messages m ON review_id = r.id
            WHERE answer_id = ?"""
        return self._db.records(Message, sql, id)

    def card_in(self, channel: str, review_id: int) -> Message | None:
        sql = "SELECT * FROM messages WHERE review_id = ? AND destination = ?"
        return self._db.record(Message, sql, review_id, channel)

    def newest_taking_votes(self, since: float, most: int) -> list[Message]:
        sql = """SELECT * FROM messages WHERE kind IN (?, ?) AND ts IS NOT NULL AND NOT withdrawn
            AND attempted_at > ? ORDER BY id DESC LIMIT ?"""
        return self._db.records(Message, sql, Kind.RESULT, Kind.CARD, since, most)

    def any_in_doubt(self) -> bool:
        sql = "SELECT 1 FROM messages WHERE ts IS NULL AND attempted_at IS NOT NULL LIMIT 1"
        return bool(self._db.value(sql))

    def set_attempted(self, id: int, at: float | None) -> None:
        self._db.write("UPDATE messages SET attempted_at = ? WHERE id = ?", at, id)

    def set_posted(self, id: int, channel: str, ts: str) -> None:
        self._db.write("UPDATE messages SET channel = ?, ts = ? WHERE id = ?", channel, ts, id)

    def withdraw(self, id: int) -> None:
        self._db.write("UPDATE messages SET withdrawn = 1, text = '' WHERE id = ?", id)

    def delete(self, id: int) -> None:
        self._db.write("DELETE FROM messages WHERE id = ?", id)

    def note_reaction(self, reaction: Reaction) -> bool:
        """False if something newer is known, since Slack repeats and reorders events."""
        return bool(
            self._db.write(
                """INSERT INTO reactions VALUES (?, ?, ?, ?, ?)
                ON CONFLICT DO UPDATE SET at = excluded.at, standing = excluded.standing
                WHERE excluded.at > at OR (excluded.at = at AND excluded.standing < standing)""",
                *(reaction.message_id, reaction.user, reaction.emoji),
                *(reaction.at, reaction.standing),
            )
        )

    def reactions(self, id: int) -> list[Reaction]:
        return self._db.records(Reaction, "SELECT * FROM reactions WHERE message_id = ?", id)
