"""The sums behind "Can I stop reading these?"."""

from typing import NamedTuple

from storage.connection import Connection
from storage.reviews import Reason
from storage.votes import VoteKind

_MONDAY = "date(created_at, 'unixepoch', 'weekday 0', '-6 days')"


class Week(NamedTuple):
    monday: str
    submissions: int
    answers: int
    unaided: int
    """Answers with no doubtful reading, no dispute and no correction."""


class FacetRecord(NamedTuple):
    scene: str
    facet: str
    readings: int
    doubtful: int
    corrected: int
    either: int


class Statistics:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def weeks(self) -> list[Week]:
        sql = f"""SELECT {_MONDAY}, count(DISTINCT s.id), count(*), sum(NOT (
                EXISTS (SELECT 1 FROM readings WHERE answer_id = a.id AND doubtful)
                OR EXISTS (SELECT 1 FROM labels WHERE answer_id = a.id AND corrects)
                OR EXISTS (SELECT 1 FROM votes WHERE answer_id = a.id AND kind = ?)))
            FROM submissions s JOIN answers a ON submission_id = s.id GROUP BY 1 ORDER BY 1"""
        return self._db.records(Week, sql, VoteKind.DISPUTE)

    def spot_checks(self) -> dict[str, tuple[int, int]]:
        """For each week, how many spot checks have a label, and how many of those agreed."""
        sql = f"""SELECT {_MONDAY}, count(*), sum(NOT corrects)
            FROM reviews JOIN labels USING (answer_id, facet) WHERE reason = ? GROUP BY 1"""
        return {week: (n, agreed) for week, n, agreed in self._db.rows(sql, Reason.SPOT_CHECK)}

    def queue(self) -> tuple[int, float | None]:
        """How many answers wait for a reader, and since when the oldest has."""
        sql = "SELECT count(DISTINCT answer_id), min(created_at) FROM reviews WHERE NOT settled"
        size, since = self._db.rows(sql)[0]
        return size, since

    def facets(self) -> list[FacetRecord]:
        sql = """SELECT scene, facet, count(*), sum(doubtful), sum(corrects IS 1),
                sum(doubtful OR corrects IS 1)
            FROM readings JOIN answers a ON a.id = answer_id
            LEFT JOIN labels USING (answer_id, facet) GROUP BY 1, 2"""
        return self._db.records(FacetRecord, sql)
