"""The readers' queue."""

import time
from dataclasses import dataclass
from enum import StrEnum

from storage.connection import Connection


class Reason(StrEnum):
    DISPUTED = "disputed"
    UNSURE = "unsure"
    SPOT_CHECK = "spot_check"
    READERS_DISAGREE = "readers_disagree"
    MODEL_DISAGREES = "model_disagrees"


@dataclass(frozen=True)
class Review:
    id: int
    answer_id: int
    facet: str
    reason: str
    rank: float
    """The lowest is read first."""
    after_vote: int
    """Only a vote with a higher id settles it, so a second look needs a fresh vote."""
    comment: str
    created_at: float
    dealt: bool
    """Whether a card has been posted for it."""
    settled: bool


class Reviews:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def add(self, answer_id: int, facet: str, reason: Reason, rank: float, comment: str = "") -> int:
        return self._db.insert(
            "reviews",
            answer_id=answer_id,
            facet=facet,
            reason=reason,
            rank=rank,
            after_vote=self._db.value("SELECT coalesce(max(id), 0) FROM votes"),
            comment=comment,
            created_at=time.time(),
        )

    def get(self, id: int | None) -> Review | None:
        return self._db.record(Review, "SELECT * FROM reviews WHERE id = ?", id)

    def of_answer(self, answer_id: int) -> list[Review]:
        return self._db.records(Review, "SELECT * FROM reviews WHERE answer_id = ?", answer_id)

    def first_unsettled(self, dealt: bool, most: int) -> list[Review]:
        sql = "SELECT * FROM reviews WHERE NOT settled AND dealt = ? ORDER BY rank, id LIMIT ?"
        return self._db.records(Review, sql, dealt, most)

    def open_cards(self, destination: str) -> list[Review]:
        sql = """SELECT * FROM reviews r WHERE NOT settled AND dealt = 1
            AND EXISTS (SELECT 1 FROM messages WHERE review_id = r.id AND destination = ?)"""
        return self._db.records(Review, sql, destination)

    def set_dealt(self, id: int, dealt: bool) -> None:
        self._db.write("UPDATE reviews SET dealt = ? WHERE id = ?", dealt, id)

    def set_settled(self, id: int, settled: bool) -> None:
        self._db.write("UPDATE reviews SET settled = ? WHERE id = ?", settled, id)

    def set_comment(self, id: int, comment: str) -> None:
        self._db.write("UPDATE reviews SET comment = ? WHERE id = ?", comment, id)

    def delete(self, id: int) -> None:
        self._db.write("DELETE FROM reviews WHERE id = ?", id)

    def facets_waiting(self) -> list[tuple[int, str, str]]:
        """The id, scene and facet of every unsettled review."""
        return self._db.rows("""SELECT r.id, scene, facet FROM reviews r
            JOIN answers a ON a.id = answer_id WHERE NOT settled""")
