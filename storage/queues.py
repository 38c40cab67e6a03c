"""The inbox and the outbox: jobs that outlive the process."""

import json
import math
import threading
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import partial

from storage.connection import Connection
from storage.pauses import Pauses
from storage.table import Table

# A job is also due if it was put off "in the future", which means that the clock was set back.
# The second's margin is for one that was queued between reading the clock and reading the queue.
_DUE = "(due_at <= ?1 OR due_at - delay > ?1 + 1)"


class Priority(IntEnum):
    URGENT = -1
    NORMAL = 0
    BACKGROUND = 1


@dataclass(frozen=True)
class Job:
    kind: str
    lane: str
    payload: str
    created_at: float
    id: int = 0
    priority: Priority = Priority.NORMAL
    revision: int = 0
    attempts: int = 0
    error: str | None = None
    source: str | None = None
    """Set if it holds someone's words."""


class Queue(Table[Job]):
    def __init__(self, db: Connection, name: str, clock: Callable[[], float]) -> None:
        super().__init__(db, name, Job)
        self._clock = clock
        self.has_news = threading.Event()
        """Set when this process has queued a job."""
        self.pauses = Pauses()

    def push(
        self,
        kind: str,
        lane: str,
        payload: str,
        *,
        key: str | None = None,
        delay: float = 0,
        priority: Priority = Priority.NORMAL,
    ) -> int:
        """Jobs with one key merge, and rerun if one arrives mid-run. A failed one starts afresh."""
        sql = f"""INSERT INTO {self.name}
                (key, kind, lane, payload, priority, created_at, due_at, delay)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (key) DO UPDATE SET
                revision = revision + 1,
                priority = min(priority, excluded.priority),
                due_at = min(due_at, excluded.due_at),
                delay = iif(due_at < excluded.due_at, delay, excluded.delay),
                attempts = iif(error IS NULL, attempts, 0),
                created_at = iif(error IS NULL, created_at, excluded.created_at),
                error = NULL
            RETURNING id"""
        now = self._clock()
        with self._db.transaction():
            if lane == key:
                # Whatever it was waiting for, it may now be more pressing or have another way.
                self._db.after_commit(partial(self.pauses.leave_line, lane))
            self._db.after_commit(self.has_news.set)
            times = (now, now + delay, delay)
            return int(self._db.value(sql, key, kind, lane, payload, priority, *times))

    def next_due(self, busy_lanes: Collection[str] = (), background: bool = False) -> Job | None:
        """A job that is waiting to be tried again holds back those behind it in its lane."""
        closed = json.dumps([*busy_lanes, *self.pauses.closed_lanes()])
        priority = "priority > 0" if background else "priority <= 0"
        condition = f"""error IS NULL AND {priority} AND {_DUE}
            AND lane NOT IN (SELECT value FROM json_each(?2))
            AND NOT EXISTS (SELECT 1 FROM {self.name} ahead
                WHERE lane = {self.name}.lane AND attempts > 0 AND error IS NULL
                AND (priority, id) < ({self.name}.priority, {self.name}.id))
            ORDER BY priority, id LIMIT 1"""
        return next(iter(self._matching(condition, self._clock(), closed)), None)

    def seconds_until_more_is_due(self) -> float:
        """Of the work that is waiting only for time to pass. Background work is left out."""
        sql = f"""SELECT min(due_at) - ?1 FROM {self.name}
            WHERE error IS NULL AND priority <= 0 AND due_at > ?1"""
        until_due = self._db.value(sql, self._clock()) or math.inf
        return min(until_due, self.pauses.seconds_until_one_ends())

    def finish(self, job: Job) -> None:
        if not self.delete(id=job.id, revision=job.revision):
            self.update(job.id, attempts=0)

    def wait_in_line(self, job: Job, limit: str, seconds: float) -> None:
        """Each priority has a line of its own, so that what is urgent waits behind nothing."""
        self.pauses.join_line((limit, job.priority), job.lane, job.id, seconds)
        if not self.is_as_it_was(job):
            self.pauses.leave_line(job.lane)

    def is_as_it_was(self, job: Job) -> bool:
        """False if it has been cancelled since it began, or queued again."""
        return self.one(id=job.id, revision=job.revision) is not None

    def postpone(self, job: Job, seconds: float) -> None:
        self.update(
            job.id, due_at=self._clock() + seconds, delay=seconds, attempts=job.attempts + 1
        )

    def fail(self, job: Job, error: str) -> bool:
        """False if it has been cancelled meanwhile, or queued again."""
        sql = f"UPDATE {self.name} SET error = ? WHERE id = ? AND revision = ?"
        return bool(self._db.write(sql, error, job.id, job.revision))

    def failed(self) -> list[Job]:
        return self._matching("error IS NOT NULL ORDER BY id")

    def retry_failed(self) -> int:
        sql = f"""UPDATE {self.name} SET error = NULL, attempts = 0, due_at = 0, created_at = ?
            WHERE error IS NOT NULL"""
        return self._db.write(sql, self._clock())

    def discard_failed(self, before: float) -> int:
        sql = f"DELETE FROM {self.name} WHERE error IS NOT NULL AND created_at < ?"
        return self._db.write(sql, before)

    def has_urgent_work(self, within: float) -> bool:
        condition = f"error IS NULL AND priority <= 0 AND {_DUE} LIMIT 1"
        return bool(self._matching(condition, self._clock() + within))

    def waiting(self) -> int:
        return int(self._db.value(f"SELECT count(*) FROM {self.name} WHERE error IS NULL"))


class Inbox(Queue):
    """Its jobs may hold people's words, so it knows whose, and forgetting can find them."""

    def set_whose(
        self, id: int, owner: str | None, source: str | None, authors: Iterable[str]
    ) -> None:
        self.update(id, owner=owner, source=source)
        self._db.insert("inbox_authors", *({"job_id": id, "user": user} for user in set(authors)))

    def sent_or_written_by(self, user: str) -> list[Job]:
        authored = "SELECT job_id FROM inbox_authors WHERE user = ?1"
        return self._matching(f"owner = ?1 OR id IN ({authored})", user)

    def taken_from(self, key: str) -> list[Job]:
        """Those for this message, and for shortcuts on it, whose sources go on after a slash."""
        return self._matching("source = ?1 OR instr(source, ?1 || '/') = 1", key)
