"""The readers' queue. A review is about one facet, and a card shows all of an answer's."""

from dataclasses import asdict, dataclass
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
    answer_id: int
    facet: str
    reason: Reason
    rank: float
    """The lowest is read first."""
    after_vote: int
    """Only a vote with a higher id settles it, so a second look needs a fresh vote."""
    created_at: float
    not_before: float = 0
    """It stays out of the review channel until then, while the player is asked."""
    dealt: bool = False
    """Whether it is on a card in the review channel."""
    settled: bool = False
    id: int = 0


class Reviews:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def add(self, review: Review) -> None:
        self._db.insert("reviews", **asdict(review) | {"id": None})

    def update(self, id: int, **columns: object) -> None:
        self._db.update("reviews", id, **columns)

    def delete(self, id: int) -> None:
        self._db.delete("reviews", "id = ?", id)

    def of_answer(self, answer_id: int) -> list[Review]:
        sql = "SELECT * FROM reviews WHERE answer_id = ? ORDER BY id"
        return self._db.records(Review, sql, answer_id)

    def of_submission(self, submission_id: int) -> list[Review]:
        sql = """SELECT r.* FROM answers a JOIN reviews r ON answer_id = a.id
            WHERE submission_id = ?"""
        return self._db.quick_records(Review, sql, submission_id)

    def open_disputes(self) -> list[Review]:
        sql = "SELECT * FROM reviews WHERE NOT settled AND rank <= ? ORDER BY id"
        return self._db.records(Review, sql, DISPUTE_RANK)

    def on_open_cards(self) -> list[Review]:
        sql = "SELECT * FROM reviews INDEXED BY reviews_on_cards WHERE dealt AND NOT settled"
        return self._db.records(Review, sql)

    def next_for_the_channel(self, now: float) -> Review | None:
        # One that was made "in the future" is from before the clock was set back.
        sql = """SELECT * FROM reviews WHERE NOT settled AND NOT dealt
            AND (not_before <= ? OR created_at > ?) ORDER BY rank, id LIMIT 1"""
        return self._db.record(Review, sql, now, now)

    def next_for(self, reader: str, now: float) -> Review | None:
        """The most urgent whose answer has no card in this reader's DM that is still open.

        A card is still open if something that was waiting when it was sent is waiting yet.
        """
        sql = """SELECT * FROM reviews r WHERE NOT settled AND NOT EXISTS (
                SELECT 1 FROM messages card JOIN reviews shown USING (answer_id)
                WHERE answer_id = r.answer_id AND kind = 'card' AND destination = ?
                    AND NOT withdrawn AND NOT shown.settled
                    AND (shown.created_at <= coalesce(attempted_at, ?2) OR shown.created_at > ?2)
            ) ORDER BY rank, id LIMIT 1"""
        return self._db.record(Review, sql, reader, now)

    def facets_waiting(self) -> list[tuple[int, str, str]]:
        """The id, scene and facet of every unsettled review."""
        return self._db.rows("""SELECT r.id, scene, facet FROM reviews r
            JOIN answers a ON a.id = answer_id WHERE NOT settled""")
