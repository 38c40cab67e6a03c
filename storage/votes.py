"""Votes: with the answers, the record from which labels and counts follow."""

from dataclasses import dataclass, replace
from enum import StrEnum

from storage.table import Table, as_records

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


RANKED_VOTES = f"""WITH ranked AS (
    SELECT *, row_number() OVER (
        PARTITION BY answer_id, facet, voter
        ORDER BY revoked, kind = '{VoteKind.LABEL}' DESC, at DESC
    ) AS place
    FROM votes WHERE voter != '' AND kind IN ('{VoteKind.LABEL}', '{VoteKind.CONFIRMATION}'))"""
"""People's teaching votes. Of one person's on a facet, only that in first place is counted."""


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
    game: str
    scene: str
    facet: str
    category: str
    read_as: str | None
    against_sure: bool
    revoked: bool


class Votes(Table[Vote]):
    def cast(self, vote: Vote) -> Vote:
        """It replaces the person's earlier vote by the same route, and gets a new id."""
        via = vote.via + _APPROVING if vote.kind == VoteKind.APPROVAL else vote.via
        self.delete(answer_id=vote.answer_id, facet=vote.facet, voter=vote.voter, via=via)
        return self.add(replace(vote, via=via))

    def on(self, answer_id: int) -> list[Vote]:
        """Oldest first, in an order that does not depend on how the events arrived."""
        return self._matching("answer_id = ? AND NOT revoked ORDER BY at, voter, via", answer_id)

    def on_submission(self, id: int) -> list[Vote]:
        condition = """answer_id IN (SELECT id FROM answers WHERE submission_id = ?)
            AND NOT revoked ORDER BY at, voter, via"""
        return self._matching(condition, id)

    def with_comments_by(self, voter: str) -> list[Vote]:
        return self._matching("voter = ? AND comment != ''", voter)

    def lessons(self) -> list[Lesson]:
        """Oldest first."""
        sql = f"""{RANKED_VOTES}
            SELECT voter, name AS game, scene, v.facet, v.category, r.category AS read_as, revoked,
                coalesce(sure AND r.category NOT IN (v.category, 'unstated'), 0) AS against_sure
            FROM ranked v JOIN answers a ON a.id = v.answer_id JOIN games g ON g.id = game_id
            LEFT JOIN readings r USING (answer_id, facet)
            WHERE place = 1 AND NOT junk ORDER BY v.id"""
        return as_records(Lesson, self._db.query(sql))

    def categories_in_use(self, game_id: int) -> list[tuple[str, str, str, int]]:
        """Each scene, facet and category that teaching votes or taught cues name, and how often."""
        sql = """SELECT scene, facet, category, count(*) FROM (
                SELECT game_id, scene, facet, category
                FROM votes JOIN answers a ON a.id = answer_id WHERE kind IN (?, ?)
                UNION ALL SELECT game_id, scene, facet, category FROM cues
            ) WHERE game_id = ? GROUP BY 1, 2, 3"""
        return self._db.rows(sql, VoteKind.LABEL, VoteKind.CONFIRMATION, game_id)
