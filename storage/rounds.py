"""Team rounds, their players, and the guesses at whose answer is whose."""

from dataclasses import dataclass
from enum import StrEnum

from storage.table import Table, as_records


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
    game_id: int
    channel: str
    host: str
    """Empty once they have been forgotten."""
    created_at: float
    reveal_at: float | None
    revealed: bool = False
    answers_at: float | None = None
    """When the guessing ends."""
    scored: bool = False
    closed: bool = False
    cancelled: bool = False
    id: int = 0


@dataclass(frozen=True)
class Player:
    round_id: int
    user: str
    stage: Stage = Stage.WALKING
    name: str = ""
    submission_id: int | None = None
    quoted: bool = False
    id: int = 0


@dataclass(frozen=True)
class Guess:
    quoted_player: int
    guesser: str
    correct: bool


@dataclass(frozen=True)
class Score:
    """Fixed when the guessing ends, so that it outlasts the players whose riddles earned it."""

    round_id: int
    user: str
    points: int
    guesses: int


@dataclass(frozen=True)
class TeamPicture:
    round_id: int
    shows: str
    """Its layers, title and groups, one to a line."""
    file_id: str
    alt_text: str


class Rounds(Table[Round]):
    def due(self, now: float) -> list[Round]:
        """Those whose time has come, for the reveal or for the answers."""
        condition = """NOT cancelled
            AND ((NOT revealed AND reveal_at <= ?1) OR (NOT scored AND answers_at <= ?1))"""
        return self._matching(condition, now)

    def guesses(self, id: int) -> list[Guess]:
        sql = "SELECT g.* FROM players JOIN guesses g ON quoted_player = id WHERE round_id = ?"
        return as_records(Guess, self._db.query(sql, id))
