"""The readers' queue: what goes into it, and what settles it."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from bot.election import counted_votes, newest_by_voter
from bot.jobs import errands, notices
from bot.jobs.outbox import Outbox
from bot.reports.results import Result
from bot.roles import Roles
from bot.timings import Timings
from classifier.games.samples import Sample
from classifier.reading.analyzer import Analyzer
from classifier.reading.evaluation import without
from classifier.reading.readings import Basis
from storage.answers import Answer
from storage.messages import Message
from storage.queues import Priority
from storage.reviews import DISPUTE_RANK, Reason, Review
from storage.store import Clock, Store
from storage.votes import Role, Vote, VoteKind

SPOT_CHECK_SHARE = 0.1
"""Of submissions. That is 30 checks, enough for a verdict, from 300 of them."""

# A long submission gets one card at most, and for a doubt only if a tap is likelier to change a
# reading than not. benchmarks/reader.py shows what that gives. In a short one any doubt is a large
# part of the result.
_ANSWERS_IN_A_LONG_ONE = 5
_WORTH_NEEDED_IN_A_LONG_ONE = 0.5

_READERS_DISAGREE_RANK = -1.0
# Unsure answers rank from 0 to 1. Second looks fall among them, or a backlog would starve them.
_SECOND_LOOK_RANK = 0.5
# A doubt that is asked about only because its answer has a card for another reason.
_IN_PASSING_RANK = 2.0
_STRONG_DISAGREEMENT = 0.95
# Few, because an import leaves thousands to check.
_LABELS_CHECKED_AT_ONCE = 4
_UNPROMPTED = (Reason.UNSURE, Reason.SPOT_CHECK)


def doubtful_facets(result: Result) -> list[str]:
    facets = result.readings.items()
    return [f for f, reading in facets if reading.doubtful and not result.is_settled(f)]


def worth(result: Result) -> float:
    """The share of the taps on its card that can be expected to change a reading."""
    chances_wrong = [1 - result.readings[facet].confidence for facet in doubtful_facets(result)]
    if not chances_wrong:
        return 0
    corrections = sum(chances_wrong)
    # "All right" takes one more tap, unless every reading is wrong.
    approvals = 1 - math.prod(chances_wrong)
    return corrections / (corrections + approvals)


@dataclass
class Reviewing:
    store: Store
    analyzer: Analyzer
    roles: Roles
    outbox: Outbox
    timings: Timings
    clock: Clock
    chance: random.Random

    def queue(self, submission_id: int, results: Sequence[Result]) -> None:
        """Of a submission's new answers, only the one most in doubt, and sometimes a spot check."""
        submission = self.store.submissions.get(submission_id)
        readable = [result for result in results if result.text and not result.other_language]
        if not self.roles.readers or not readable or not submission or not submission.reviewable:
            return
        is_long = len(self.store.answers.of_submission(submission_id)) >= _ANSWERS_IN_A_LONG_ONE
        queued = self._unprompted_reasons(submission_id)
        if is_long and queued:
            return
        if Reason.SPOT_CHECK not in queued and self.chance.random() < SPOT_CHECK_SHARE:
            self._queue_spot_check(readable)
        best = max(readable, key=worth)
        if is_long:
            has_card = bool(self._unprompted_reasons(submission_id))
            is_wanted = not has_card and worth(best) >= _WORTH_NEEDED_IN_A_LONG_ONE
        else:
            is_wanted = Reason.UNSURE not in queued
        if is_wanted:
            self._queue_doubts(best, rank=1 - worth(best))

    def _unprompted_reasons(self, submission_id: int) -> set[Reason]:
        reviews = self.store.reviews.of_submission(submission_id)
        return {review.reason for review in reviews if review.reason in _UNPROMPTED}

    def _queue_doubts(self, result: Result, rank: float) -> None:
        asked = {review.facet for review in self.store.reviews.of_answer(result.answer_id)}
        for facet in doubtful_facets(result):
            if facet not in asked:
                self._add(result.answer_id, facet, Reason.UNSURE, rank)

    def _queue_spot_check(self, results: Sequence[Result]) -> None:
        sure = [
            (result, facet)
            for result in results
            for facet, reading in result.readings.items()
            if reading.sure and reading.claimed and reading.basis == Basis.WORDS
            if not result.is_settled(facet)
        ]
        if sure:
            result, facet = self.chance.choice(sure)
            self._add(result.answer_id, facet, Reason.SPOT_CHECK, _SECOND_LOOK_RANK)
            self._queue_doubts(result, _IN_PASSING_RANK)

    def _add(self, answer_id: int, facet: str, reason: Reason, rank: float) -> None:
        now, newest_vote = self.clock(), self.store.votes.newest_id()
        being_asked = any(not q.tap for q in self.store.questions.of_answer(answer_id))
        wait = self.timings.players_head_start if being_asked and reason in _UNPROMPTED else 0
        self.store.reviews.add(Review(answer_id, facet, reason, rank, newest_vote, now, now + wait))
        self._join_open_card(answer_id, facet)

    def _join_open_card(self, answer_id: int, facet_id: str) -> None:
        """An answer has one open card, so a new concern joins that, with its emoji."""
        unsettled = [r for r in self.store.reviews.of_answer(answer_id) if not r.settled]
        if any(review.dealt for review in unsettled):
            for review in unsettled:
                self.store.reviews.update(review.id, dealt=True)
        answer = self.store.answers.get(answer_id)
        facet = self.analyzer.questionnaire.facet(answer.scene, facet_id) if answer else None
        for card in self._cards(answer_id):
            self.outbox.redraw(card)
            # The sender leaves out any that the card does not offer.
            for category in facet.categories.values() if facet and card.ts else ():
                seed = errands.Seed(card.id, category.emoji)
                self.outbox.send(seed, "seed", priority=Priority.BACKGROUND)

    def _cards(self, answer_id: int) -> list[Message]:
        return list(filter(notices.Card.is_in, self.store.messages.about_answer(answer_id)))

    def settled_by_writer(self, answer_id: int, facet: str) -> None:
        """What whoever wrote the answer has settled makes no card."""
        for review in self.store.reviews.of_answer(answer_id):
            if review.facet == facet and review.reason in _UNPROMPTED and not review.settled:
                self._drop(review)

    def reconcile(self, answer: Answer, result: Result | None) -> None:
        """Open, settle, reopen and drop an answer's reviews to match its votes."""
        votes = self.store.votes.on(answer.id)
        causes = self._causes(answer, votes)
        for review in self.store.reviews.of_answer(answer.id):
            cause = (review.facet, review.reason)
            looked_at = _newest_look(votes, review.facet) > review.after_vote
            if review.reason == Reason.READERS_DISAGREE:
                # Saying the same again ends no disagreement.
                looked_at = looked_at and cause not in causes
            if answer.junk or looked_at:
                self.store.reviews.update(review.id, settled=True)
            elif cause in causes or not self._has_lost_its_cause(review):
                self.store.reviews.update(review.id, settled=False)
                causes.pop(cause, None)
            else:
                self._drop(review)
        for (facet, reason), rank in causes.items():
            # Without a list of readers, any two members would seem to be readers who disagree.
            if reason == Reason.DISPUTED or self.roles.readers:
                self._add(answer.id, facet, reason, rank)
        if result and any(reason == Reason.DISPUTED for _, reason in causes):
            self._queue_doubts(result, _IN_PASSING_RANK)

    def _has_lost_its_cause(self, review: Review) -> bool:
        """One that was raised by votes or a label goes when they do."""
        if review.reason == Reason.MODEL_DISAGREES:
            return review.facet not in self.store.labels.of(review.answer_id)
        return review.reason in (Reason.DISPUTED, Reason.READERS_DISAGREE)

    def _causes(self, answer: Answer, votes: Sequence[Vote]) -> dict[tuple[str, Reason], float]:
        """The reviews that these votes call for, with their ranks."""
        causes: dict[tuple[str, Reason], float] = {}
        if answer.junk:
            return causes
        for facet in dict.fromkeys(vote.facet for vote in votes):
            disputes = [v.id for v in votes if v.facet == facet and v.kind == VoteKind.DISPUTE]
            if max(disputes, default=0) > _newest_look(votes, facet):
                causes[facet, Reason.DISPUTED] = DISPUTE_RANK
            if self._readers_are_tied(answer, votes, facet):
                causes[facet, Reason.READERS_DISAGREE] = _READERS_DISAGREE_RANK
        return causes

    def _readers_are_tied(self, answer: Answer, votes: Sequence[Vote], facet: str) -> bool:
        views = Counter(
            self.analyzer.questionnaire.current_id(answer.scene, facet, vote.category)
            for vote in newest_by_voter(votes, facet, VoteKind.LABEL)
            if self.roles.teaches(vote.voter)
        )
        leaders = [count for _, count in views.most_common(2)]
        return len(leaders) == 2 and leaders[0] == leaders[1]

    def _drop(self, review: Review) -> None:
        """Its cards go too, unless something else that called for one is left."""
        self.store.reviews.delete(review.id)
        left = self.store.reviews.of_answer(review.answer_id)
        if all(other.rank == _IN_PASSING_RANK and not other.settled for other in left):
            for other in left:
                self.store.reviews.delete(other.id)
            for card in self._cards(review.answer_id):
                self.outbox.withdraw(card)

    def take_second_looks(self) -> None:
        """Queue new labels that the model, with their own answer left out, strongly doubts."""
        if not self.roles.readers:
            return
        for answer_id in self.store.labels.unchecked_answers(_LABELS_CHECKED_AT_ONCE):
            with self.store.snapshot():
                labels = self.store.labels.of(answer_id)
                surprising = self._surprising_facets(self.store.answers.get(answer_id), labels)
            with self.store.transaction():
                if self.store.labels.of(answer_id) == labels:
                    self._queue_second_looks(answer_id, surprising)

    def _queue_second_looks(self, answer_id: int, facets: set[str]) -> None:
        self.store.labels.mark_checked(answer_id)
        tapped = {q.facet for q in self.store.questions.of_answer(answer_id) if q.tap}
        raised = {
            review.facet
            for review in self.store.reviews.of_answer(answer_id)
            if review.reason == Reason.MODEL_DISAGREES or not review.settled
        }
        for facet in sorted(facets - tapped - raised):
            self._add(answer_id, facet, Reason.MODEL_DISAGREES, _SECOND_LOOK_RANK)

    def _surprising_facets(self, answer: Answer | None, labels: dict[str, str]) -> set[str]:
        if not answer or not answer.text or answer.scene not in self.analyzer.questionnaire.scenes:
            return set()
        submission = self.store.submissions.get(answer.submission_id)
        if submission and not submission.reviewable:
            return set()
        blind = without(self.analyzer, [Sample(answer.scene, answer.text, labels)])
        return {
            facet
            for facet, reading in blind.read(answer.scene, answer.text).items()
            if labels.get(facet, reading.category) != reading.category
            and reading.claimed
            and reading.confidence >= _STRONG_DISAGREEMENT
        }


def _newest_look(votes: Sequence[Vote], facet: str) -> int:
    """The id of the newest vote that counts, or of a reader's "all right"."""
    by_readers = [vote for vote in votes if vote.role == Role.READER]
    looks = counted_votes(votes, facet) + newest_by_voter(by_readers, facet, VoteKind.APPROVAL)
    return max((vote.id for vote in looks), default=0)
