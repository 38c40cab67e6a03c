"""The store as a whole: its parts, and its upkeep."""

import time
from collections.abc import Callable
from pathlib import Path

from classifier.errors import BearTestError
from storage.answers import Answers
from storage.connection import OWNER_ONLY, Connection
from storage.consents import Consents
from storage.counts import StoredCounts
from storage.cues import Cues
from storage.facts import Facts
from storage.labels import Labels
from storage.messages import Messages
from storage.notes import Notes
from storage.pictures import Pictures
from storage.pieces import Pieces
from storage.questions import Questions
from storage.queues import Inbox, Queue
from storage.reviews import Reviews
from storage.rounds import Rounds
from storage.sources import Sources
from storage.statistics import Statistics
from storage.stops import Stops
from storage.submissions import Submissions
from storage.votes import Votes
from storage.walks import Walks

Clock = Callable[[], float]
"""Seconds since 1970."""

# Each try holds up every write, so during a long read most of the time is left to them.
_SECONDS_BETWEEN_FAILED_SCRUBS = 0.1


class Store:
    def __init__(self, path: Path, patience: float = 30, clock: Clock = time.time) -> None:
        """`patience` is how many seconds a write waits for another process's."""
        self.path = path
        self._db = db = Connection(path, patience)
        self._log_holds_erased_text = False
        self._next_scrub = 0.0
        self.transaction = db.transaction
        self.snapshot = db.snapshot
        self.facts = Facts(db)
        self.sources = Sources(db)
        self.submissions = Submissions(db)
        self.pieces = Pieces(db)
        self.answers = Answers(db)
        self.questions = Questions(db)
        self.walks = Walks(db)
        self.votes = Votes(db)
        self.labels = Labels(db)
        self.counts = StoredCounts(db, self.facts)
        self.cues = Cues(db, self.facts)
        self.reviews = Reviews(db)
        self.notes = Notes(db)
        self.consents = Consents(db)
        self.stops = Stops(db)
        self.pictures = Pictures(db)
        self.rounds = Rounds(db)
        self.messages = Messages(db)
        self.statistics = Statistics(db)
        self.inbox = Inbox(db, clock)
        self.outbox = Queue(db, "outbox", clock)

    def prove_writable(self) -> None:
        self.facts.mark_changed("written_at")

    def note_erasure(self) -> None:
        """Ask the next `scrub` to clear the write-ahead log."""
        with self._db.between_transactions():
            self._log_holds_erased_text = True

    def scrub(self, wait: bool = False) -> bool:
        """Clear erased text from the write-ahead log. False if that must be tried again."""
        if not self._log_holds_erased_text:
            return True
        with self._db.between_transactions():
            if self._log_holds_erased_text and (wait or time.monotonic() >= self._next_scrub):
                if self._db.empty_log(wait):
                    self._log_holds_erased_text = False
                else:
                    self._next_scrub = time.monotonic() + _SECONDS_BETWEEN_FAILED_SCRUBS
            return not self._log_holds_erased_text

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
