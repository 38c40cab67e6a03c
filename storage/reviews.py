"""The readers' queue and notes, and the sums behind "Can I stop reading these?"."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from storage.messages import Message
from storage.table import Table, as_records
from storage.votes import RANKED_VOTES, VoteKind

DISPUTE_RANK = -2.0
_MONDAY = "date(created_at, 'unixepoch', 'weekday 0', '-6 days')"
_COUNTED = "submission_id NOT IN (SELECT submission_id FROM walks)"
# The reviews of a game that is not on offer wait, unseen, for its return.
_WAITING = """NOT settled AND (SELECT on_offer FROM answers JOIN games ON games.id = game_id
    WHERE answers.id = reviews.answer_id)"""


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


@dataclass(frozen=True)
class Note:
    """A reader's personal note. Each reader has at most one on a submission."""

    submission_id: int
    author: str
    text: str


@dataclass(frozen=True)
class Week:
    monday: str
    submissions: int
    answers: int
    unaided: int
    """Answers with no doubtful reading, no dispute and no correction, and that are not junk."""


@dataclass(frozen=True)
class FacetRecord:
    scene: str
    facet: str
    readings: int
    doubtful: int
    corrected: int
    either: int


@dataclass(frozen=True)
class VoterRecord:
    voter: str
    on_sure: int
    """Their votes on readings that were marked sure."""
    against_sure: int


