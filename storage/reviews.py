"""The readers' queue."""

import time
from dataclasses import dataclass
from enum import StrEnum

from storage.connection import Connection

DISPUTE_RANK = -2.0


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
    created_at: float
    dealt: bool
    """Whether it has a card in the review channel."""
    settled: bool


class Reviews:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def add(self, answer_id: int, facet: str, reason: Reason, rank: float) -> int:
        return self._db.insert(
            "reviews",
            answer_id=answer_id,
            facet=facet,
            reason=reason,
            rank=rank,
            after_vote=self._db.value("SELECT coalesce(max(id), 0) FROM votes"),
            created_at=time.time(),
        )

    def get(self, id: int | None) -> Review | None:
        return self._db.record(Review, "SELECT * FROM reviews WHERE id = ?", id)

    def of_answer(self, answer_id: int) -> list[Review]:
        return self._db.records(Review, "SELECT * FROM reviews WHERE answer_id = ?", answer_id)

    def undealt_disputes(self) -> list[Review]:
        sql = "SELECT * FROM reviews WHERE NOT settled AND rank <= ? AND NOT dealt ORDER BY id"
        return self._db.records(Review, sql, DISPUTE_RANK)

    def next_to_deal(self) -> Review | None:
        """The most urgent whose answer is not on an open card already."""
        sql = """SELECT * FROM reviews r WHERE NOT settled AND NOT dealt AND NOT EXISTS (
                SELECT 1 FROM reviews WHERE answer_id = r.answer_id AND dealt AND NOT settled
            ) ORDER BY rank, id LIMIT 1"""
        return self._db.record(Review, sql)

    def next_for(self, reader: str) -> Review | None:
        """The most urgent whose answer is not open in this reader's DM already."""
        sql = """SELECT * FROM reviews r WHERE NOT settled AND NOT EXISTS (
                SELECT 1 FROM reviews other JOIN messages ON review_id = other.id
                WHERE other.answer_id = r.answer_id AND NOT other.settled AND destination = ?
            ) ORDER BY rank, id LIMIT 1"""
        return self._db.record(Review, sql, reader)

    def on_open_cards(self) -> list[Review]:
        sql = "SELECT * FROM reviews INDEXED BY reviews_on_cards WHERE dealt AND NOT settled"
        return self._db.records(Review, sql)

    def set_dealt(self, id: int, dealt: bool) -> None:
        self._db.write("UPDATE reviews SET dealt = ? WHERE id = ?", dealt, id)

    def set_settled(self, id: int, settled: bool) -> None:
        self._db.write("UPDATE reviews SET settled = ? WHERE id = ?", settled, id)

    def delete(self, id: int) -> None:
        self._db.write("DELETE FROM reviews WHERE id = ?", id)

    def facets_waiting(self) -> list[tuple[int, str, str]]:
        """The id, scene and facet of every unsettled review."""
        return self._db.rows("""SELECT r.id, scene, facet FROM reviews r
            JOIN answers a ON a.id = answer_id WHERE NOT settled""")
