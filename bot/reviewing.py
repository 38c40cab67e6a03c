"""The readers' queue: what goes into it, what settles it, and who is shown it."""

from collections.abc import Mapping, Sequence
from itertools import islice

from bot import outgoing
from bot.core import Core
from bot.election import counted_votes, newest_by_voter
from classifier.evaluation import without
from classifier.readings import Basis, Reading
from classifier.samples import Sample
from storage.answers import Answer
from storage.messages import Kind
from storage.reviews import DISPUTE_RANK, Reason, Review
from storage.votes import Vote, VoteKind

MOST_OPEN_CARDS = 10
SPOT_CHECK_SHARE = 0.05

# An unsure reading's rank is its confidence. Spot checks fall among the lower ones, or a
# backlog would starve them.
_SPOT_CHECK_RANKS = (0.35, 0.75)
_READERS_DISAGREE_RANK = -1.0
_MODEL_DISAGREES_RANK = 0.5
_STRONG_DISAGREEMENT = 0.95
# Few, because replies wait meanwhile, and an import leaves thousands to check.
_LABELS_CHECKED_AT_ONCE = 4


def queue_new(core: Core, answer: Answer, readings: Mapping[str, Reading]) -> None:
    if not core.settings.readers:
        return
    reviews = core.store.reviews
    if doubts := [(r.confidence, facet) for facet, r in readings.items() if r.doubtful]:
        confidence, facet = min(doubts)
        reviews.add(answer.id, facet, Reason.UNSURE, confidence)
    for facet, reading in readings.items():
        checkable = reading.sure and reading.claimed and reading.basis == Basis.WORDS
        if checkable and core.chance.random() < SPOT_CHECK_SHARE:
            rank = core.chance.uniform(*_SPOT_CHECK_RANKS)
            reviews.add(answer.id, facet, Reason.SPOT_CHECK, rank)


def reconcile(core: Core, answer: Answer) -> None:
    """Open, settle, reopen and drop an answer's reviews to match its votes."""
    store = core.store
    votes = store.votes.on(answer.id)
    wanted = _concerns(core, answer, votes)
    for review in store.reviews.of_answer(answer.id):
        settled = bool(answer.junk) or _newest_lesson(votes, review.facet) > review.after_vote
        concern = (review.facet, Reason(review.reason))
        if not settled and concern not in wanted and _needs_a_cause(core, review):
            _drop(core, review)
            continue
        store.reviews.set_settled(review.id, settled)
        # Readers are asked about their disagreement once. A fresh dispute is always heard.
        if not settled or review.reason == Reason.READERS_DISAGREE:
            wanted.pop(concern, None)
    for (facet, reason), rank in wanted.items():
        store.reviews.add(answer.id, facet, reason, rank)
    for card in store.messages.cards_for_answer(answer.id):
        outgoing.refresh(core, card)


def _needs_a_cause(core: Core, review: Review) -> bool:
    """Whether it was raised by votes or a label, and goes when they do."""
    if review.reason == Reason.MODEL_DISAGREES:
        return review.facet not in core.store.labels.of(review.answer_id)
    return review.reason in (Reason.DISPUTED, Reason.READERS_DISAGREE)


def _concerns(core: Core, answer: Answer, votes: Sequence[Vote]) -> dict[tuple[str, Reason], float]:
    concerns: dict[tuple[str, Reason], float] = {}
    if answer.junk or not core.settings.readers:
        return concerns
    for facet in dict.fromkeys(vote.facet for vote in votes):
        disputes = [v.id for v in votes if v.facet == facet and v.kind == VoteKind.DISPUTE]
        if max(disputes, default=0) > _newest_lesson(votes, facet):
            concerns[facet, Reason.DISPUTED] = DISPUTE_RANK
        views = {
            core.questionnaire.current_id(answer.scene, facet, vote.category)
            for vote in newest_by_voter(votes, facet, VoteKind.LABEL)
            if core.is_reader(vote.voter)
        }
        if len(views) > 1:
            concerns[facet, Reason.READERS_DISAGREE] = _READERS_DISAGREE_RANK
    return concerns


def _newest_lesson(votes: Sequence[Vote], facet: str) -> int:
    return max((vote.id for vote in counted_votes(votes, facet)), default=0)


def _drop(core: Core, review: Review) -> None:
    for card in core.store.messages.cards_for_answer(review.answer_id):
        if card.review_id == review.id:
            outgoing.withdraw(core, card)
    core.store.reviews.delete(review.id)


def take_second_looks(core: Core) -> None:
    """Queue new labels that the model, with their own answer left out, strongly disagrees with."""
    store = core.store
    if not core.settings.readers or not store.labels.unchecked_answers(1):
        return
    with store.transaction():
        unchecked = store.labels.unchecked_answers(_LABELS_CHECKED_AT_ONCE)
        for answer in filter(None, map(store.answers.get, unchecked)):
            store.labels.mark_checked(answer.id)
            reviews = store.reviews.of_answer(answer.id)
            asked = {
                r.facet for r in reviews if r.reason == Reason.MODEL_DISAGREES or not r.settled
            }
            for facet in sorted(_surprising_facets(core, answer) - asked):
                store.reviews.add(answer.id, facet, Reason.MODEL_DISAGREES, _MODEL_DISAGREES_RANK)


def _surprising_facets(core: Core, answer: Answer) -> set[str]:
    if not answer.text or answer.scene not in core.questionnaire.scenes:
        return set()
    submission = core.store.submissions.get(answer.submission_id)
    if submission and not submission.reviewable:
        return set()
    labels = core.store.labels.of(answer.id)
    blind = without(core.analyzer, [Sample(answer.scene, answer.text, labels)])
    return {
        facet
        for facet, reading in blind.read(answer.scene, answer.text).items()
        if labels.get(facet, reading.category) != reading.category
        and reading.claimed
        and reading.confidence >= _STRONG_DISAGREEMENT
    }


def deal(core: Core) -> None:
    """Top up the review channel."""
    reviews, channel = core.store.reviews, core.settings.review_channel
    if not channel or not core.settings.readers:
        return

    def post(review: Review, priority: int) -> None:
        reviews.set_dealt(review.id, True)
        card = core.store.messages.add(Kind.CARD, channel, review_id=review.id)
        outgoing.sync(core, card, priority=priority)

    with core.store.transaction():
        room = MOST_OPEN_CARDS
        for review in reviews.on_open_cards():
            if core.store.messages.card_in(channel, review.id):
                room -= review.reason != Reason.DISPUTED
            else:
                reviews.set_dealt(review.id, False)
        for dispute in reviews.undealt_disputes():
            post(dispute, 0)
        for review in islice(iter(reviews.next_to_deal, None), max(room, 0)):
            post(review, outgoing.BACKGROUND)


def renew_cards(core: Core) -> None:
    """A card that someone deleted, or that could not be posted, would hold its place for ever."""
    for review in core.store.reviews.on_open_cards():
        if card := core.store.messages.card_in(core.settings.review_channel or "", review.id):
            outgoing.sync(core, card, priority=outgoing.BACKGROUND)


def send_next_card(core: Core, reader: str) -> None:
    if review := core.store.reviews.next_for(reader):
        outgoing.sync(core, core.store.messages.add(Kind.CARD, reader, review_id=review.id))
    elif core.store.statistics.queue()[0]:
        outgoing.tell(core, reader, "Everything that is waiting is on the open cards above.")
    else:
        outgoing.tell(core, reader, "Nothing is waiting for a reader.")