class Reviews(Table[Review]):
    """A review is about one facet, and a card shows all of an answer's."""

    def of_submission(self, id: int) -> list[Review]:
        return self._matching("answer_id IN (SELECT id FROM answers WHERE submission_id = ?)", id)

    def open_disputes(self) -> list[Review]:
        return self._matching(f"{_WAITING} AND rank <= ? ORDER BY id", DISPUTE_RANK)

    def on_open_cards(self) -> list[Review]:
        sql = f"SELECT * FROM reviews INDEXED BY reviews_on_cards WHERE dealt AND {_WAITING}"
        return as_records(Review, self._db.query(sql))

    def next_for_the_channel(self, now: float) -> Review | None:
        # One that was made "in the future" is from before the clock was set back.
        condition = f"""{_WAITING} AND NOT dealt AND (not_before <= ?1 OR created_at > ?1)
            ORDER BY rank, id LIMIT 1"""
        return next(iter(self._matching(condition, now)), None)

    def next_for(self, reader: str, now: float) -> Review | None:
        """The most urgent whose answer has no card in this reader's DM that is still open.

        A card is still open if something that was waiting when it was sent is waiting yet.
        """
        condition = f"""{_WAITING} AND NOT EXISTS (
                SELECT 1 FROM messages card JOIN reviews shown USING (answer_id)
                WHERE answer_id = reviews.answer_id AND kind = 'card' AND destination = ?1
                    AND NOT withdrawn AND NOT shown.settled
                    AND (shown.created_at <= coalesce(attempted_at, ?2) OR shown.created_at > ?2)
            ) ORDER BY rank, id LIMIT 1"""
        return next(iter(self._matching(condition, reader, now)), None)

    def facets_waiting(self, game_id: int) -> list[tuple[int, str, str]]:
        """The id, scene and facet of every unsettled review."""
        sql = """SELECT r.id, scene, facet FROM reviews r
            JOIN answers a ON a.id = answer_id WHERE NOT settled AND game_id = ?"""
        return self._db.rows(sql, game_id)

    def weeks(self, game_id: int) -> list[Week]:
        sql = f"""SELECT {_MONDAY} AS monday, count(DISTINCT s.id) AS submissions,
                count(*) AS answers, sum(NOT (
                    junk OR other_language
                    OR EXISTS (SELECT 1 FROM readings WHERE answer_id = a.id AND doubtful)
                    OR EXISTS (SELECT 1 FROM labels WHERE answer_id = a.id AND corrects)
                    OR EXISTS (SELECT 1 FROM questions q JOIN readings r USING (answer_id, facet)
                        WHERE answer_id = a.id AND tap != category)
                    OR EXISTS (SELECT 1 FROM votes
                        WHERE answer_id = a.id AND kind = ? AND NOT revoked)
                )) AS unaided
            FROM submissions s JOIN answers a ON submission_id = s.id
            WHERE {_COUNTED} AND a.game_id = ? GROUP BY 1 ORDER BY 1"""
        return as_records(Week, self._db.query(sql, VoteKind.DISPUTE, game_id))

    def spot_checks(self, game_id: int) -> dict[str, tuple[int, int]]:
        """For each week, how many spot checks have a label, and how many of those agreed."""
        sql = f"""SELECT {_MONDAY}, count(*), sum(NOT corrects)
            FROM reviews JOIN labels USING (answer_id, facet) JOIN answers a ON a.id = answer_id
            WHERE reason = ? AND game_id = ? GROUP BY 1"""
        rows = self._db.rows(sql, Reason.SPOT_CHECK, game_id)
        return {week: (n, agreed) for week, n, agreed in rows}

    def backlog(self, game_id: int) -> tuple[int, float | None]:
        """How many answers wait for a reader, and since when the oldest has."""
        sql = """SELECT count(DISTINCT answer_id), min(created_at) FROM reviews
            JOIN answers a ON a.id = answer_id WHERE NOT settled AND game_id = ?"""
        size, since = self._db.rows(sql, game_id)[0]
        return size, since

    def unread(self, facets: Sequence[str]) -> dict[int, list[str]]:
        """By answer, the doubtful facets that nobody has settled, whether or not they are queued.

        The least sure comes first. It covers only what readers may see, and only these `facets`,
        which are named like "1.forest.light", beginning with their game's id.
        """
        sql = f"""SELECT a.id, facet FROM readings r JOIN answers a ON a.id = answer_id
            JOIN submissions s ON s.id = submission_id
            WHERE doubtful AND reviewable AND NOT junk AND NOT other_language AND {_COUNTED}
                AND a.game_id || '.' || scene || '.' || facet IN (SELECT value FROM json_each(?))
                AND NOT EXISTS (SELECT 1 FROM votes
                    WHERE answer_id = a.id AND facet = r.facet AND kind NOT IN (?, ?)
                        AND NOT revoked)
                AND NOT EXISTS (SELECT 1 FROM questions
                    WHERE answer_id = a.id AND facet = r.facet AND tap IS NOT NULL)
            ORDER BY confidence, a.id"""
        unread: dict[int, list[str]] = {}
        for id, facet in self._db.rows(
            sql, json.dumps(facets), VoteKind.DISPUTE, VoteKind.OWN_WORD
        ):
            unread.setdefault(id, []).append(facet)
        return unread

    def answers_waiting(self) -> set[int]:
        return set(self._db.column(f"SELECT answer_id FROM reviews WHERE {_WAITING}"))

    def open_on_cards_up_to(self, card: Message) -> set[int]:
        """The answers on this card, and on the open ones above it in the same place."""
        sql = """SELECT answer_id FROM messages
            WHERE lane = ? AND kind = 'card' AND NOT withdrawn
                AND answer_id IN (SELECT answer_id FROM reviews WHERE NOT settled)
            GROUP BY answer_id HAVING max(id) <= ?"""
        return set(self._db.column(sql, card.lane, card.id))

    def facets(self, game_id: int) -> list[FacetRecord]:
        sql = f"""SELECT scene, facet, count(*) AS readings, sum(doubtful) AS doubtful,
                sum(corrects IS 1) AS corrected, sum(doubtful OR corrects IS 1) AS either
            FROM readings JOIN answers a ON a.id = answer_id
            LEFT JOIN labels USING (answer_id, facet)
            WHERE submission_id IS NOT NULL AND NOT junk AND NOT other_language AND {_COUNTED}
                AND game_id = ?
            GROUP BY 1, 2"""
        return as_records(FacetRecord, self._db.query(sql, game_id))

    def voters(self, game_id: int) -> list[VoterRecord]:
        """Those who have corrected a sure reading, with the most corrections first."""
        sql = f"""{RANKED_VOTES}
            SELECT voter, count(*) AS on_sure, sum(v.category != r.category) AS against_sure
            FROM ranked v JOIN readings r USING (answer_id, facet)
            JOIN answers a ON a.id = answer_id
            WHERE place = 1 AND NOT revoked AND NOT junk AND sure AND r.category != 'unstated'
                AND game_id = ?
            GROUP BY 1 HAVING against_sure > 0 ORDER BY against_sure DESC, voter"""
        return as_records(VoterRecord, self._db.query(sql, game_id))
