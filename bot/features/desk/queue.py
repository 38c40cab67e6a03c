"""The readers' queue: what goes into it, and what settles it."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from bot.core import hooks, outbox
from bot.core.election import counted_votes, elect, newest_by_voter
from bot.core.game import Bot, Game
from bot.core.learning import samples_of
from bot.core.results import Result, result_of
from bot.core.runner import EVERY_TICK, chore
from bot.core.timings import DAY
from bot.features.desk.cards import Card, seed, unread
from classifier.reading.evaluation import without
from storage.answers import Answer, Label
from storage.reviews import DISPUTE_RANK, Reason, Review
from storage.submissions import Submission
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
# An answer that a reader asks for beyond the queue comes last. It stays out of the review channel
# for a while, since it is in their DM.
_ASKED_FOR_RANK = 1.0
_ASKED_FOR_WAIT = DAY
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


@hooks.result_given.listen
def _queue(bot: Bot, submission: Submission, results: Sequence[Result]) -> None:
    """Of a submission's new answers, only the one most in doubt, and sometimes a spot check."""
    readable = [result for result in results if result.text and not result.other_language]
    if not bot.readers or not readable or not submission.reviewable:
        return
    is_long = len(bot.store.answers.where(submission_id=submission.id)) >= _ANSWERS_IN_A_LONG_ONE
    queued = _unprompted_reasons(bot, submission)
    if is_long and queued:
        return
    if Reason.SPOT_CHECK not in queued and bot.chance.random() < SPOT_CHECK_SHARE:
        _queue_spot_check(bot, readable)
    best = max(readable, key=worth)
    if is_long:
        is_worth_it = worth(best) >= _WORTH_NEEDED_IN_A_LONG_ONE
        is_wanted = is_worth_it and not _unprompted_reasons(bot, submission)
    else:
        is_wanted = Reason.UNSURE not in queued
    if is_wanted:
        _queue_doubts(bot, best, rank=1 - worth(best))


def _unprompted_reasons(bot: Bot, submission: Submission) -> set[Reason]:
    reviews = bot.store.reviews.of_submission(submission.id)
    return {review.reason for review in reviews if review.reason in _UNPROMPTED}


def _queue_doubts(bot: Bot, result: Result, rank: float) -> None:
    asked = {review.facet for review in bot.store.reviews.where(answer_id=result.answer_id)}
    for facet in doubtful_facets(result):
        if facet not in asked:
            _add(bot, result.answer_id, facet, Reason.UNSURE, rank)


def _queue_spot_check(bot: Bot, results: Sequence[Result]) -> None:
    sure = [
        (result, facet)
        for result in results
        for facet, reading in result.readings.items()
        if reading.sure and reading.claimed and reading.is_from_its_words
        if not result.is_settled(facet)
    ]
    if sure:
        result, facet = bot.chance.choice(sure)
        _add(bot, result.answer_id, facet, Reason.SPOT_CHECK, _SECOND_LOOK_RANK)
        _queue_doubts(bot, result, _IN_PASSING_RANK)


def queue_one_more(bot: Bot) -> int | None:
    """Of the doubtful answers that were not worth a card, queue the least sure. Returns its id."""
    waiting = bot.store.reviews.answers_waiting()
    for answer_id, facets in unread(bot).items():
        if answer_id not in waiting:
            for facet in facets:
                _add(bot, answer_id, facet, Reason.UNSURE, _ASKED_FOR_RANK, _ASKED_FOR_WAIT)
            return answer_id
    return None


def _add(
    bot: Bot, answer_id: int, facet: str, reason: Reason, rank: float, wait: float = 0
) -> None:
    """`wait` keeps it out of the review channel for that many seconds."""
    store, now = bot.store, bot.clock()
    being_asked = any(not question.tap for question in store.questions.where(answer_id=answer_id))
    if being_asked and reason in _UNPROMPTED:
        wait = max(wait, bot.timings.players_head_start)
    store.reviews.add(
        Review(answer_id, facet, reason, rank, store.votes.newest_id(), now, now + wait)
    )
    # An answer has one open card, so a new concern joins that, with its emoji.
    unsettled = store.reviews.where(answer_id=answer_id, settled=False)
    if any(review.dealt for review in unsettled):
        for review in unsettled:
            store.reviews.update(review.id, dealt=True)
    for card in outbox.messages_of(bot, Card, answer_id=answer_id):
        outbox.redraw(bot, card)
        seed(bot, card, only_facet=facet)


@hooks.settled_by_writer.listen
def _drop_what_the_writer_settled(bot: Bot, answer_id: int, facet: str) -> None:
    for review in bot.store.reviews.where(answer_id=answer_id, facet=facet, settled=False):
        if review.reason in _UNPROMPTED:
            _drop(bot, review)


