"""Votes: with the answers, the record from which labels and counts follow."""

from dataclasses import dataclass
from enum import StrEnum

from storage.connection import Connection


class VoteKind(StrEnum):
    LABEL = "label"
    CONFIRMATION = "confirmation"
    DISPUTE = "dispute"
    """From someone who does not teach. It only sends the answer to review."""


@dataclass(frozen=True)
class Vote:
    answer_id: int
    facet: str
    category: str
    kind: str
    voter: str
    via: str
    """The reaction, form or file that it came by. Withdrawing that withdraws the vote."""
    at: float
    comment: str = ""
    id: int = 0


_COLUMNS = "answer_id, facet, category, kind, voter, via, at, comment"


class Votes:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def cast(self, vote: Vote) -> int:
        """It replaces the person's earlier vote by the same route, and gets a new id."""
        sql = f"""INSERT OR REPLACE INTO votes ({_COLUMNS})
            VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id"""
        fields = (vote.answer_id, vote.facet, vote.category, vote.kind, vote.voter, vote.via)
        with self._db.transaction():
            return int(self._db.value(sql, *fields, vote.at, vote.comment))

    def withdraw(self, vote: Vote) -> None:
        self._db.write("DELETE FROM votes WHERE id = ?", vote.id)

    def on(self, answer_id: int) -> list[Vote]:
        """Oldest first, in an order that does not depend on how the events arrived."""
        sql = f"SELECT {_COLUMNS}, id FROM votes WHERE answer_id = ? ORDER BY at, voter, via"
        return self._db.records(Vote, sql, answer_id)

    def erase_comments_by(self, voter: str) -> list[int]:
        """Returns the answers that they were on."""
        sql = "UPDATE votes SET comment = '' WHERE voter = ? AND comment != '' RETURNING answer_id"
        with self._db.transaction():
            return self._db.column(sql, voter)

    def voted_answers(self, after: int, most: int) -> list[int]:
        sql = "SELECT DISTINCT answer_id FROM votes WHERE answer_id > ? ORDER BY answer_id LIMIT ?"
        return self._db.column(sql, after, most)

    def categories_in_use(self) -> list[tuple[str, str, str, int]]:
        """Each scene, facet and category that teaching votes or taught cues name, and how often."""
        return self._db.rows(
            """SELECT scene, facet, category, count(*) FROM (
                SELECT scene, facet, category FROM votes JOIN answers a ON a.id = answer_id
                WHERE kind != ?
                UNION ALL SELECT scene, facet, category FROM cues
            ) GROUP BY 1, 2, 3""",
            VoteKind.DISPUTE,
        )
