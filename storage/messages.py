"""What the bot shows in Slack: its messages, the reactions on them, and its pictures."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import uuid4

from storage.table import Table, as_records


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


@dataclass(frozen=True)
class Removal:
    """Something of this person's is to leave the message, and they are to hear if it cannot."""

    message_id: int
    user: str


@dataclass(frozen=True)
class HomeVisitor:
    user: str


@dataclass(frozen=True)
class Picture:
    submission_id: int
    viewer: str
    """Who it was drawn for. Viewers who may see the same share one file."""
    layers: str
    """The names of those that the file shows, and then its title, one to a line."""
    file_id: str | None
    """None if it could not be drawn."""
    alt_text: str


@dataclass(frozen=True)
class PicturesDue:
    """A result whose pictures need to be looked at."""

    submission_id: int
    changes: int
    """How often the result has changed since they last were."""


class Messages(Table[Message]):
    def standing(self, **equal: object) -> list[Message]:
        """Those that have not been withdrawn."""
        return self.where(**equal, withdrawn=False)

    def at(self, channel: str, ts: str | None) -> Message | None:
        return self.one(channel=channel, ts=ts, withdrawn=False)

    def about_answers_of(self, submission_id: int) -> list[Message]:
        answers = "SELECT id FROM answers WHERE submission_id = ?"
        return self._matching(f"NOT withdrawn AND answer_id IN ({answers})", submission_id)

    def fleeting_to(self, user: str) -> list[Message]:
        condition = "NOT withdrawn AND fleeting_since IS NOT NULL AND lane = ? ORDER BY id"
        return self._matching(condition, user)

    def fleeting_before(self, moment: float) -> list[Message]:
        return self._matching("NOT withdrawn AND fleeting_since < ?", moment)

    def newest_posted(self, kinds: Sequence[str], since: float, most: int) -> list[Message]:
        condition = """NOT withdrawn AND kind IN (SELECT value FROM json_each(?))
            AND ts IS NOT NULL AND attempted_at > ? ORDER BY id DESC LIMIT ?"""
        return self._matching(condition, json.dumps(kinds), since, most)

    def any_in_doubt(self, lanes: tuple[str, str]) -> bool:
        condition = "ts IS NULL AND attempted_at IS NOT NULL AND lane IN (?, ?) LIMIT 1"
        return bool(self._matching(condition, *lanes))

    def forget_user(self, user: str) -> None:
        self._db.write("UPDATE messages SET user = NULL WHERE user = ?", user)


class Pictures(Table[Picture]):
    def of(self, submission_id: int) -> dict[str, Picture]:
        """By viewer."""
        return {picture.viewer: picture for picture in self.where(submission_id=submission_id)}

    def note_change(self, submission_id: int | None) -> None:
        sql = """INSERT INTO pictures_due (submission_id, changes) SELECT id, 1 FROM submissions
            WHERE id = ? ON CONFLICT DO UPDATE SET changes = changes + 1"""
        self._db.write(sql, submission_id)

    def next_due(self) -> PicturesDue | None:
        """Everyone's first picture comes before anyone's second, and the newest first in a rush."""
        sql = "SELECT * FROM pictures_due ORDER BY turns, submission_id DESC LIMIT 1"
        return next(iter(as_records(PicturesDue, self._db.query(sql))), None)

    def note_turn(self, due: PicturesDue) -> None:
        sql = "UPDATE pictures_due SET turns = turns + 1 WHERE submission_id = ?"
        self._db.write(sql, due.submission_id)

    def is_due(self, submission_id: int) -> bool:
        sql = "SELECT 1 FROM pictures_due WHERE submission_id = ?"
        return bool(self._db.value(sql, submission_id))

    def note_done(self, due: PicturesDue) -> bool:
        """False if it has changed again meanwhile, and so is still due."""
        sql = "DELETE FROM pictures_due WHERE submission_id = ? AND changes = ?"
        return bool(self._db.write(sql, due.submission_id, due.changes))
