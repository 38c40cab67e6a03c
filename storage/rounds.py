"""Team rounds, their players, and the guesses at whose answer is whose."""

from dataclasses import dataclass
from enum import StrEnum

from storage.connection import Connection


class Stage(StrEnum):
    WALKING = "walking"
    OFFERED = "offered"
    """They have been offered the use of a result that they already had."""
    FINISHED = "finished"
    """They have ended their walk, and have not yet said whether to count it in."""
    PRIVATE = "private"
    COUNTED_IN = "counted_in"


@dataclass(frozen=True)
class Round:
    id: int
    channel: str
    host: str
    """Empty once they have been forgotten."""
    created_at: float
    reveal_at: float | None
    revealed: bool
    answers_at: float | None
    """When the guessing ends."""
    scored: bool
    closed: bool
    cancelled: bool


@dataclass(frozen=True)
class Player:
    id: int
    round_id: int
    user: str
    name: str
    submission_id: int | None
    stage: Stage
    quoted: bool


@dataclass(frozen=True)
class Guess:
    quoted_player: int
    guesser: str
    correct: bool


class Rounds:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def add(self, channel: str, host: str, created_at: float, reveal_at: float | None) -> int:
        times = {"created_at": created_at, "reveal_at": reveal_at}
        return self._db.insert("rounds", channel=channel, host=host, **times)

    def get(self, id: int | None) -> Round | None:
        return self._db.record(Round, "SELECT * FROM rounds WHERE id = ?", id)

    def update(self, id: int, **columns: object) -> None:
        self._db.update("rounds", id, **columns)

    def open_in(self, channel: str) -> Round | None:
        sql = "SELECT * FROM rounds WHERE channel = ? AND NOT closed"
        return self._db.record(Round, sql, channel)

    def hosted_by(self, user: str) -> list[Round]:
        return self._db.records(Round, "SELECT * FROM rounds WHERE host = ?", user)

    def due(self, now: float) -> list[Round]:
        """Those whose time has come, for the reveal or for the answers."""
        sql = """SELECT * FROM rounds WHERE NOT cancelled
            AND ((NOT revealed AND reveal_at <= ?) OR (NOT scored AND answers_at <= ?))"""
        return self._db.records(Round, sql, now, now)

    def _players(self, condition: str, *values: object) -> list[Player]:
        sql = f"SELECT * FROM players WHERE {condition} ORDER BY id"
        return self._db.quick_records(Player, sql, *values)

    def player(self, id: int) -> Player | None:
        return next(iter(self._players("id = ?", id)), None)

    def players(self, round_id: int) -> list[Player]:
        return self._players("round_id = ?", round_id)

    def played_by(self, user: str) -> list[Player]:
        return self._players("user = ?", user)

    def using(self, submission_id: int) -> list[Player]:
        return self._players("submission_id = ?", submission_id)

    def add_player(self, round_id: int, user: str) -> int:
        return self._db.insert("players", round_id=round_id, user=user, stage=Stage.WALKING)

    def update_player(self, id: int, **columns: object) -> None:
        self._db.update("players", id, **columns)

    def remove_player(self, id: int) -> None:
        self._db.delete("players", "id = ?", id)

    def guess(self, guess: Guess) -> None:
        sql = "INSERT OR REPLACE INTO guesses (quoted_player, guesser, correct) VALUES (?, ?, ?)"
        self._db.write(sql, guess.quoted_player, guess.guesser, guess.correct)

    def guesses(self, round_id: int) -> list[Guess]:
        sql = "SELECT g.* FROM players JOIN guesses g ON quoted_player = id WHERE round_id = ?"
        return self._db.records(Guess, sql, round_id)

    def guesses_by(self, user: str) -> list[Guess]:
        return self._db.records(Guess, "SELECT * FROM guesses WHERE guesser = ?", user)

    def remove_guesses_by(self, user: str) -> list[int]:
        """Returns the rounds that they were in."""
        sql = """SELECT DISTINCT round_id FROM guesses JOIN players ON id = quoted_player
            WHERE guesser = ?"""
        rounds = self._db.column(sql, user)
        self._db.delete("guesses", "guesser = ?", user)
        return rounds
