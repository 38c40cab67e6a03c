"""The inbox and the outbox: jobs that outlive the process."""

import json
import threading
import time
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from storage.connection import Connection

_COLUMNS = "id, kind, lane, payload, created_at, revision, attempts, error"


@dataclass(frozen=True)
class Job:
    id: int
    kind: str
    lane: str
    payload: str
    created_at: float
    revision: int
    attempts: int
    error: str | None


class Queue:
    def __init__(self, db: Connection, name: Literal["inbox", "outbox"]) -> None:
        self._db = db
        self.name = name
        self.stirred = threading.Event()
        """Set when this process queues a job. Whoever then looks waits for the commit."""

    def put(
        self,
        kind: str,
        lane: str,
        payload: str,
        *,
        key: str | None = None,
        delay: float = 0,
        priority: int = 0,
    ) -> None:
        """Jobs with one key merge, and rerun if one arrives mid-run. Low priorities go first."""
        now = time.time()
        self._db.write(
            f"""INSERT INTO {self.name} (key, kind, lane, payload, priority, created_at, due_at)
            VALUES (?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (key) DO UPDATE SET
                revision = revision + 1, due_at = min(due_at, excluded.due_at), error = NULL""",
            *(key, kind, lane, payload, priority, now, now + delay),
        )
        self.stirred.set()

    def next_due(self, skipping_lanes: Collection[str]) -> Job | None:
        return self._db.record(
            Job,
            f"""SELECT {_COLUMNS} FROM {self.name}
            WHERE error IS NULL AND due_at <= ? AND lane NOT IN (SELECT value FROM json_each(?))
            ORDER BY priority, id LIMIT 1""",
            time.time(),
            json.dumps(list(skipping_lanes)),
        )

    def holds(self, job: Job) -> bool:
        return bool(self._db.value(f"SELECT 1 FROM {self.name} WHERE id = ?", job.id))

    def finish(self, job: Job) -> None:
        sql = f"DELETE FROM {self.name} WHERE id = ? AND revision = ?"
        self._db.write(sql, job.id, job.revision)

    def postpone(self, job: Job, seconds: float) -> None:
        sql = f"UPDATE {self.name} SET due_at = ?, attempts = attempts + 1 WHERE id = ?"
        self._db.write(sql, time.time() + seconds, job.id)

    def fail(self, job: Job, error: str) -> None:
        sql = f"UPDATE {self.name} SET error = ? WHERE id = ? AND revision = ?"
        self._db.write(sql, error, job.id, job.revision)

    def failed(self) -> list[Job]:
        sql = f"SELECT {_COLUMNS} FROM {self.name} WHERE error IS NOT NULL ORDER BY id"
        return self._db.records(Job, sql)

    def retry_failed(self) -> int:
        now = time.time()
        return self._db.write(
            f"""UPDATE {self.name} SET error = NULL, attempts = 0, due_at = ?, created_at = ?
            WHERE error IS NOT NULL""",
            *(now, now),
        )

    def discard_failed(self, before: float) -> int:
        sql = f"DELETE FROM {self.name} WHERE error IS NOT NULL AND created_at < ?"
        return self._db.write(sql, before)

    def mentioning(self, text: str) -> list[Job]:
        sql = f"SELECT {_COLUMNS} FROM {self.name} WHERE instr(payload, ?)"
        return self._db.records(Job, sql, text)

    def discard(self, job: Job) -> None:
        self._db.write(f"DELETE FROM {self.name} WHERE id = ?", job.id)

    def has_urgent_work(self, within: float) -> bool:
        sql = f"SELECT 1 FROM {self.name} WHERE error IS NULL AND priority <= 0 AND due_at < ?"
        return bool(self._db.value(f"{sql} LIMIT 1", time.time() + within))

    def waiting(self) -> int:
        return int(self._db.value(f"SELECT count(*) FROM {self.name} WHERE error IS NULL"))
