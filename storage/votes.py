"""Votes: with the answers, the record from which labels and counts follow."""

from dataclasses import dataclass
from enum import StrEnum

from storage.connection import Connection

# The routes by which a vote comes, besides a reaction and an import.
BY_FORM = "form"
BY_APPROVAL = "all right"
BY_OBJECTION = "not me"
BY_TAP = "tap"
BY_TYPING = "typed"

# A route holds one vote on a facet, and "all right" is both a confirmation and an approval.
_APPROVING = " (approving)"


class VoteKind(StrEnum):
    LABEL = "label"
    CONFIRMATION = "confirmation"
    DISPUTE = "dispute"
    """From someone who does not teach. It only sends the answer to review."""
    APPROVAL = "approval"
    """Agreement that teaches nothing: a reader's "all right", or the writer's tick on a silence."""
    OWN_WORD = "own_word"
    """A tap or a typed correction that sets the writer's result, and teaches nothing."""


class Role(StrEnum):
    """What the voter was to the answer when they voted."""

    READER = "reader"
    """Or whoever runs the bot, by an import or in a terminal."""
    WRITER = "writer"
    MEMBER = "member"


@dataclass(frozen=True)
class Vote:
    answer_id: int
    facet: str
    category: str
    kind: VoteKind
    voter: str
    role: Role
    via: str
    """The reaction, form or file that it came by. Withdrawing that withdraws the vote."""
    at: float
    comment: str = ""
    revoked: bool = False
    id: int = 0

    def is_by(self, via: str) -> bool:
        return self.via in (via, via + _APPROVING)


@dataclass(frozen=True)
class Lesson:
    """A person's teaching vote, beside what the bot had read."""

    voter: str
    scene: str
    facet: str
    category: str
    read_as: str | None
    against_sure: bool
    revoked: bool


class Votes:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def cast(self, vote: Vote) -> int:
        """It replaces the person's earlier vote by the same route, and gets a new id."""
        sql = """INSERT OR REPLACE INTO votes
            (answer_id, facet, category, kind, voter, role, via, at, comment)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id"""
        via = vote.via + _APPROVING if vote.kind == VoteKind.APPROVAL else vote.via
        fields = (vote.answer_id, vote.facet, vote.category, vote.kind, vote.voter, vote.role)
        with self._db.transaction():
            return int(self._db.value(sql, *fields, via, vote.at, vote.comment))

    def withdraw(self, vote: Vote) -> None:
        self._db.delete("votes", "id = ?", vote.id)

    def cast_by(self, answer_id: int, voter: str, via: str) -> list[Vote]:
        """Revoked ones too, so that one that is then withdrawn cannot be restored."""
        sql = "SELECT * FROM votes WHERE answer_id = ? AND voter = ? AND via IN (?, ?)"
        return self._db.records(Vote, sql, answer_id, voter, via, via + _APPROVING)

    def on(self, answer_id: int) -> list[Vote]:
        """Oldest first, in an order that does not depend on how the events arrived."""
        sql = "SELECT * FROM votes WHERE answer_id = ? AND NOT revoked ORDER BY at, voter, via"
        return self._db.quick_records(Vote, sql, answer_id)

    def on_submission(self, submission_id: int) -> list[Vote]:
        sql = """SELECT v.* FROM answers a JOIN votes v ON answer_id = a.id
            WHERE submission_id = ? AND NOT revoked ORDER BY at, voter, via"""
        return self._db.quick_records(Vote, sql, submission_id)

    def by_voter(self, voter: str) -> list[Vote]:
        return self._db.records(Vote, "SELECT * FROM votes WHERE voter = ? ORDER BY id", voter)

    def newest_id(self) -> int:
        return int(self._db.value("SELECT coalesce(max(id), 0) FROM votes"))

    def set_comment(self, vote: Vote, comment: str) -> None:
        self._db.update("votes", vote.id, comment=comment)

    def erase_comments_by(self, voter: str) -> list[int]:
        """Returns the answers that they were on."""
        sql = "UPDATE votes SET comment = '' WHERE voter = ? AND comment != '' RETURNING answer_id"
        with self._db.transaction():
            return self._db.column(sql, voter)

    def answers_voted_on_by(self, voter: str) -> list[int]:
        return self._db.column("SELECT DISTINCT answer_id FROM votes WHERE voter = ?", voter)

    def set_revoked(self, answer_id: int, voter: str, revoked: bool) -> int:
        """Returns how many votes that changed. An approval is only half of an "all right"."""
        sql = """UPDATE votes SET revoked = ?1
            WHERE answer_id = ?2 AND voter = ?3 AND revoked != ?1 AND kind != ?4 RETURNING kind"""
        with self._db.transaction():
            kinds = self._db.column(sql, revoked, answer_id, voter, VoteKind.OWN_WORD)
        return len([kind for kind in kinds if kind != VoteKind.APPROVAL])

    def lessons(self) -> list[Lesson]:
        """Oldest first, without imported labels or a confirmation that its voter overruled."""
        sql = """SELECT voter, scene, v.facet, v.category, r.category AS read_as, revoked,
                coalesce(sure AND r.category NOT IN (v.category, 'unstated'), 0) AS against_sure
            FROM votes v JOIN answers a ON a.id = v.answer_id
            LEFT JOIN readings r USING (answer_id, facet)
            WHERE voter != '' AND (kind = ?1 OR kind = ?2 AND NOT EXISTS (SELECT 1 FROM votes
                WHERE answer_id = a.id AND facet = v.facet AND voter = v.voter AND kind = ?1))
            ORDER BY v.id"""
        return self._db.records(Lesson, sql, VoteKind.LABEL, VoteKind.CONFIRMATION)

    def voted_answers(self, after: int, most: int) -> list[int]:
        sql = "SELECT DISTINCT answer_id FROM votes WHERE answer_id > ? ORDER BY answer_id LIMIT ?"
        return self._db.column(sql, after, most)

    def count_voted_answers(self) -> int:
        return int(self._db.value("SELECT count(DISTINCT answer_id) FROM votes"))

    def categories_in_use(self) -> list[tuple[str, str, str, int]]:
        """Each scene, facet and category that teaching votes or taught cues name, and how often."""
        return self._db.rows(
            """SELECT scene, facet, category, count(*) FROM (
                SELECT scene, facet, category FROM votes JOIN answers a ON a.id = answer_id
                WHERE kind IN (?, ?)
                UNION ALL SELECT scene, facet, category FROM cues
            ) GROUP BY 1, 2, 3""",
            VoteKind.LABEL,
            VoteKind.CONFIRMATION,
        )
