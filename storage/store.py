"""The store as a whole: its parts, and its upkeep."""

import time
from collections.abc import Callable
from pathlib import Path

from classifier.errors import BearTestError
from classifier.games.samples import TaughtCue
from storage.answers import Answer, Answers, Question, Questions
from storage.connection import Connection
from storage.consents import Consents, StoredConsent
from storage.games import Edit, Edits, Games, StoredGame
from storage.learned import Cues, Facts, StoredCounts
from storage.messages import HomeVisitor, Message, Messages, Picture, Pictures, Reaction, Removal
from storage.queues import Inbox, Queue
from storage.reviews import Note, Review, Reviews
from storage.rounds import Guess, Player, Round, Rounds, Score, TeamPicture
from storage.store_file import OWNER_ONLY
from storage.submissions import Source, Sources, Stop, Submission, Submissions, Walk
from storage.table import Table
from storage.votes import Vote, Votes

Clock = Callable[[], float]
"""Seconds since 1970."""

# Each try holds up every write, so during a long read most of the time is left to them.
_SECONDS_BETWEEN_FAILED_SCRUBS = 0.1


class Store:
    def __init__(self, path: Path, timeout: float = 30, clock: Clock = time.time) -> None:
        """`timeout` is how many seconds a write waits for another process's."""
        self.path = path
        self._db = db = Connection(path, timeout)
        self._log_holds_erased_text = False
        self._next_scrub = 0.0
        self.transaction = db.transaction
        self.snapshot = db.snapshot

        self.games = Games(db, "games", StoredGame)
        self.edits = Edits(db, "edits", Edit)

        self.sources = Sources(db, "sources", Source)
        self.submissions = Submissions(db, "submissions", Submission)
        self.answers = Answers(db, "answers", Answer)
        self.questions = Questions(db, "questions", Question)
        self.walks = Table(db, "walks", Walk)
        self.stops = Table(db, "stops", Stop)

        self.votes = Votes(db, "votes", Vote)
        self.cues = Cues(db, "cues", TaughtCue)
        self.facts = Facts(db)
        self.reviews = Reviews(db, "reviews", Review)
        self.notes = Table(db, "notes", Note)

        self.consents = Consents(db, "consents", StoredConsent)
        self.rounds = Rounds(db, "rounds", Round)
        self.players = Table(db, "players", Player)
        self.guesses = Table(db, "guesses", Guess)
        self.scores = Table(db, "scores", Score)
        self.team_pictures = Table(db, "team_pictures", TeamPicture)

        self.messages = Messages(db, "messages", Message)
        self.reactions = Table(db, "reactions", Reaction)
        self.removals = Table(db, "removals", Removal)
        self.pictures = Pictures(db, "pictures", Picture)
        self.home_visitors = Table(db, "home_visitors", HomeVisitor)
        self.inbox = Inbox(db, "inbox", clock)
        self.outbox = Queue(db, "outbox", clock)

    def counts_of(self, game_id: int) -> StoredCounts:
        return StoredCounts(self._db, game_id)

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
