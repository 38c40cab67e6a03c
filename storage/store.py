"""The store as a whole: its parts, its lock, and its upkeep."""

import threading
import time
from pathlib import Path

from classifier.errors import BearTestError
from storage.answers import Answers
from storage.connection import OWNER_ONLY, Connection
from storage.counts import StoredCounts
from storage.cues import Cues
from storage.labels import Labels
from storage.messages import Messages
from storage.queues import Queue
from storage.reviews import Reviews
from storage.statistics import Statistics
from storage.submissions import Submissions
from storage.votes import Votes


class Store:
    def __init__(self, path: Path, patience: float = 30) -> None:
        """`patience` is how many seconds a write waits for another process's."""
        self.path = path
        self._db = db = Connection(path, patience)
        self._log_holds_erased_text = threading.Event()
        self.transaction = db.transaction
        self.snapshot = db.snapshot
        self.submissions = Submissions(db)
        self.answers = Answers(db)
        self.votes = Votes(db)
        self.labels = Labels(db)
        self.counts = StoredCounts(db)
        self.cues = Cues(db)
        self.reviews = Reviews(db)
        self.messages = Messages(db)
        self.statistics = Statistics(db)
        self.inbox = Queue(db, "inbox")
        self.outbox = Queue(db, "outbox")

    def fact(self, key: str) -> str | None:
        value: str | None = self._db.value("SELECT value FROM facts WHERE key = ?", key)
        return value

    def set_fact(self, key: str, value: str) -> None:
        self._db.write("INSERT OR REPLACE INTO facts VALUES (?, ?)", key, value)

    def prove_writable(self) -> None:
        self.set_fact("written_at", str(time.time()))

    def note_erasure(self) -> None:
        """Ask the next `scrub` to clear the write-ahead log."""
        self._log_holds_erased_text.set()

    def scrub(self, wait: bool = False) -> bool:
        """Clear erased text from the write-ahead log. False if that must be tried again."""
        if not self._log_holds_erased_text.is_set():
            return True
        self._log_holds_erased_text.clear()
        done = False
        try:
            done = self._db.empty_log(wait)
        finally:
            if not done:
                self.note_erasure()
        return done

    def damage(self) -> list[str]:
        faults = [fault for fault in self._db.column("PRAGMA integrity_check") if fault != "ok"]
        orphans = self._db.column("PRAGMA foreign_key_check")
        return faults + [f"{table} refers to a missing row" for table in sorted(set(orphans))]

    def is_private(self) -> bool:
        return not self.path.stat().st_mode & 0o777 & ~OWNER_ONLY

    def back_up(self, path: Path) -> None:
        if path.exists():
            raise BearTestError(f"{path} exists already. Choose a new name for the backup.")
        try:
            self._db.copy_to(path)
        except BaseException:
            if path.is_file():
                path.unlink()
            raise

    def close(self) -> None:
        self._db.close()
