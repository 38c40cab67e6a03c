"""Submissions, the Slack messages that they came from, and who they belong to."""

from collections.abc import Iterable
from dataclasses import dataclass

from storage.connection import Connection


@dataclass(frozen=True)
class Source:
    """What is known of one Slack message, command or form. It holds no text."""

    key: str
    version: float
    digest: str
    forgotten: bool


@dataclass(frozen=True)
class Submission:
    id: int
    source: str
    part: int
    """0, unless the message held several people's answers."""
    owner: str | None
    """None for an email or a workflow post, which belongs to the readers."""
    channel: str
    thread_ts: str | None
    private: bool
    problem: str
    """Why there are no answers, or empty."""
    remark: str
    unplaced: str
    """Text that awaits the sender's word on its scene."""
    created_at: float
    reviewable: bool
    """Whether its reply said that a reader may see it."""
    moves: str
    """The sender's moves, as JSON, to be made again after an edit. It holds no text."""
    owner_told: bool


class Submissions:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def source(self, key: str) -> Source | None:
        return self._db.record(Source, "SELECT * FROM sources WHERE key = ?", key)

    def note_source(self, key: str, version: float, digest: str) -> None:
        self._db.write("INSERT OR REPLACE INTO sources VALUES (?, ?, ?, 0)", key, version, digest)

    def mark_forgotten(self, key: str) -> None:
        sql = """INSERT INTO sources VALUES (?, 0, '', 1)
            ON CONFLICT DO UPDATE SET digest = '', forgotten = 1"""
        self._db.write(sql, key)

    def add(
        self,
        *,
        source: str,
        part: int,
        owner: str | None,
        channel: str,
        thread_ts: str | None,
        private: bool,
        created_at: float,
        reviewable: bool,
    ) -> Submission:
        sql = """INSERT INTO submissions
            VALUES (NULL, ?, ?, ?, ?, ?, ?, '', '', '', ?, ?, '[]', 0) RETURNING *"""
        fields = (source, part, owner, channel, thread_ts, private, created_at, reviewable)
        with self._db.transaction():
            return self._db.records(Submission, sql, *fields)[0]

    def set_outcome(self, id: int, problem: str = "", remark: str = "", unplaced: str = "") -> None:
        sql = "UPDATE submissions SET problem = ?, remark = ?, unplaced = ? WHERE id = ?"
        self._db.write(sql, problem, remark, unplaced, id)

    def set_moves(self, id: int, moves: str) -> None:
        self._db.write("UPDATE submissions SET moves = ? WHERE id = ?", moves, id)

    def set_owner_told(self, id: int, told: bool) -> None:
        self._db.write("UPDATE submissions SET owner_told = ? WHERE id = ?", told, id)

    def get(self, id: int | None) -> Submission | None:
        return self._db.record(Submission, "SELECT * FROM submissions WHERE id = ?", id)

    def from_source(self, key: str) -> list[Submission]:
        sql = "SELECT * FROM submissions WHERE source = ? ORDER BY part"
        return self._db.records(Submission, sql, key)

    def taken_from(self, key: str) -> list[Submission]:
        """Those from this message, and from shortcuts on it, whose keys go on after a slash."""
        sql = """SELECT * FROM submissions
            WHERE source = ?1 OR (source > ?1 || '/' AND source < ?1 || '0')"""
        return self._db.records(Submission, sql, key)

    def newest_results(self, owner: str, most: int) -> list[Submission]:
        sql = """SELECT * FROM submissions WHERE owner = ? AND problem = ''
            ORDER BY created_at DESC LIMIT ?"""
        return self._db.records(Submission, sql, owner, most)

    def count_since(self, owner: str, since: float) -> int:
        sql = "SELECT count(*) FROM submissions WHERE owner = ? AND created_at > ? AND NOT part"
        return int(self._db.value(sql, owner, since))

    def sent_or_written_by(self, user: str) -> list[Submission]:
        sql = """SELECT * FROM submissions
            WHERE owner = ? OR id IN (SELECT submission_id FROM authors WHERE user = ?)"""
        return self._db.records(Submission, sql, user, user)

    def expired(self, before: float, most: int) -> list[Submission]:
        """Old submissions that still hold anything but answers that have taught something."""
        sql = """SELECT * FROM submissions s WHERE created_at < ? AND (
                NOT EXISTS (SELECT 1 FROM answers WHERE submission_id = s.id)
                OR EXISTS (SELECT 1 FROM answers a WHERE submission_id = s.id
                    AND NOT EXISTS (SELECT 1 FROM labels WHERE answer_id = a.id)
                    AND NOT EXISTS (SELECT 1 FROM cues WHERE answer_id = a.id))
            ) LIMIT ?"""
        return self._db.records(Submission, sql, before, most)

    def delete(self, id: int) -> None:
        self._db.write("DELETE FROM submissions WHERE id = ?", id)

    def set_authors(self, id: int, users: Iterable[str]) -> None:
        self._db.write("DELETE FROM authors WHERE submission_id = ?", id)
        self._db.write_many("INSERT OR IGNORE INTO authors VALUES (?, ?)", [(id, u) for u in users])

    def authors(self, id: int) -> list[str]:
        return self._db.column("SELECT user FROM authors WHERE submission_id = ?", id)

    def note(self, id: int) -> str:
        return self._db.value("SELECT text FROM notes WHERE submission_id = ?", id) or ""

    def set_note(self, id: int, author: str, text: str) -> None:
        self._db.write("DELETE FROM notes WHERE submission_id = ?", id)
        if text:
            self._db.insert("notes", submission_id=id, author=author, text=text)

    def noted_by(self, author: str) -> list[int]:
        return self._db.column("SELECT submission_id FROM notes WHERE author = ?", author)
