"""Submissions: each is one set of answers, with its owner and the place of its reply."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from storage.connection import Connection


class Problem(StrEnum):
    """Why a submission has no answers."""

    NONE = ""
    HELP = "help"
    GREETING = "greeting"
    THANKS = "thanks"
    REMARK = "remark"
    MY_TYPE = "my_type"
    TEAM = "team"
    EMPTY = "empty"
    TOO_LONG = "too_long"
    NO_ANSWERS = "no_answers"
    OTHER_LANGUAGE = "other_language"
    UNKNOWN_SCENE = "unknown_scene"
    WHICH_SCENE = "which_scene"
    AWAITING_LINK = "awaiting_link"
    OBSTACLE = "obstacle"


@dataclass(frozen=True)
class Submission:
    source: str
    part: int
    """0, unless the message held several people's answers."""
    owner: str | None
    """None for an email or a workflow post, which belongs to the readers."""
    channel: str
    thread_ts: str | None
    private: bool
    created_at: float
    reviewable: bool
    """Whether its reply said that a reader may see it."""
    own_words: bool = False
    """Whether its owner wrote the answers, and so can be asked about them."""
    problem: Problem = Problem.NONE
    remark: str = ""
    """What could not be read, or the label that names no scene."""
    writer: str | None = None
    """Who wrote the answers, if that is one person whom Slack has named."""
    withheld_at: float | None = None
    """When a piece was first withheld, for as long as there is any trace of one."""
    moves: str = "[]"
    """The moves that were made in a store of format 1, as JSON with no text."""
    owner_told: bool = False
    id: int = 0

    @property
    def is_a_colleagues(self) -> bool:
        return self.writer not in (None, self.owner)


class Submissions:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def add(self, submission: Submission) -> Submission:
        id = self._db.quick_insert("submissions", **vars(submission) | {"id": None})
        return replace(submission, id=id)

    def update(self, id: int, **columns: object) -> None:
        self._db.update("submissions", id, **columns)

    def delete(self, id: int) -> None:
        self._db.delete("submissions", "id = ?", id)

    def strip(self, id: int) -> None:
        """Delete what belongs to it, apart from its answers, authors and taught words."""
        for table in ("pieces", "notes", "consents", "pictures", "pictures_due", "walks"):
            self._db.delete(table, "submission_id = ?", id)
        self.update(id, problem=Problem.NO_ANSWERS, remark="", withheld_at=None)

    def _where(self, condition: str, *values: object) -> list[Submission]:
        return self._db.quick_records(
            Submission, f"SELECT * FROM submissions WHERE {condition}", *values
        )

    def get(self, id: int | None) -> Submission | None:
        return next(iter(self._where("id = ?", id)), None)

    def from_source(self, key: str) -> list[Submission]:
        return self._where("source = ? ORDER BY part", key)

    def taken_from(self, key: str) -> list[Submission]:
        """Those from this message, and from shortcuts on it, whose keys go on after a slash."""
        # "0" follows "/", so the range holds every key with that beginning, and uses the index.
        return self._where("source = ? OR (source > ? AND source < ?)", key, f"{key}/", f"{key}0")

    def newest_results(self, owner: str, most: int) -> list[Submission]:
        """Without a walk that is under way."""
        condition = """owner = ? AND problem = '' AND id NOT IN (SELECT submission_id FROM walks)
            ORDER BY created_at DESC LIMIT ?"""
        return self._where(condition, owner, most)

    def count_between(self, owner: str, start: float, end: float) -> int:
        sql = """SELECT count(*) FROM submissions
            WHERE owner = ? AND created_at BETWEEN ? AND ? AND NOT part"""
        return int(self._db.value(sql, owner, start, end))

    def sent_or_written_by(self, user: str, most: int) -> list[Submission]:
        condition = """owner = ? OR id IN (SELECT submission_id FROM authors WHERE user = ?)
            LIMIT ?"""
        return self._where(condition, user, user, most)

    def withheld_before(self, moment: float) -> list[Submission]:
        return self._where("withheld_at < ?", moment)

    def up_to(self, id: int, most: int) -> list[Submission]:
        """The newest first."""
        return self._where("id <= ? ORDER BY id DESC LIMIT ?", id, most)

    def expired(self, before: float, after_id: int, most: int) -> list[Submission]:
        """Old submissions that hold anything besides labelled answers, in order of id."""
        condition = """id > ? AND created_at < ? AND (
                NOT EXISTS (SELECT 1 FROM answers WHERE submission_id = submissions.id)
                    AND NOT EXISTS (SELECT 1 FROM cues WHERE submission_id = submissions.id)
                OR EXISTS (SELECT 1 FROM pieces WHERE submission_id = submissions.id
                    AND scene IS NULL)
                OR EXISTS (SELECT 1 FROM answers a WHERE submission_id = submissions.id
                    AND NOT EXISTS (SELECT 1 FROM labels WHERE answer_id = a.id))
            ) ORDER BY id LIMIT ?"""
        return self._where(condition, after_id, before, most)

    def set_authors(self, id: int, users: Iterable[str]) -> None:
        self._db.write("DELETE FROM authors WHERE submission_id = ?", id)
        sql = "INSERT OR IGNORE INTO authors (submission_id, user) VALUES (?, ?)"
        self._db.write_many(sql, [(id, user) for user in users])

    def authors(self, id: int) -> list[str]:
        return self._db.column("SELECT user FROM authors WHERE submission_id = ?", id)