@hooks.votes_changed.listen
def _reconcile(game: Game, answer: Answer) -> None:
    """Open, settle, reopen and drop an answer's reviews to match its votes."""
    reviews, votes = game.store.reviews, game.store.votes.on(answer.id)
    causes = {} if answer.junk else _causes(game, answer, votes)
    for review in reviews.where(answer_id=answer.id):
        cause = (review.facet, review.reason)
        looked_at = _newest_look(votes, review.facet) > review.after_vote
        if review.reason == Reason.READERS_DISAGREE:
            # Saying the same again ends no disagreement.
            looked_at = looked_at and cause not in causes
        if answer.junk or looked_at:
            reviews.update(review.id, settled=True)
        elif cause in causes or not _has_lost_its_cause(game, review):
            reviews.update(review.id, settled=False)
            causes.pop(cause, None)
        else:
            _drop(game, review)
    for (facet, reason), rank in causes.items():
        # Without a list of readers, any two members would seem to be readers who disagree.
        if reason == Reason.DISPUTED or game.readers:
            _add(game, answer.id, facet, reason, rank)
    is_disputed = any(reason == Reason.DISPUTED for _, reason in causes)
    if is_disputed and (result := result_of(game, answer.id)):
        _queue_doubts(game, result, _IN_PASSING_RANK)


def _has_lost_its_cause(bot: Bot, review: Review) -> bool:
    """One that was raised by votes or a label goes when they do."""
    if review.reason == Reason.MODEL_DISAGREES:
        return review.facet not in bot.store.answers.labels(review.answer_id)
    return review.reason in (Reason.DISPUTED, Reason.READERS_DISAGREE)


def _causes(game: Game, answer: Answer, votes: Sequence[Vote]) -> dict[tuple[str, Reason], float]:
    """The reviews that these votes call for, with their ranks."""
    causes: dict[tuple[str, Reason], float] = {}
    for facet in dict.fromkeys(vote.facet for vote in votes):
        disputes = [v.id for v in votes if v.facet == facet and v.kind == VoteKind.DISPUTE]
        if max(disputes, default=0) > _newest_look(votes, facet):
            causes[facet, Reason.DISPUTED] = DISPUTE_RANK
        if _readers_disagree(game, answer, votes, facet):
            causes[facet, Reason.READERS_DISAGREE] = _READERS_DISAGREE_RANK
    return causes


def _readers_disagree(game: Game, answer: Answer, votes: Sequence[Vote], facet: str) -> bool:
    """Whether another category has as many readers behind it as the label has.

    A reader's "all right" is their view, unless they have also given a label.
    """
    theirs = [vote for vote in votes if game.teaches(vote.voter)]
    labels = newest_by_voter(theirs, facet, VoteKind.LABEL)
    if not labels:
        return False
    agreements = newest_by_voter(theirs, facet, VoteKind.CONFIRMATION, VoteKind.APPROVAL)
    views = {vote.voter: vote.category for vote in agreements + labels}
    backers = Counter(game.questionnaire.current_id(answer.scene, facet, x) for x in views.values())
    label = elect(game.questionnaire, answer.scene, labels)[facet].category
    return any(count >= backers[label] for other, count in backers.items() if other != label)


def _newest_look(votes: Sequence[Vote], facet: str) -> int:
    """The id of the newest vote that counts, or of a reader's "all right"."""
    by_readers = [vote for vote in votes if vote.role == Role.READER]
    looks = counted_votes(votes, facet) + newest_by_voter(by_readers, facet, VoteKind.APPROVAL)
    return max((vote.id for vote in looks), default=0)


def _drop(bot: Bot, review: Review) -> None:
    """Its cards go too, unless something else that called for one is left."""
    bot.store.reviews.delete(id=review.id)
    left = bot.store.reviews.where(answer_id=review.answer_id)
    if all(other.rank == _IN_PASSING_RANK and not other.settled for other in left):
        bot.store.reviews.delete(answer_id=review.answer_id)
        for card in outbox.messages_of(bot, Card, answer_id=review.answer_id):
            outbox.withdraw(bot, card)


@chore(every=EVERY_TICK)
def take_second_looks(bot: Bot) -> None:
    """Queue new labels that the model, with their own answer left out, strongly doubts."""
    store = bot.store
    for unchecked in store.answers.unchecked(_LABELS_CHECKED_AT_ONCE) if bot.readers else ():
        with store.snapshot():
            answer, labels = store.answers.get(unchecked.id), store.answers.labels(unchecked.id)
            surprising = _surprising_facets(bot, answer, labels) if answer else ()
        with store.transaction():
            if store.answers.labels(unchecked.id) == labels:
                _queue_second_looks(bot, unchecked.id, set(surprising))


def _surprising_facets(bot: Bot, answer: Answer, labels: Mapping[str, Label]) -> list[str]:
    game = bot.game_of(answer)
    is_private = game.store.submissions.one(id=answer.submission_id, reviewable=False)
    if is_private or not answer.text or answer.scene not in game.questionnaire.scenes:
        return []
    readings = without(game.analyzer, samples_of(answer, labels)).read(answer.scene, answer.text)
    return [
        facet
        for facet, reading in readings.items()
        if facet in labels and labels[facet].category != reading.category
        if reading.claimed and reading.confidence >= _STRONG_DISAGREEMENT
    ]


def _queue_second_looks(bot: Bot, answer_id: int, facets: set[str]) -> None:
    bot.store.answers.mark_checked(answer_id)
    # An answer that has been in the queue has had a close look already, or is about to.
    if bot.store.reviews.where(answer_id=answer_id):
        return
    tapped = {q.facet for q in bot.store.questions.where(answer_id=answer_id) if q.tap}
    for facet in sorted(facets - tapped):
        _add(bot, answer_id, facet, Reason.MODEL_DISAGREES, _SECOND_LOOK_RANK)
